/** What a process that has long been silent is still given, so that it is used again as soon as it is back. */
const LEAST_PATIENCE_MS = 500;

/** How long a process has been asked things without answering any, so that only the first to ask waits in full. */
export class Silence {
  #sinceMs: number | undefined;

  asked(): void {
    this.#sinceMs ??= performance.now();
  }

  /** A refused connection ends a silence too: it costs nobody a wait. */
  ended(): void {
    this.#sinceMs = undefined;
  }

  /** What is left of `timeoutMs`, counted from when the silence began. */
  #patienceMs(timeoutMs: number): number {
    const silentMs = this.#sinceMs === undefined ? 0 : performance.now() - this.#sinceMs;
    return Math.max(timeoutMs - silentMs, Math.min(timeoutMs, LEAST_PATIENCE_MS));
  }

  /**
   * Waits for `answer` for `timeoutMs`, or for less if the process stays silent. The work behind it goes on, so that a
   * late answer still ends the silence.
   */
  async wait<Answer>(answer: Promise<Answer>, timeoutMs: number, late: () => Error): Promise<Answer> {
    const deadline = performance.now() + timeoutMs;
    let timer: NodeJS.Timeout | undefined;
    const givenUp = new Promise<never>((_, reject) => {
      const since = this.#sinceMs;
      const giveUp = () => reject(late());
      const lookAgain = () => {
        if (this.#sinceMs === since) giveUp();
        else timer = setTimeout(giveUp, Math.max(0, deadline - performance.now()));
      };
      timer = setTimeout(lookAgain, this.#patienceMs(timeoutMs));
    });
    try {
      return await Promise.race([answer, givenUp]);
    } finally {
      clearTimeout(timer);
    }
  }
}
