// What the charts draw: a stretch's ticks, in a few hundred buckets of equal length.
import { and, count, gte, lt, min, sql } from "drizzle-orm";
import type { Db } from "../connection/connect.ts";
import { MINUTE_MS, readTimings, summariseTicks, TICK_PHASES, zeroPhaseTimes } from "../history/timings.ts";
import { deaths, type TickMinute, tickTimings } from "../schema/index.ts";
import { floorTo, readMinutes, type Stretch } from "./stretch.ts";

const MAX_BUCKETS = 300;
/** Buckets of under a minute are made from single ticks, and longer ones from the minutes' summaries. */
const BUCKETS_MS = [2000, 5000, MINUTE_MS, 2 * MINUTE_MS, 5 * MINUTE_MS];
/** More than a real clock runs in the longest stretch that is drawn from single ticks. */
const MAX_SINGLE_TICKS = 3000;

export type TickSummary = Omit<TickMinute, "minuteMs" | "firstTick" | "lastTick" | "slowestTick">;

export interface Bucket {
  startMs: number;
  /** Null if no tick began in it. */
  timing: TickSummary | null;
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
  const timings =
    bucketMs < MINUTE_MS
      ? summarise(readTimings(db, fromMs, toMs), ({ timeMs }) => timeMs, summariseTicks)
      : summarise(readMinutes(db, { fromMs, toMs }), ({ minuteMs }) => minuteMs, mergeSummaries);

  // A count for each bucket reads only the index, and sorts nothing.
  const deathsBetween = db
    .select({ deaths: count() })
    .from(deaths)
    .where(and(gte(deaths.timeMs, sql.placeholder("startMs")), lt(deaths.timeMs, sql.placeholder("endMs"))))
    .prepare();
  const buckets = timings.map((timing, index) => {
    const startMs = fromMs + index * bucketMs;
    return { startMs, timing, deaths: deathsBetween.get({ startMs, endMs: startMs + bucketMs })?.deaths ?? 0 };
  });
  return { bucketMs, buckets };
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

/** Percentiles can't be merged exactly: this gives the middle p50 and the highest p99, which hides no bad minute. */
function mergeSummaries(parts: TickSummary[]): TickSummary {
  const most = (of: (part: TickSummary) => number) => Math.max(...parts.map(of));
  const total = (of: (part: TickSummary) => number) => parts.reduce((sum, part) => sum + of(part), 0);
  const ticks = total((part) => part.ticks);
  const meanPhasesMs = zeroPhaseTimes();
  for (const phase of TICK_PHASES) meanPhasesMs[phase] = total((part) => part.meanPhasesMs[phase] * part.ticks) / ticks;
  const medians = parts.map(({ p50Ms }) => p50Ms).sort((a, b) => a - b);
  return {
    ticks,
    overruns: total((part) => part.overruns),
    p50Ms: medians[Math.floor(medians.length / 2)] ?? 0,
    p99Ms: most((part) => part.p99Ms),
    maxMs: most((part) => part.maxMs),
    maxLatenessMs: most((part) => part.maxLatenessMs),
    meanPhasesMs,
    commands: total((part) => part.commands),
    playersOnline: most((part) => part.playersOnline),
  };
}
