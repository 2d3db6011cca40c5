import { abortedError, type ErrorDetails, SextonError, timeoutError } from "./error.ts";
import { watchAbort, watchClock } from "./watch.ts";

export interface Wait {
  timeoutMs: number;
  signal?: AbortSignal;
}

export interface CallerHooks {
  /** The last thing that went wrong with the worker, which explains a timeout best. */
  trouble(): SextonError | undefined;
  onSettled(): void;
}

/** Whoever waits for a command or for the end of a tick. */
export class Caller<Answer> {
  readonly result: Promise<Answer>;
  /** Whether they have had an answer or an error. */
  settled = false;
  #resolve: (answer: Answer) => void = () => {};
  #reject: (error: SextonError) => void = () => {};
  readonly #release: () => void;

  /** `giveUp` is told when their time runs out or their signal aborts. */
  constructor({ timeoutMs, signal }: Wait, hooks: CallerHooks, giveUp: (error: SextonError) => void) {
    this.result = new Promise((resolve, reject) => {
      this.#resolve = resolve;
      this.#reject = reject;
    });
    const stopClock = watchClock(timeoutMs, () => giveUp(hooks.trouble() ?? timeoutError(timeoutMs)));
    const unwatch = watchAbort(signal, (aborted) => giveUp(abortedError(aborted)));
    this.#release = () => {
      this.settled = true;
      stopClock();
      unwatch();
      hooks.onSettled();
    };
  }

  resolve(answer: Answer): void {
    if (this.settled) return;
    this.#release();
    this.#resolve(answer);
  }

  reject(
    { code, message, status, retryAfterMs, cause }: SextonError,
    details: Pick<ErrorDetails, "mayHaveRun" | "commandId">,
  ): void {
    if (this.settled) return;
    this.#release();
    this.#reject(new SextonError(code, message, { status, retryAfterMs, cause, ...details }));
  }
}
