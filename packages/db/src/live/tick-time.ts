import type { Db } from "@sexton/sqlite";
import { eq, gte } from "drizzle-orm";
import { MINUTE_MS } from "../history/timings.ts";
import { tickMinutes, tickTimings } from "../schema/index.ts";
import { readMeta } from "../world/meta.ts";

/** When a past tick ran: exactly while its timing is kept, and to within its minute after that. */
export function readTickTime(db: Db, tick: number): number | null {
  const latest = readMeta(db);
  if (tick === latest.tick) return latest.timeMs;
  const timing = db.select({ timeMs: tickTimings.timeMs }).from(tickTimings).where(eq(tickTimings.tick, tick)).get();
  if (timing) return timing.timeMs;
  const minute = db
    .select()
    .from(tickMinutes)
    .where(gte(tickMinutes.lastTick, tick))
    .orderBy(tickMinutes.lastTick)
    .limit(1)
    .get();
  if (!minute || minute.firstTick > tick) return null;
  return (
    minute.minuteMs + Math.floor((MINUTE_MS * (tick - minute.firstTick)) / (minute.lastTick - minute.firstTick + 1))
  );
}
