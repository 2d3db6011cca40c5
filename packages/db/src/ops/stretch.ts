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

const overlapping = ({ fromMs, toMs }: Stretch) =>
  during(tickMinutes.minuteMs, { fromMs: floorTo(fromMs, MINUTE_MS), toMs });

/** The start of the latest tick's minute, which has no stored row yet, if it overlaps the stretch. */
function openMinute(db: Db, { fromMs, toMs }: Stretch): number | undefined {
  const latest = db
    .select({ timeMs: tickTimings.timeMs })
    .from(tickTimings)
    .orderBy(desc(tickTimings.tick))
    .limit(1)
    .get();
  const minuteMs = latest && floorTo(latest.timeMs, MINUTE_MS);
  return minuteMs !== undefined && minuteMs + MINUTE_MS > fromMs && minuteMs < toMs ? minuteMs : undefined;
}

/** The summary of each minute that overlaps the stretch and had a tick, the unfinished one included. */
export function readMinutes(db: Db, stretch: Stretch): TickMinute[] {
  const stored = db.select().from(tickMinutes).where(overlapping(stretch)).all();
  const openMs = openMinute(db, stretch);
  if (openMs === undefined) return stored;
  const open = { minuteMs: openMs, ...summariseTicks(readTimings(db, openMs, openMs + MINUTE_MS)) };
  // It has a row already if the machine's clock was set back.
  return [...stored.filter(({ minuteMs }) => minuteMs !== openMs), open];
}

/** Where to look for single ticks: the part of a minute that lies in a stretch, with its row if it has one yet. */
export interface Lead extends Stretch {
  minute?: TickMinute;
}

/** The minutes that are highest in a column, and the unfinished one, of which nothing is known yet. */
export function readWorstMinutes(db: Db, stretch: Stretch, column: "maxMs" | "maxLatenessMs", limit: number): Lead[] {
  const clip = (minuteMs: number) => ({
    fromMs: Math.max(stretch.fromMs, minuteMs),
    toMs: Math.min(stretch.toMs, minuteMs + MINUTE_MS),
  });
  const openMs = openMinute(db, stretch);
  const worst = db
    .select()
    .from(tickMinutes)
    .where(overlapping(stretch))
    .orderBy(desc(tickMinutes[column]))
    .limit(limit)
    .all()
    .filter(({ minuteMs }) => minuteMs !== openMs)
    .map((minute) => ({ ...clip(minute.minuteMs), minute }));
  return openMs === undefined ? worst : [...worst, clip(openMs)];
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
