import { type PhaseTimes, type TickPhase, zeroPhaseTimes } from "@sexton/db";

/** Times a tick's phases back to back, so that they add up to the whole. */
export class Stopwatch {
  readonly laps: PhaseTimes = zeroPhaseTimes();
  readonly #startedAt = performance.now();
  #lastLapAt = this.#startedAt;

  lap(phase: TickPhase): void {
    const now = performance.now();
    this.laps[phase] = toMicroseconds(this.laps[phase] + now - this.#lastLapAt);
    this.#lastLapAt = now;
  }

  get totalMs(): number {
    return toMicroseconds(this.#lastLapAt - this.#startedAt);
  }
}

/** Rounds a time in milliseconds, whose further digits would only be noise to store. */
function toMicroseconds(durationMs: number): number {
  return Math.round(durationMs * 1000) / 1000;
}
