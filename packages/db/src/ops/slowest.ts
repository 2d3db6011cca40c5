import type { Db } from "@sexton/sqlite";
import { desc } from "drizzle-orm";
import { tickTimings } from "../schema/index.ts";
import { readSlowestOf, readTicksUnderWay, type SlowTick } from "./spans.ts";
import { during, type Lead, readWorstMinutes, type Stretch } from "./stretch.ts";

/**
 * Of the ticks that ran in the stretch, slowest first. Those that began in it must lie in the minutes with the highest
 * maximums, so only those minutes' ticks are read.
 */
export function readSlowestTicks(db: Db, stretch: Stretch, limit: number): SlowTick[] {
  // The minute at each end may owe its maximum to a tick outside the stretch.
  const minutesToRead = limit + 2;
  const begun = readWorstMinutes(db, stretch, minutesToRead).flatMap((lead) => slowestIn(db, lead, limit));
  return [...readTicksUnderWay(db, stretch.fromMs), ...begun]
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
  const slowest = readSlowestOf(db, minute);
  return slowest.timeMs >= stretch.fromMs && slowest.timeMs < stretch.toMs ? [...kept, slowest] : kept;
}
