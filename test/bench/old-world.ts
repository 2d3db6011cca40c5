// A world with a long history, against a fresh one.
import { closingAfter, openWorldReader, readMeta } from "@sexton/db";
import { TestWorker } from "../harness/index.ts";
import { benchConsole } from "./console.ts";
import { FULL_WORLD } from "./full-world.ts";
import { describe, figure, report, spreadOf } from "./report.ts";
import { durationsOf, runWorkload } from "./run.ts";
import { type BenchWorld, oldWorld, warmWorld } from "./worlds.ts";

const TICKS = 300;
const RESTARTS = 3;

export async function benchOldWorld(redisUrl: string): Promise<void> {
  const old = warmWorld(FULL_WORLD, { dataDir: oldWorld() });
  const { ledgerEntry, death } = closingAfter(openWorldReader(old.dataDir), readMeta).counters;
  const measure = async (world: BenchWorld) =>
    spreadOf(durationsOf(await runWorkload(world, { redisUrl, ticks: TICKS, clock: "manual" })));
  const [fresh, aged] = [await measure(warmWorld(FULL_WORLD)), await measure(old)];
  const ratio = aged.median / fresh.median;
  report(
    `Durable tick with ${ledgerEntry} ledger entries and ${death} deaths stored`,
    `${describe(aged)}; fresh ${describe(fresh)}; ${figure(ratio)}× (target 1.5×)`,
    ratio <= 1.5,
  );
  await benchRestart(old, redisUrl);
  await benchConsole(old, redisUrl);
}

async function benchRestart({ dataDir, manifests }: BenchWorld, redisUrl: string): Promise<void> {
  const seconds: number[] = [];
  for (let restart = 0; restart < RESTARTS; restart++) {
    const startedAt = performance.now();
    const worker = await TestWorker.start({ dataDir, manifests, redisUrl });
    await worker.client.ticks(1);
    seconds.push((performance.now() - startedAt) / 1000);
    await worker.stop("SIGKILL");
  }
  const { median, max } = spreadOf(seconds);
  report(
    "Restart to the first tick on that database",
    `median ${figure(median)} s, worst of ${RESTARTS} ${figure(max)} s (target 3)`,
    max < 3,
  );
}
