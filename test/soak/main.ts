// `npm run soak`: seeded worlds through the real engine, then kills of the real worker.
import { randomInt } from "node:crypto";
import { Command } from "commander";
import { wholeNumber } from "../../apps/cli/src/flags/values.ts";
import { killUnderLoad } from "../faults/kill-under-load.ts";
import { Tally } from "./auditor/tally.ts";
import { playSeededWorld } from "./seeded-world.ts";

const PROGRESS_EVERY_MS = 10_000;

const count = wholeNumber(0, Number.MAX_SAFE_INTEGER);
const { seed, commands, kills } = new Command("npm run soak --")
  .option("--seed <n>", "the first world's seed; each further world takes the next", count, randomInt(2 ** 31))
  .option("--commands <n>", "play worlds until this many commands have run", count, 10_000_000)
  .option("--kills <n>", "then kill the worker this many times", count, 200)
  .parse()
  .opts<{ seed: number; commands: number; kills: number }>();

const grouped = (value: number) => value.toLocaleString("en");
let reportedAtMs = performance.now();

function progress(done: number, total: number, what: string): void {
  if (performance.now() - reportedAtMs < PROGRESS_EVERY_MS) return;
  reportedAtMs = performance.now();
  console.log(`  ${grouped(done)} of ${grouped(total)} ${what}, ${Math.round(reportedAtMs / 1000)} s in`);
}

function report(seen: Tally): void {
  for (const name of [...seen.counts.keys()].sort()) console.log(`${grouped(seen.get(name)).padStart(12)}  ${name}`);
}

function playWorlds(): void {
  console.log(`Playing ${grouped(commands)} commands, from seed ${seed}`);
  const seen = new Tally();
  for (let next = seed; seen.get("commands") < commands; next++) {
    playSeededWorld(next, seen);
    progress(seen.get("commands"), commands, "commands");
  }
  report(seen);
}

async function killWorkers(): Promise<void> {
  console.log(`Killing the worker ${grouped(kills)} times`);
  report(await killUnderLoad({ seed, kills, onKill: (done) => progress(done, kills, "kills") }));
}

try {
  if (commands > 0) playWorlds();
  if (kills > 0) await killWorkers();
  console.log("Nothing was duplicated or lost.");
} catch (error) {
  console.error(error);
  process.exitCode = 1;
}
