const WINDOW_MS = 5 * 60_000;

/**
 * Failed sign-ins allowed in a window. The tightest limit is on one account from one address, so that a stranger
 * can't lock someone out with five guesses; the others stop guessing that is spread over accounts or addresses.
 */
const LIMITS = [
  { most: 5, key: (email: string, address: string) => `pair ${address} ${email}` },
  { most: 25, key: (email: string) => `account ${email}` },
  { most: 30, key: (_email: string, address: string) => `address ${address}` },
];

interface Window {
  endsMs: number;
  count: number;
  refusals: number;
}

export type Admission =
  { admitted: true; succeeded(): void } | { admitted: false; waitMs: number; firstRefusal: boolean };

export class SignInAttempts {
  /** In order of opening, and so of ending. */
  readonly #windows = new Map<string, Window>();

  /** An attempt counts as failed until it succeeds, so that guesses sent all at once are limited too. */
  admit(email: string, address: string, nowMs = Date.now()): Admission {
    this.#forgetEnded(nowMs);
    for (const { most, key } of LIMITS) {
      const window = this.#windows.get(key(email, address));
      if (window && window.count >= most) {
        return { admitted: false, waitMs: window.endsMs - nowMs, firstRefusal: window.refusals++ === 0 };
      }
    }
    const windows = LIMITS.map(({ key }) => this.#open(key(email, address), nowMs));
    for (const window of windows) window.count++;
    return {
      admitted: true,
      succeeded() {
        for (const window of windows) window.count--;
      },
    };
  }

  #open(key: string, nowMs: number): Window {
    const window = this.#windows.get(key) ?? { endsMs: nowMs + WINDOW_MS, count: 0, refusals: 0 };
    this.#windows.set(key, window);
    return window;
  }

  #forgetEnded(nowMs: number): void {
    for (const [key, { endsMs }] of this.#windows) {
      if (endsMs > nowMs) return;
      this.#windows.delete(key);
    }
  }
}
