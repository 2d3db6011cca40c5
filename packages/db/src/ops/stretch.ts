import type { Db } from "@sexton/sqlite";
import { and, type Column, desc, gte, lt, type SQL } from "drizzle-orm";
import { MINUTE_MS, summariseMinute } from "../history/timings.ts";
import { type TickMinute, tickMinutes, tickTimings } from "../schema/index.ts";

/** From `fromMs` up to, but not including, `toMs`. */
export interface Stretch {
  fromMs: number;
  toMs: number;
}

export const floorTo = (timeMs: number, stepMs: number) => timeMs - (timeMs % stepMs);

export const lengthOf = ({ fromMs, toMs }: Stretch) => toMs - fromMs;

export const overlap = (a: Stretch, b: Stretch) => a.fromMs < b.toMs && b.fromMs < a.toMs;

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
  // It has a row already if the machine's clock was set back.
  return [...stored.filter(({ minuteMs }) => minuteMs !== openMs), summariseMinute(db, openMs)];
}

/** Where to look for single ticks: the part of a minute that lies in a stretch, with its row if it has one yet. */
export interface Lead extends Stretch {
  minute?: TickMinute;
}

/** The minutes with the slowest ticks, and the unfinished one, of which nothing is known yet. */
export function readWorstMinutes(db: Db, stretch: Stretch, limit: number): Lead[] {
  const clip = (minuteMs: number) => ({
    fromMs: Math.max(stretch.fromMs, minuteMs),
    toMs: Math.min(stretch.toMs, minuteMs + MINUTE_MS),
  });
  const openMs = openMinute(db, stretch);
  const worst = db
    .select()
    .from(tickMinutes)
    .where(overlapping(stretch))
    .orderBy(desc(tickMinutes.maxMs))
    .limit(limit)
    .all()
    .filter(({ minuteMs }) => minuteMs !== openMs)
    .map((minute) => ({ ...clip(minute.minuteMs), minute }));
  return openMs === undefined ? worst : [...worst, clip(openMs)];
}
