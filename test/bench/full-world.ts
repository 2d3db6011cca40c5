// One full world: the durable tick against raw, and what the worker takes in memory and on disk.
import { setTimeout as sleep } from "node:timers/promises";
import { closingAfter, openWorldReader, readCensus } from "@sexton/db";
import { TICK_MS } from "@sexton/sim";
import { copyOf, rawTimings } from "./raw.ts";
import { describe, figure, progress, report, spreadOf } from "./report.ts";
import { durationsOf, runWorkload } from "./run.ts";
import { DAY_MS, warmWorld } from "./worlds.ts";

export const FULL_WORLD = 2000;
const TICKS = 400;
const MEMORY_TICKS = 2000;
const LOG_TABLES = ["command_log", "command_ids", "event_pages", "tick_timings"];

export async function benchFullWorld(redisUrl: string): Promise<void> {
  progress("warming up a world of 2,000");
  const world = warmWorld(FULL_WORLD);
  const before = copyOf(world.dataDir);
  const bytesBefore = bytesByTable(before);
  const timings = await runWorkload(world, { redisUrl, ticks: TICKS, clock: "manual" });
  const rawByTick = rawTimings(world, before);

  const ours = spreadOf(durationsOf(timings));
  const raw = spreadOf(timings.flatMap(({ tick }) => rawByTick.get(tick) ?? []));
  const { groundItems } = closingAfter(openWorldReader(world.dataDir), readCensus);
  const ratio = ours.median / raw.median;
  report(
    `Durable tick, 2,000 players, ${groundItems} ground items`,
    `${describe(ours)}; raw ${describe(raw)}; ${figure(ratio)}× raw (target 2×)`,
    ratio <= 2,
  );
  report("Its p99", `${figure(ours.p99)} ms (target ${TICK_MS / 10})`, ours.p99 <= TICK_MS / 10);

  const days = (rawByTick.size * TICK_MS) / DAY_MS;
  const grown = [...bytesByTable(world.dataDir)].map(([table, bytes]) => ({
    table,
    bytes: bytes - (bytesBefore.get(table) ?? 0),
  }));
  const perDay = (counts: (table: string) => boolean) =>
    figure(grown.reduce((sum, { table, bytes }) => sum + (counts(table) ? bytes : 0), 0) / days / 1e9);
  const log = perDay((table) => LOG_TABLES.includes(table));
  report(
    "Disk a day at 2,000 players",
    `${perDay(() => true)} GB: ${log} of log, ${perDay((table) => table === "ledger")} of ledger, ${perDay((table) => table === "deaths" || table === "gravestones")} of deaths`,
  );
}

/** Indexes count with their tables. */
function bytesByTable(dataDir: string): Map<string, number> {
  const sql =
    "select tbl_name, sum(pgsize) from dbstat join sqlite_master using (name) where aggregate = true group by tbl_name";
  return closingAfter(
    openWorldReader(dataDir),
    (db) => new Map(db.$client.prepare<[], [string, number]>(sql).raw().all()),
  );
}

export async function benchMemory(redisUrl: string): Promise<void> {
  progress(`watching memory for ${MEMORY_TICKS} ticks`);
  const megabytes: number[] = [];
  await runWorkload(warmWorld(FULL_WORLD), {
    redisUrl,
    ticks: MEMORY_TICKS,
    clock: "manual",
    async meanwhile(worker, signal) {
      while (!signal.aborted) {
        megabytes.push((await worker.metric("process_resident_memory_bytes")) / 1e6);
        await sleep(500);
      }
    },
  });
  const quarter = (n: number) =>
    spreadOf(megabytes.slice((n * megabytes.length) / 4, ((n + 1) * megabytes.length) / 4)).median;
  const { max } = spreadOf(megabytes);
  const byQuarter = [0, 1, 2, 3].map((n) => figure(quarter(n))).join(", ");
  report(
    "Resident memory, 2,000 players, on Redis",
    `peak ${figure(max)} MB (target 400); median by quarter of the run ${byQuarter}`,
    max < 400 && quarter(3) < quarter(1) * 1.1,
  );
}
