import { desc } from "drizzle-orm";
import type { Db } from "../connection/connect.ts";
import { readTickTime } from "../live/tick-time.ts";
import { type TickTiming, tickTimings } from "../schema/index.ts";
import { during, type Lead, readWorstMinutes, type Stretch } from "./stretch.ts";

/** Once its timing has been pruned, all that is known of a tick is that it was its minute's slowest. */
export type SlowTick = Pick<TickTiming, "tick" | "timeMs" | "durationMs"> & Partial<TickTiming>;

/** Slowest first. They must lie in the minutes with the highest maximums, so only those minutes' ticks are read. */
export function readSlowestTicks(db: Db, stretch: Stretch, limit: number): SlowTick[] {
  // The minute at each end may owe its maximum to a tick outside the stretch.
  const minutesToRead = limit + 2;
  return readWorstMinutes(db, stretch, "maxMs", minutesToRead)
    .flatMap((lead) => slowestIn(db, lead, limit))
    .sort((a, b) => b.durationMs - a.durationMs || b.tick - a.tick)
    .slice(0, limit);
}

function slowestIn(db: Db, { minute, ...stretch }: Lead, limit: number): SlowTick[] {
  const kept = db
    .select()
    .from(tickTimings)
    .where(during(tickTimings.timeMs, stretch))
    .orderBy(desc(tickTimings.durationMs))
    .limit(limit)
    .all();
  if (!minute || kept.some(({ tick }) => tick === minute.slowestTick)) return kept;
  const { slowestTick: tick, maxMs: durationMs } = minute;
  const timeMs = readTickTime(db, tick) ?? minute.minuteMs;
  return timeMs >= stretch.fromMs && timeMs < stretch.toMs ? [...kept, { tick, timeMs, durationMs }] : kept;
}
