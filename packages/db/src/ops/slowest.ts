import { desc } from "drizzle-orm";
import type { Db } from "../connection/connect.ts";
import { readTickTime } from "../live/tick-time.ts";
import { type TickMinute, type TickTiming, tickTimings } from "../schema/index.ts";
import { clipMinute, during, readMinutes, type Stretch } from "./stretch.ts";

/** Once its timing has been pruned, all that is known of a tick is that it was its minute's slowest. */
export type SlowTick = Pick<TickTiming, "tick" | "timeMs" | "durationMs"> & Partial<TickTiming>;

/** Slowest first. They must lie in the minutes with the highest maximums, so only those minutes' ticks are read. */
export function readSlowestTicks(db: Db, stretch: Stretch, limit: number): SlowTick[] {
  // The minute at each end may owe its maximum to a tick outside the stretch.
  const minutesToRead = limit + 2;
  return readMinutes(db, stretch)
    .sort((a, b) => b.maxMs - a.maxMs)
    .slice(0, minutesToRead)
    .flatMap((minute) => slowestIn(db, minute, stretch, limit))
    .sort((a, b) => b.durationMs - a.durationMs || b.tick - a.tick)
    .slice(0, limit);
}

function slowestIn(db: Db, minute: TickMinute, stretch: Stretch, limit: number): SlowTick[] {
  const kept = db
    .select()
    .from(tickTimings)
    .where(during(tickTimings.timeMs, clipMinute(minute, stretch)))
    .orderBy(desc(tickTimings.durationMs))
    .limit(limit)
    .all();
  const { slowestTick: tick, maxMs: durationMs } = minute;
  if (kept.some((timing) => timing.tick === tick)) return kept;
  const timeMs = readTickTime(db, tick) ?? minute.minuteMs;
  return timeMs >= stretch.fromMs && timeMs < stretch.toMs ? [...kept, { tick, timeMs, durationMs }] : kept;
}
