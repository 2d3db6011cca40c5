export const MAX_BODY_KIB = 256;
/** Of each key. */
export const CALLS_A_MINUTE = 600;
/** Each filing is a write to disk, and may be something for an admin to read. */
export const FILINGS_A_MINUTE = 60;

export const MINUTE_MS = 60_000;

/** Lets each name have `most` turns in a window that opens with its first. It remembers every name. */
export class RateLimit {
  readonly #windows = new Map<string, { endsMs: number; turns: number }>();
  readonly #most: number;
  readonly #windowMs: number;

  constructor(most: number, windowMs: number) {
    this.#most = most;
    this.#windowMs = windowMs;
  }

  /** Takes a turn and gives 0, or gives how many milliseconds are left until there is one. */
  take(name: string, nowMs = performance.now()): number {
    const open = this.#windows.get(name);
    const window = open && open.endsMs > nowMs ? open : { endsMs: nowMs + this.#windowMs, turns: 0 };
    this.#windows.set(name, window);
    return ++window.turns > this.#most ? window.endsMs - nowMs : 0;
  }
}
