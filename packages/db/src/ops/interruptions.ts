import { TICK_MS } from "@sexton/sim";
import { and, desc, eq, gt, gte, lte } from "drizzle-orm";
import type { Db } from "../connection/connect.ts";
import { checkpoints, type TickTiming, tickTimings } from "../schema/index.ts";
import { during, readWorstMinutes, type Stretch } from "./stretch.ts";

/** A wait between two ticks is longer than this only if at least one tick was missed. */
const PAUSE_MS = 2 * TICK_MS;
const MAX_MINUTES_SEARCHED = 20;
const MAX_RESTARTS = 100;

/** A time when no tick ran: from the end of the last one until the worker started, or ran the next. */
export interface Interruption extends Stretch {
  /** A pause is a worker that was kept from running, as on a frozen or starved machine. No tick's duration shows it. */
  kind: "restart" | "pause";
}

/** Those that overlap the stretch, newest first. They are known for as long as single ticks are kept. */
export function readInterruptions(db: Db, stretch: Stretch): Interruption[] {
  return [...readRestarts(db, stretch), ...readPauses(db, stretch)].sort((a, b) => b.toMs - a.toMs);
}

function readRestarts(db: Db, stretch: Stretch): Interruption[] {
  // A start at tick 0 is the world's first, which interrupted nothing.
  const isRestart = and(eq(checkpoints.reason, "start"), gt(checkpoints.tick, 0));
  const starts = db
    .select({ tick: checkpoints.tick, timeMs: checkpoints.timeMs })
    .from(checkpoints)
    .where(and(isRestart, gte(checkpoints.timeMs, stretch.fromMs)))
    .orderBy(checkpoints.id)
    .all();
  return starts
    .map(({ tick, timeMs }) => {
      const fromMs = Math.min(timeMs, endOfTick(db, tick) ?? timeMs);
      return { kind: "restart" as const, fromMs, toMs: timeMs };
    })
    .filter(({ fromMs }) => fromMs < stretch.toMs)
    .slice(-MAX_RESTARTS);
}

function readPauses(db: Db, stretch: Stretch): Interruption[] {
  const lateTicksDuring = (minute: Stretch): TickTiming[] =>
    db
      .select()
      .from(tickTimings)
      .where(and(during(tickTimings.timeMs, minute), gt(tickTimings.latenessMs, TICK_MS)))
      .all();
  return (
    readWorstMinutes(db, stretch, "maxLatenessMs", MAX_MINUTES_SEARCHED)
      .filter(({ minute }) => !minute || minute.maxLatenessMs > TICK_MS)
      .flatMap(lateTicksDuring)
      .map(({ tick, timeMs }) => ({ kind: "pause" as const, fromMs: endOfTick(db, tick - 1) ?? timeMs, toMs: timeMs }))
      // The tick after a slow one is late too, but follows it with no wait.
      .filter(({ fromMs, toMs }) => toMs - fromMs > PAUSE_MS)
  );
}

/** A crash loses the timing of the last tick, so the one before may have to stand in. */
function endOfTick(db: Db, tick: number): number | undefined {
  const timing = db
    .select({ timeMs: tickTimings.timeMs, durationMs: tickTimings.durationMs })
    .from(tickTimings)
    .where(lte(tickTimings.tick, tick))
    .orderBy(desc(tickTimings.tick))
    .limit(1)
    .get();
  return timing && Math.round(timing.timeMs + timing.durationMs);
}
