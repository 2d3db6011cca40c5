// A tick lasts from its start until its commit succeeds, which can be many minutes and far outside its own.
import { TICK_MS } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import { perConnection } from "@sexton/sqlite";
import { and, desc, eq, gt, lt, sql } from "drizzle-orm";
import { MINUTE_MS } from "../history/timings.ts";
import { type TickMinute, type TickTiming, tickMinutes, tickTimings } from "../schema/index.ts";
import { during, type Stretch } from "./stretch.ts";

/** How far back the minutes are searched for a tick that was still running. */
const LOOK_BACK_MS = 2 * 24 * 60 * MINUTE_MS;

/** Once its timing has been pruned, all that is known of a tick is that it was its minute's slowest. */
export type SlowTick = Pick<TickTiming, "tick" | "timeMs" | "durationMs"> & Partial<TickTiming>;

export const spanOf = ({ timeMs, durationMs }: SlowTick): Stretch => ({
  fromMs: timeMs,
  toMs: Math.round(timeMs + durationMs),
});

const timingOf = perConnection((db) =>
  db
    .select()
    .from(tickTimings)
    .where(eq(tickTimings.tick, sql.placeholder("tick")))
    .prepare(),
);

/** A pruned tick is dated as if those before it in its minute had run on time, which is the earliest it can have begun. */
export function readSlowestOf(db: Db, { minuteMs, firstTick, slowestTick: tick, maxMs }: TickMinute): SlowTick {
  const timeMs = minuteMs + Math.min((tick - firstTick) * TICK_MS, MINUTE_MS - TICK_MS);
  return timingOf(db).get({ tick }) ?? { tick, timeMs, durationMs: maxMs };
}

export function readLastTickBefore(db: Db, atMs: number): TickTiming | undefined {
  const { timeMs } = tickTimings;
  return db.select().from(tickTimings).where(lt(timeMs, atMs)).orderBy(desc(timeMs)).limit(1).get();
}

/** What began before a moment and had not ended by it: one tick at most, unless the clock was set back. */
export function readTicksUnderWay(db: Db, atMs: number): SlowTick[] {
  const { minuteMs, maxMs } = tickMinutes;
  const mayReach = gt(sql`${minuteMs} + ${MINUTE_MS} + ${maxMs}`, atMs);
  const slowest = db
    .select()
    .from(tickMinutes)
    .where(and(during(minuteMs, { fromMs: atMs - LOOK_BACK_MS, toMs: atMs }), mayReach))
    .all()
    .map((minute) => readSlowestOf(db, minute));
  const last = readLastTickBefore(db, atMs);
  const candidates = last ? [last, ...slowest.filter(({ tick }) => tick !== last.tick)] : slowest;
  return candidates.filter((tick) => tick.timeMs < atMs && spanOf(tick).toMs > atMs);
}
