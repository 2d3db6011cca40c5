import type { Db } from "@sexton/sqlite";
import { desc } from "drizzle-orm";
import { MINUTE_MS, summariseTicks } from "../history/timings.ts";
import { tickTimings } from "../schema/index.ts";
import { interruptionsBetween } from "./between-ticks.ts";
import { readStarts } from "./interruptions.ts";
import { spanOf } from "./spans.ts";
import { lengthOf } from "./stretch.ts";

/** A real clock runs 100 ticks a minute, but a manual one may run any number. */
const MAX_TICKS = 200;

/** The ticks that ended in the last minute. They are taken by number, since a clock that was set back misorders times. */
export function summariseLastMinute(db: Db, nowMs: number) {
  const sinceMs = nowMs - MINUTE_MS;
  const newestFirst = db.select().from(tickTimings).orderBy(desc(tickTimings.tick)).limit(MAX_TICKS).all();
  const firstOld = newestFirst.findIndex((timing) => spanOf(timing).toMs < sinceMs);
  const timings = firstOld < 0 ? newestFirst : newestFirst.slice(0, firstOld);
  const starts = readStarts(db);
  const stops = newestFirst
    .slice(0, timings.length + 1)
    .flatMap((last, index) => interruptionsBetween(last, newestFirst[index - 1], starts))
    .filter(({ kind, toMs }) => kind !== "clock" && toMs >= sinceMs);
  const { ticks, overruns, p50Ms, p99Ms, maxMs, commands } = summariseTicks(timings);
  const [newest] = timings;
  return {
    ticks,
    overruns,
    p50Ms,
    p99Ms,
    maxMs,
    commands,
    playersOnline: newest?.playersOnline ?? 0,
    /** The whole length of the interruptions that ended in it. */
    stoppedMs: stops.reduce((sum, stop) => sum + lengthOf(stop), 0),
    /** When the newest of its ticks ended. */
    throughMs: newest ? spanOf(newest).toMs : sinceMs,
  };
}
