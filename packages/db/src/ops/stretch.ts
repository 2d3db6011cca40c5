import { and, type Column, desc, gte, lt, type SQL } from "drizzle-orm";
import type { Db } from "../connection/connect.ts";
import { MINUTE_MS, readTimings, summariseTicks } from "../history/timings.ts";
import { type TickMinute, tickMinutes, tickTimings } from "../schema/index.ts";

/** From `fromMs` up to, but not including, `toMs`. */
export interface Stretch {
  fromMs: number;
  toMs: number;
}

export const floorTo = (timeMs: number, stepMs: number) => timeMs - (timeMs % stepMs);

export const during = (time: Column, { fromMs, toMs }: Stretch): SQL | undefined =>
  and(gte(time, fromMs), lt(time, toMs));

/** Each minute that overlaps the stretch and had a tick. That includes the latest, which has no stored row yet. */
export function readMinutes(db: Db, stretch: Stretch): TickMinute[] {
  const fromMs = floorTo(stretch.fromMs, MINUTE_MS);
  const { toMs } = stretch;
  const stored = db
    .select()
    .from(tickMinutes)
    .where(during(tickMinutes.minuteMs, { fromMs, toMs }))
    .orderBy(tickMinutes.minuteMs)
    .all();
  const latest = db.select().from(tickTimings).orderBy(desc(tickTimings.tick)).limit(1).get();
  const openMs = latest && floorTo(latest.timeMs, MINUTE_MS);
  if (openMs === undefined || openMs < fromMs || openMs >= toMs) return stored;
  const open = { minuteMs: openMs, ...summariseTicks(readTimings(db, openMs, openMs + MINUTE_MS)) };
  // Stored minutes lie at or after the open one if the machine's clock was set back.
  return [...stored.filter(({ minuteMs }) => minuteMs !== openMs), open].sort((a, b) => a.minuteMs - b.minuteMs);
}

/** The part of a minute that lies in the stretch. */
export function clipMinute({ minuteMs }: TickMinute, { fromMs, toMs }: Stretch): Stretch {
  return { fromMs: Math.max(fromMs, minuteMs), toMs: Math.min(toMs, minuteMs + MINUTE_MS) };
}

/** A real clock runs 100 ticks a minute, but a manual one may run any number. */
const LAST_MINUTE_MAX_TICKS = 200;

export function summariseLastMinute(db: Db, nowMs: number) {
  const timings = db
    .select()
    .from(tickTimings)
    .where(gte(tickTimings.timeMs, nowMs - MINUTE_MS))
    .orderBy(desc(tickTimings.timeMs))
    .limit(LAST_MINUTE_MAX_TICKS)
    .all();
  const { ticks, overruns, p50Ms, p99Ms, maxMs, commands } = summariseTicks(timings);
  return { ticks, overruns, p50Ms, p99Ms, maxMs, commands, playersOnline: timings[0]?.playersOnline ?? 0 };
}
