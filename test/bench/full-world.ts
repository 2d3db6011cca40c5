// One full world, beside the released commit's: its tick, and what it takes on disk and in memory.
import { setTimeout as sleep } from "node:timers/promises";
import { TICK_MS } from "@sexton/sim";
import type { Bench } from "./bench.ts";
import { bytesByTable } from "./disk.ts";
import { type Game, writeManifests } from "./game.ts";
import { describe, figure, progress, report, reportBeside, spreadOf } from "./report.ts";
import { describeRestarts, timeRestarts } from "./restart.ts";
import { runWorkload } from "./run.ts";
import { durationsAt, LoadedWorker, playInTurns } from "./turns.ts";
import { rulesFor, Workload, warmUpTicks } from "./workload.ts";
import { DAY_MS, FULL_WORLD, warmWorld } from "./worlds.ts";

const TICKS = 200;
const RESENDS = 300;
const RESEND_ROUNDS = 5;
const MEMORY_TICKS = 1000;
const MOST_MB = 388;
const TARGETS = {
  bench: { storedKb: 80, monthGb: 60, walKb: 450 },
  real: { storedKb: 150, monthGb: 105, walKb: 600 },
};
/** By the default settings. The ordinary ledger is kept for the whole of the 30 days that are measured. */
const [LOG_DAYS, MONTH_DAYS] = [2, 30];
const LOG = /^(command_log|command_ids|event_pages|tick_timings)$/;
const ORDINARY_LEDGER = /^ledger(_ordinary|_index|_spans)?$/;

export async function benchFullWorld(bench: Bench): Promise<void> {
  for (const game of bench.games) await compareBuilds(bench, game);
}

async function compareBuilds({ builds, redisUrl }: Bench, game: Game): Promise<void> {
  const manifests = writeManifests(rulesFor(FULL_WORLD), game).dir;
  const workers: LoadedWorker[] = [];
  for (const build of builds())
    workers.push(await LoadedWorker.start({ ...build, manifests, redisUrl }, new Workload(game, FULL_WORLD)));
  progress(`playing ${game.name} for ${warmUpTicks(FULL_WORLD)} ticks to fill the ground, and then for ${TICKS}`);
  for (const { server } of workers) await server.setUp();
  await playInTurns(workers, warmUpTicks(FULL_WORLD));
  const finishers = workers.map(startMeasuring);
  await playInTurns(workers, TICKS);
  const results: Measured[] = [];
  for (const finish of finishers) results.push(await finish());

  reportTicks(game, results);
  reportDisk(game, results);
  const restarts = await timeRestarts(workers.map(({ worker }) => ({ ...worker.options, dataDir: worker.dataDir })));
  reportBeside(`Restart to the first tick, ${game.name}`, restarts, describeRestarts, {
    target: "No worse",
    met: (ours, released) => released && ours.median <= released.median,
  });
}

type Measured = Awaited<ReturnType<ReturnType<typeof startMeasuring>>>;

/** Gives a function that ends the measuring, and stops the worker. */
function startMeasuring(loaded: LoadedWorker) {
  const { worker, wal } = loaded;
  const [before, walBefore] = [bytesByTable(worker.dataDir), wal.bytes];
  const cpuBefore = worker.metric("process_cpu_seconds_total");
  return async () => {
    const cpuMs = (1000 * ((await worker.metric("process_cpu_seconds_total")) - (await cpuBefore))) / TICKS;
    const stored = [...bytesByTable(worker.dataDir)].map(([table, bytes]) => ({
      table,
      bytes: (bytes - (before.get(table) ?? 0)) / TICKS,
    }));
    const resendTicks = await resend(loaded);
    await loaded.stop();
    return {
      tick: spreadOf(loaded.durationsOfLast(TICKS)),
      cpuMs,
      resendMs: spreadOf(durationsAt(worker.dataDir, resendTicks)).median,
      walKb: (wal.bytes - walBefore) / TICKS / 1e3,
      bytesATick: (tables = /./) => stored.reduce((sum, { table, bytes }) => sum + (tables.test(table) ? bytes : 0), 0),
    };
  };
}

