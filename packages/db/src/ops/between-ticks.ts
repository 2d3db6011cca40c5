// What kept the world still between the start of one tick and the start of the next.
import { TICK_MS } from "@sexton/sim";
import type { TickTiming } from "../schema/index.ts";
import { type SlowTick, spanOf } from "./spans.ts";
import type { Stretch } from "./stretch.ts";

/** A wait between two ticks is longer than this only if at least one tick was missed. */
const PAUSE_MS = 2 * TICK_MS;
/** A tick that takes longer is an outage, and not only lag. */
export const STALL_MS = 5000;
/** Less than this is the ordinary correction of a clock. */
const CLOCK_JUMP_MS = 5000;

/** A time when the world stood still. */
export interface Interruption extends Stretch {
  /**
   * - `restart`: from the last tick before it to the first after it, whatever stopped the ticks.
   * - `pause`: the worker was kept from running between two ticks, as on a frozen or starved machine.
   * - `commit`: one tick's commit kept failing, or was stuck.
   * - `stall`: one tick was stuck in another phase, or in one that is no longer known.
   * - `clock`: only the wall clock moved. Either it was set forward, which stops nothing, or the machine slept.
   */
  kind: "restart" | "pause" | "commit" | "stall" | "clock";
}

/** A start of the worker, and the last tick that was stored before it. */
export interface Start {
  tick: number;
  timeMs: number;
}

export function stallOf(tick: SlowTick | undefined): Interruption[] {
  if (!tick || tick.durationMs <= STALL_MS) return [];
  const inCommit = (tick.phasesMs?.commit ?? 0) > tick.durationMs / 2;
  return [{ kind: inCommit ? "commit" : "stall", ...spanOf(tick) }];
}

/** `last` and `next` are neighbours among the stored timings. A crash loses the timings of the ticks between them. */
export function interruptionsBetween(
  last: TickTiming | undefined,
  next: TickTiming | undefined,
  allStarts: readonly Start[],
): Interruption[] {
  const starts = allStarts.filter(({ tick }) => tick >= (last?.tick ?? 0) && (!next || tick < next.tick));
  const [firstStart, lastStart] = [starts[0], starts.at(-1)];
  if (firstStart && lastStart) {
    // Loading takes time too, and what the game held back runs only after it.
    const toMs = next?.timeMs ?? lastStart.timeMs;
    const fromMs = Math.min(toMs, last ? spanOf(last).toMs : firstStart.timeMs);
    return [...stallOf(last), { kind: "restart", fromMs, toMs }];
  }
  // Only a manual clock and the game's are never late, and their waits are no fault of the worker's.
  return last && next?.tick === last.tick + 1 && next.latenessMs > 0 ? withinOneRun(last, next) : stallOf(last);
}

/**
 * Durations and lateness come from a clock that never jumps, so they decide what happened. If the wall clock jumped
 * meanwhile, it is dated back from `next`, whose time the deaths that it caused will carry.
 */
function withinOneRun(last: TickTiming, next: TickTiming): Interruption[] {
  const elapsedMs = TICK_MS + next.latenessMs;
  const beganMs = Math.round(next.timeMs - elapsedMs);
  const jumpMs = beganMs - last.timeMs;
  const found = stallOf(Math.abs(jumpMs) > CLOCK_JUMP_MS ? { ...last, timeMs: beganMs } : last);
  if (jumpMs > CLOCK_JUMP_MS) found.push({ kind: "clock", fromMs: last.timeMs, toMs: beganMs });
  // The tick after a slow one is late too, but follows it with no wait.
  const waitMs = Math.round(elapsedMs - last.durationMs);
  if (waitMs > PAUSE_MS) found.push({ kind: "pause", fromMs: next.timeMs - waitMs, toMs: next.timeMs });
  return found;
}
