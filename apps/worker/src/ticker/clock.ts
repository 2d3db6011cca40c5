import { setTimeout as sleep, setImmediate as yieldToMessages } from "node:timers/promises";
import { TICK_MS } from "@sexton/sim";

/** On the game's clock, a staff request that has waited this long gets a tick of its own. */
export const STAFF_WAIT_MS = 1000;
/** More than three ticks. A game that has ended none for this long is silent, and a worker that should have is stalled. */
export const QUIET_MS = 2000;

/** Up to this much lateness is made good by a shorter wait. Any more would bunch two ticks together. */
const MAX_CORRECTION_MS = TICK_MS / 4;

/** When the tick after one that was due at `dueAt` and began at `startedAt` is due. Missed ticks are never made up. */
export function nextDue(dueAt: number, startedAt: number): number {
  return (startedAt - dueAt > MAX_CORRECTION_MS ? startedAt : dueAt) + TICK_MS;
}

/** Each tick is due 600 ms after the last was due, not after it ended, so the rate doesn't drift. */
export class RealtimeClock {
  #dueAt = performance.now();

  get slackMs(): number {
    return this.#dueAt - performance.now();
  }

  /** Waits until a tick is due, or `signal` aborts, and gives how late it then is. */
  async nextTick(signal: AbortSignal): Promise<number> {
    await yieldToMessages();
    while (this.slackMs > 0 && !signal.aborted) await pause(Math.ceil(this.slackMs), signal);
    const latenessMs = Math.max(0, -this.slackMs);
    this.#dueAt = nextDue(this.#dueAt, this.#dueAt + latenessMs);
    return latenessMs;
  }
}

/** Ends early, without an error, when `signal` aborts. */
export function pause(durationMs: number, signal: AbortSignal): Promise<void> {
  return sleep(durationMs, undefined, { signal }).catch(() => {});
}