/** Each round is a tick of commands that were first sent in as many different ticks. */
async function resend({ server, played }: LoadedWorker): Promise<number[]> {
  const ticks: number[] = [];
  for (let round = 0; round < RESEND_ROUNDS; round++) {
    const old = played.slice(-RESENDS).flatMap(({ commands }, i) => commands[(i * 37 + round) % commands.length] ?? []);
    ticks.push((await server.post(old)).tick);
  }
  return ticks;
}

function reportTicks({ name }: Game, results: Measured[]): void {
  const [ours, released] = results;
  if (!ours) return;
  const shareOf = (of: (result: Measured) => number) => (released ? `; ${figure(of(ours) / of(released))}×` : "");
  report(`Durable tick, ${name}`, describe(ours.tick) + shareOf(({ tick }) => tick.median), {
    released: released && describe(released.tick),
    target: "0.65× the released median",
    met: released && ours.tick.median <= 0.65 * released.tick.median,
  });
  report(`CPU of all threads a tick, ${name}`, `${figure(ours.cpuMs)} ms${shareOf(({ cpuMs }) => cpuMs)}`, {
    released: released && `${figure(released.cpuMs)} ms`,
  });
  const inTicks = ({ resendMs, tick }: Measured) => resendMs / tick.median;
  reportBeside(
    `${RESENDS} resends from ${RESENDS} old ticks, ${name}`,
    results,
    (result) => `${figure(result.resendMs)} ms: ${figure(inTicks(result))} median ticks`,
    { target: "Under 3", met: (result) => inTicks(result) < 3 },
  );
}

function reportDisk({ name }: Game, results: Measured[]): void {
  const row = (measure: string, of: (result: Measured) => number, unit: string, most?: number) =>
    reportBeside(
      `${measure}, ${name}`,
      results.map(of),
      (value) => `${figure(value)} ${unit}`,
      most === undefined ? undefined : { target: `${most} ${unit}`, met: (value) => value <= most },
    );
  const gbADay = (result: Measured, tables?: RegExp) => (result.bytesATick(tables) * DAY_MS) / TICK_MS / 1e9;
  const monthGb = (result: Measured) => MONTH_DAYS * gbADay(result) - (MONTH_DAYS - LOG_DAYS) * gbADay(result, LOG);
  const { storedKb, monthGb: mostGb, walKb } = TARGETS[name];
  row("Stored a tick", (result) => result.bytesATick() / 1e3, "KB", storedKb);
  row("Written to the WAL a tick", (result) => result.walKb, "KB", walKb);
  row(`Disk after ${MONTH_DAYS} days`, monthGb, "GB", mostGb);
  row("A day of the log", (result) => gbADay(result, LOG), "GB");
  // The released format keeps the entries of deaths in the same table.
  const [ours] = results;
  if (!ours) return;
  const ledger = gbADay(ours, ORDINARY_LEDGER);
  report(`A day of the ordinary ledger and the index, ${name}`, `${figure(ledger)} GB`);
  report(`A day of what is kept for ever, ${name}`, `${figure(gbADay(ours) - gbADay(ours, LOG) - ledger)} GB`);
}

export async function benchMemory({ games, redisUrl }: Bench): Promise<void> {
  for (const game of games) {
    progress(`watching memory for ${MEMORY_TICKS} ticks of ${game.name}`);
    const megabytes: number[] = [];
    await runWorkload(warmWorld(game, FULL_WORLD), {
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
      `Resident memory over ${figure(MEMORY_TICKS)} ticks, on Redis, ${game.name}`,
      `Peak ${figure(max)} MB; by quarter ${byQuarter}`,
      { target: `${MOST_MB} MB, and flat`, met: max <= MOST_MB && quarter(3) < quarter(1) * 1.1 },
    );
  }
}
