// `npm run soak`: seeded worlds through the real engine, then kills of the real worker, its other trials, and fleets.
import { randomInt } from "node:crypto";
import { Command, Option } from "commander";
import { wholeNumber } from "../../apps/cli/src/flags/values.ts";
import { killUnderLoad } from "../faults/kill-under-load.ts";
import { Tally } from "./auditor/tally.ts";
import { soakFleet } from "./fleet/soak.ts";
import { playSeededWorld } from "./seeded-world.ts";
import { runTrial, TRIAL_NAMES, type TrialName } from "./trials/index.ts";

const PROGRESS_EVERY_MS = 10_000;

const count = wholeNumber(0, Number.MAX_SAFE_INTEGER);
const { seed, commands, kills, trials, fleets, only, minutes } = new Command("npm run soak --")
  .option("--seed <n>", "the first world's seed; each further world takes the next", count, randomInt(2 ** 31))
  .option("--commands <n>", "play worlds until this many commands have run", count, 10_000_000)
  .option("--kills <n>", "then kill the worker this many times", count, 200)
  .option("--trials <n>", "then run each trial this many times", count, 10)
  .option("--fleets <n>", "then hop players between three worlds, in this many fleets", count, 10)
  .addOption(new Option("--only <parts...>", "run just these").choices(["play", "kills", ...TRIAL_NAMES, "fleet"]))
  .option("--minutes <n>", "end sooner: share this time among the parts, each of which runs at least once", count)
  .parse()
  .opts<Record<"seed" | "commands" | "kills" | "trials" | "fleets", number> & { only?: string[]; minutes?: number }>();

/** `goOn` is told how much is done after each world, kill or round, and says whether there is time for more. */
type Run = (goOn: (done: number) => boolean) => Promise<Tally>;

const playWorlds: Run = async (goOn) => {
  const seen = new Tally();
  for (let next = seed; seen.get("commands") < commands; next++) {
    await playSeededWorld(next, seen);
    if (!goOn(seen.get("commands"))) break;
  }
  return seen;
};

const chosen = (name: string) => !only || only.includes(name);
const trialNames: TrialName[] = TRIAL_NAMES.filter(chosen);

const runTrials: Run = async (goOn) => {
  const seen = new Tally();
  for (let round = 0; round < trials; round++) {
    for (const name of trialNames) await runTrial(name, seed + round, seen);
    if (!goOn(round + 1)) break;
  }
  return seen;
};

const soakFleets: Run = async (goOn) => {
  const seen = new Tally();
  for (let done = 0; done < fleets; done++) {
    await soakFleet(seed + done, seen);
    if (!goOn(done + 1)) break;
  }
  return seen;
};

const parts: { what: string; total: number; run: Run }[] = [
  { what: "commands", total: chosen("play") ? commands : 0, run: playWorlds },
  { what: "kills", total: chosen("kills") ? kills : 0, run: (goOn) => killUnderLoad({ seed, kills, goOn }) },
  { what: "rounds of trials", total: trialNames.length > 0 ? trials : 0, run: runTrials },
  { what: "fleets", total: chosen("fleet") ? fleets : 0, run: soakFleets },
];

const grouped = (value: number) => value.toLocaleString("en");
const secondsIn = () => Math.round(performance.now() / 1000);

async function runPart({ what, total, run }: (typeof parts)[number], untilMs: number): Promise<void> {
  console.log(`Up to ${grouped(total)} ${what}, from seed ${seed}`);
  let reportedAtMs = performance.now();
  const seen = await run((done) => {
    if (performance.now() - reportedAtMs >= PROGRESS_EVERY_MS) {
      reportedAtMs = performance.now();
      console.log(`  ${grouped(done)} ${what}, ${secondsIn()} s in`);
    }
    return performance.now() < untilMs;
  });
  for (const name of [...seen.counts.keys()].sort()) console.log(`${grouped(seen.get(name)).padStart(12)}  ${name}`);
}

try {
  const wanted = parts.filter(({ total }) => total > 0);
  const shareMs = ((minutes ?? Number.POSITIVE_INFINITY) * 60_000) / wanted.length;
  for (const [index, part] of wanted.entries()) await runPart(part, (index + 1) * shareMs);
  console.log(`Nothing was duplicated or lost, in ${secondsIn()} s.`);
} catch (error) {
  console.error(error);
  process.exitCode = 1;
}
