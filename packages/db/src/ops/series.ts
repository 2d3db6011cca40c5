// What the charts draw: a stretch's ticks, in a few hundred buckets of equal length.
import { TICK_MS } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import { and, count, gte, lt, min, type SQL, sql } from "drizzle-orm";
import { MINUTE_MS, mergeSummaries, readTimings, summariseTicks, type TickSummary } from "../history/timings.ts";
import { deaths, tickTimings } from "../schema/index.ts";
import { readSlowestOf, readTicksUnderWay, type SlowTick, spanOf } from "./spans.ts";
import { floorTo, readMinutes, type Stretch } from "./stretch.ts";

const MAX_BUCKETS = 300;
/** Buckets of under a minute are made from single ticks, and longer ones from the minutes' summaries. */
const BUCKETS_MS = [2000, 5000, MINUTE_MS, 2 * MINUTE_MS, 5 * MINUTE_MS];
/** More than a real clock runs in the longest stretch that is drawn from single ticks. */
const MAX_SINGLE_TICKS = 3000;

export type { TickSummary };

export interface Bucket {
  startMs: number;
  /** Null if no tick began in it. */
  timing: TickSummary | null;
  /** The duration of a slow tick that began earlier and was still running in it. It is counted where it began. */
  runningMs: number | null;
  /** Without test deaths. */
  deaths: number;
}

export interface Series {
  bucketMs: number;
  buckets: Bucket[];
}

/** Buckets start on multiples of their length, so that a stretch which slides with the clock keeps its shape. */
export function readSeries(db: Db, stretch: Stretch): Series {
  const shortestMs = (stretch.toMs - stretch.fromMs) / MAX_BUCKETS;
  const fitting =
    BUCKETS_MS.find((lengthMs) => lengthMs >= shortestMs) ?? Math.ceil(shortestMs / MINUTE_MS) * MINUTE_MS;
  const bucketMs = fitting >= MINUTE_MS || hasSingleTicks(db, stretch) ? fitting : MINUTE_MS;
  const fromMs = floorTo(stretch.fromMs, bucketMs);
  const length = Math.max(0, Math.ceil((stretch.toMs - fromMs) / bucketMs));
  const toMs = fromMs + length * bucketMs;

  function summarise<Row>(rows: Row[], timeOf: (row: Row) => number, summary: (rows: Row[]) => TickSummary) {
    const groups = Array.from({ length }, (): Row[] => []);
    for (const row of rows) groups[Math.floor((timeOf(row) - fromMs) / bucketMs)]?.push(row);
    return groups.map((group) => (group.length > 0 ? summary(group) : null));
  }
  const ticks = bucketMs < MINUTE_MS ? readTimings(db, fromMs, toMs) : [];
  const minutes = bucketMs < MINUTE_MS ? [] : readMinutes(db, { fromMs, toMs });
  const timings =
    bucketMs < MINUTE_MS
      ? summarise(ticks, ({ timeMs }) => timeMs, summariseTicks)
      : summarise(minutes, ({ minuteMs }) => minuteMs, mergeSummaries);
  const slowestOfMinutes = minutes.filter(({ maxMs }) => maxMs > TICK_MS).map((minute) => readSlowestOf(db, minute));
  const slow = [...readTicksUnderWay(db, fromMs), ...ticks, ...slowestOfMinutes].filter(
    ({ durationMs }) => durationMs > TICK_MS,
  );

  // A count for each bucket reads only an index, and sorts nothing. Asking for real deaths would read their rows.
  const countOf = (kind?: SQL) =>
    db
      .select({ deaths: count() })
      .from(deaths)
      .where(and(kind, gte(deaths.timeMs, sql.placeholder("startMs")), lt(deaths.timeMs, sql.placeholder("endMs"))))
      .prepare();
  const [all, tests] = [countOf(), countOf(sql`${deaths.test} = 1`)];
  const buckets = timings.map((timing, index) => {
    const startMs = fromMs + index * bucketMs;
    const bucket = { startMs, endMs: startMs + bucketMs };
    const died = (all.get(bucket)?.deaths ?? 0) - (tests.get(bucket)?.deaths ?? 0);
    return { startMs, timing, runningMs: longestRunningAt(startMs, slow), deaths: died };
  });
  return { bucketMs, buckets };
}

function longestRunningAt(atMs: number, ticks: SlowTick[]): number | null {
  const running = ticks.filter((tick) => tick.timeMs < atMs && spanOf(tick).toMs > atMs);
  return running.length > 0 ? Math.max(...running.map(({ durationMs }) => durationMs)) : null;
}

/** Whether the stretch's ticks are all still kept, and are few enough to read one by one. */
function hasSingleTicks(db: Db, stretch: Stretch): boolean {
  const minutes = readMinutes(db, stretch);
  const oldestKept = db
    .select({ tick: min(tickTimings.tick) })
    .from(tickTimings)
    .get()?.tick;
  const pruned = minutes.some(({ firstTick }) => firstTick < (oldestKept ?? Number.POSITIVE_INFINITY));
  return !pruned && minutes.reduce((sum, { ticks }) => sum + ticks, 0) <= MAX_SINGLE_TICKS;
}
