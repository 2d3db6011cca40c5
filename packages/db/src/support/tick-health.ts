// Whether the server lagged in the minute around a moment.
import { TICK_MS } from "@sexton/sim";
import { and, desc, eq, gt, gte, lt, lte, type SQL } from "drizzle-orm";
import { type Db, readTogether } from "../connection/connect.ts";
import { MINUTE_MS, readTimings } from "../history/timings.ts";
import { type TickMinute, type TickTiming, tickMinutes, tickTimings } from "../schema/index.ts";
import { readMeta } from "../world/meta.ts";

const HALF_WINDOW_MS = MINUTE_MS / 2;
/** A minute holds 100 ticks, give or take where its edges fall. */
const MINUTE_SLACK_MS = 2 * TICK_MS;

/** `lagged_after` is lag that began only after the moment, and so can't have caused what happened at it. */
export type Verdict = "steady" | "lagged" | "lagged_after" | "unknown";

export interface Stretch {
  fromMs: number;
  toMs: number;
}

type Ran = Pick<TickTiming, "tick" | "timeMs" | "durationMs">;

export interface TickHealth extends Stretch {
  verdict: Verdict;
  /** How many ticks took longer than a tick lasts. */
  overruns: number;
  slowestMs: number;
  /** For how long no tick ran, because the worker was down or frozen. */
  stoppedMs: number;
  /** Null once the ticks have been pruned. The figures above are then those of the whole minutes in the stretch. */
  detail: { ticks: Ran[]; gaps: Stretch[] } | null;
}

/** Where a whole tick or more went by with nothing running. A crash loses a tick's timing, which is no gap. */
function findGaps(ticks: readonly Ran[]): Stretch[] {
  return ticks.flatMap((next, index) => {
    const last = ticks[index - 1];
    if (!last) return [];
    const dueMs = last.timeMs + Math.max(TICK_MS, last.durationMs) + (next.tick - last.tick - 1) * TICK_MS;
    return next.timeMs - dueMs > TICK_MS ? [{ fromMs: dueMs, toMs: next.timeMs }] : [];
  });
}

/** The window's ticks with the one on either side, since a gap or a slow tick can cross its edge. */
function readAround(db: Db, { fromMs, toMs }: Stretch, nowMs: number): Ran[] {
  const { timeMs } = tickTimings;
  const before = db.select().from(tickTimings).where(lt(timeMs, fromMs)).orderBy(desc(timeMs)).limit(1).all();
  const after = db.select().from(tickTimings).where(gte(timeMs, toMs)).orderBy(timeMs).limit(1).all();
  const timed = [...before, ...readTimings(db, fromMs, toMs), ...after];
  if (after.length > 0) return timed;
  // The latest tick's timing is stored with the next, which can't have begun and ended before now.
  const latest = readMeta(db);
  const untimed = [
    { tick: latest.tick, timeMs: latest.timeMs, durationMs: 0 },
    { tick: latest.tick + 1, timeMs: nowMs, durationMs: 0 },
  ];
  return [...timed, ...untimed.filter(({ tick }) => tick > (timed.at(-1)?.tick ?? 0))];
}

function fromTicks(db: Db, window: Stretch, atMs: number, nowMs: number): TickHealth {
  const overlaps = ({ fromMs, toMs }: Stretch) => toMs > window.fromMs && fromMs < window.toMs;
  const around = readAround(db, window, nowMs);
  const gaps = findGaps(around).filter(overlaps);
  const ticks = around
    .filter(({ timeMs, durationMs }) => durationMs > 0 && overlaps({ fromMs: timeMs, toMs: timeMs + durationMs }))
    .map(({ tick, timeMs, durationMs }) => ({ tick, timeMs, durationMs }));
  const slow = ticks.filter(({ durationMs }) => durationMs > TICK_MS);
  const lagBeganMs = Math.min(...slow.map(({ timeMs }) => timeMs), ...gaps.map(({ fromMs }) => fromMs));

  let verdict: Verdict = ticks.length > 0 ? "steady" : "unknown";
  if (Number.isFinite(lagBeganMs)) verdict = lagBeganMs <= atMs ? "lagged" : "lagged_after";
  return {
    ...window,
    verdict,
    overruns: slow.length,
    slowestMs: Math.max(0, ...ticks.map(({ durationMs }) => durationMs)),
    stoppedMs: gaps.reduce((sum, { fromMs, toMs }) => sum + toMs - fromMs, 0),
    detail: { ticks, gaps },
  };
}

function fromMinutes(db: Db, window: Stretch, minutes: TickMinute[]): TickHealth {
  const fromMs = Math.max(readMeta(db).createdAtMs, Math.floor(window.fromMs / MINUTE_MS) * MINUTE_MS);
  const toMs = Math.ceil(window.toMs / MINUTE_MS) * MINUTE_MS;
  const total = (of: (minute: TickMinute) => number) => minutes.reduce((sum, minute) => sum + of(minute), 0);
  const overruns = total((minute) => minute.overruns);
  // Slow ticks use up time too, and each took at most the minute's slowest.
  const idleMs = toMs - fromMs - total(({ ticks, overruns, maxMs }) => (ticks - overruns) * TICK_MS + overruns * maxMs);
  const stoppedMs = idleMs > MINUTE_SLACK_MS ? idleMs : 0;
  const slowestMs = Math.max(...minutes.map(({ maxMs }) => maxMs));
  const verdict = overruns > 0 || stoppedMs > 0 ? "lagged" : "steady";
  return { fromMs, toMs, verdict, overruns, slowestMs, stoppedMs, detail: null };
}

/** The minutes that overlap the window, if some of its ticks are no longer kept. */
function readPrunedMinutes(db: Db, { fromMs, toMs }: Stretch): TickMinute[] {
  const isKept = (which: SQL) => db.select().from(tickTimings).where(which).limit(1).get() !== undefined;
  if (isKept(eq(tickTimings.tick, 1)) || isKept(lte(tickTimings.timeMs, fromMs))) return [];
  const { minuteMs } = tickMinutes;
  return db
    .select()
    .from(tickMinutes)
    .where(and(gt(minuteMs, fromMs - MINUTE_MS), lt(minuteMs, toMs)))
    .all();
}

export function readTickHealth(db: Db, atMs: number, nowMs: number): TickHealth {
  const window = { fromMs: atMs - HALF_WINDOW_MS, toMs: atMs + HALF_WINDOW_MS };
  return readTogether(db, () => {
    const minutes = readPrunedMinutes(db, window);
    return minutes.length > 0 ? fromMinutes(db, window, minutes) : fromTicks(db, window, atMs, nowMs);
  });
}
