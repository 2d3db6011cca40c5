// Whether the server lagged in the minute around a moment.
import { TICK_MS } from "@sexton/sim";
import { type Db, readTogether } from "@sexton/sqlite";
import { and, eq, gt, lt, lte, type SQL } from "drizzle-orm";
import { MINUTE_MS, readTimings } from "../history/timings.ts";
import type { Interruption } from "../ops/between-ticks.ts";
import { readInterruptions } from "../ops/interruptions.ts";
import { readSlowestOf, readTicksUnderWay, spanOf } from "../ops/spans.ts";
import { lengthOf, overlap, type Stretch } from "../ops/stretch.ts";
import { type TickMinute, type TickTiming, tickMinutes, tickTimings } from "../schema/index.ts";
import { readMeta } from "../world/meta.ts";

const HALF_WINDOW_MS = MINUTE_MS / 2;
/** A minute holds 100 ticks, give or take where its edges fall. */
const MINUTE_SLACK_MS = 2 * TICK_MS;

/** `lagged_after` is lag that began only after the moment, and so can't have caused what happened at it. */
export type Verdict = "steady" | "lagged" | "lagged_after" | "unknown";

type Ran = Pick<TickTiming, "tick" | "timeMs" | "durationMs">;

export interface TickHealth extends Stretch {
  verdict: Verdict;
  /** How many ticks took longer than a tick lasts. */
  overruns: number;
  slowestMs: number;
  /** For how long no tick ran, because the worker was down or frozen. */
  stoppedMs: number;
  /** How far the wall clock alone moved: it was set forward, or the machine slept. */
  clockJumpMs: number;
  /** Null once the ticks have been pruned. The figures above are then those of the whole minutes in the stretch. */
  detail: { ticks: Ran[]; gaps: Stretch[] } | null;
}

const totalLength = (stretches: Stretch[]) => stretches.reduce((sum, stretch) => sum + lengthOf(stretch), 0);

const verdictOnLag = (beganMs: number[], atMs: number): Verdict =>
  beganMs.some((timeMs) => timeMs <= atMs) ? "lagged" : "lagged_after";

/** The time since the latest tick, if another is overdue. It becomes an interruption only once it has ended. */
function readOngoingGap(db: Db, nowMs: number): Stretch[] {
  const dueMs = readMeta(db).timeMs + TICK_MS;
  return nowMs - dueMs > TICK_MS ? [{ fromMs: dueMs, toMs: nowMs }] : [];
}

function fromTicks(db: Db, window: Stretch, atMs: number, nowMs: number): TickHealth {
  const interruptions = readInterruptions(db, window);
  const ofKind = (...kinds: Interruption["kind"][]) =>
    interruptions.filter(({ kind }) => kinds.includes(kind)).map(({ fromMs, toMs }) => ({ fromMs, toMs }));
  const ticks = [...readTicksUnderWay(db, window.fromMs), ...readTimings(db, window.fromMs, window.toMs)].map(
    ({ tick, timeMs, durationMs }) => ({ tick, timeMs, durationMs }),
  );
  const slow = ticks.filter(({ durationMs }) => durationMs > TICK_MS);
  // A stall that the clock jumped in is not where its tick's time says, so it shows as a gap.
  const movedStalls = ofKind("commit", "stall").filter((stall) => !slow.some((tick) => overlap(spanOf(tick), stall)));
  const ongoing = readOngoingGap(db, nowMs).filter((gap) => overlap(gap, window));
  const gaps = [...ofKind("restart", "pause"), ...movedStalls, ...ongoing];
  const jumps = ofKind("clock");
  const lagBeganMs = [...slow.map(spanOf), ...gaps].map(({ fromMs }) => fromMs);

  let verdict: Verdict = ticks.length > 0 ? "steady" : "unknown";
  if (lagBeganMs.length > 0) verdict = verdictOnLag(lagBeganMs, atMs);
  if (verdict !== "lagged" && jumps.some(({ fromMs }) => fromMs < atMs)) verdict = "unknown";
  return {
    ...window,
    verdict,
    overruns: slow.length,
    slowestMs: Math.max(0, ...ticks.map(({ durationMs }) => durationMs)),
    stoppedMs: totalLength(gaps),
    clockJumpMs: totalLength(jumps),
    detail: { ticks, gaps },
  };
}

function fromMinutes(db: Db, window: Stretch, atMs: number, minutes: TickMinute[]): TickHealth {
  const fromMs = Math.max(readMeta(db).createdAtMs, Math.floor(window.fromMs / MINUTE_MS) * MINUTE_MS);
  const toMs = Math.ceil(window.toMs / MINUTE_MS) * MINUTE_MS;
  const total = (of: (minute: TickMinute) => number) => minutes.reduce((sum, minute) => sum + of(minute), 0);
  const earlier = readTicksUnderWay(db, fromMs).filter(({ durationMs }) => durationMs > TICK_MS);
  // Slow ticks use up time too, and each took at most the minute's slowest.
  const busyMs =
    total(({ ticks, overruns, maxMs }) => (ticks - overruns) * TICK_MS + overruns * maxMs) +
    totalLength(earlier.map((tick) => ({ ...spanOf(tick), fromMs })));
  const idleMs = toMs - fromMs - busyMs;
  const stoppedMs = idleMs > MINUTE_SLACK_MS ? idleMs : 0;
  // A minute's only slow tick can be dated. Other lag may have begun at any time in its minute.
  const lagBeganMs = [
    ...(stoppedMs > 0 || earlier.length > 0 ? [fromMs] : []),
    ...minutes
      .filter(({ overruns }) => overruns > 0)
      .map((minute) => (minute.overruns === 1 ? readSlowestOf(db, minute).timeMs : minute.minuteMs)),
  ];
  return {
    fromMs,
    toMs,
    verdict: lagBeganMs.length > 0 ? verdictOnLag(lagBeganMs, atMs) : "steady",
    overruns: total(({ overruns }) => overruns) + earlier.length,
    slowestMs: Math.max(...minutes.map(({ maxMs }) => maxMs), ...earlier.map(({ durationMs }) => durationMs)),
    stoppedMs,
    clockJumpMs: 0,
    detail: null,
  };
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
    return minutes.length > 0 ? fromMinutes(db, window, atMs, minutes) : fromTicks(db, window, atMs, nowMs);
  });
}
