import type { Command, Result } from "@sexton/sim";
import { v7 as uuidv7 } from "uuid";
import { abortedError, SextonError, timeoutError } from "./error.ts";
import { watchAbort, watchClock } from "./watch.ts";

export interface Wait {
  timeoutMs: number;
  signal?: AbortSignal;
}

/** One command, from `send` until its caller has an answer or has stopped waiting for one. */
export class PendingCommand {
  readonly id: string | undefined;
  /** Made at once, so that a caller who goes on to change the object can't change what is sent or resent. */
  readonly json: string;
  readonly bytes: number;
  readonly result: Promise<Result>;
  settled = false;
  /** Whether it is in a request that is still open. */
  inFlight = false;
  #mayHaveRun = false;
  #resolve: (result: Result) => void = () => {};
  #reject: (error: SextonError) => void = () => {};
  readonly #release: () => void;

  /** `trouble` gives the last thing that went wrong with the worker, which explains a timeout best. */
  constructor(
    command: Command,
    { timeoutMs, signal }: Wait,
    outbox: { trouble(): SextonError | undefined; onSettled(): void },
  ) {
    // A move is replaced by the next one within a tick, and ids for them would be most of what the worker stores.
    this.id = command.id ?? (command.type === "player.move" ? undefined : uuidv7());
    this.json = JSON.stringify({ ...command, id: this.id });
    this.bytes = Buffer.byteLength(this.json);
    this.result = new Promise((resolve, reject) => {
      this.#resolve = resolve;
      this.#reject = reject;
    });
    // Games don't await moves, and one lost to a restart must not end the process as an unhandled rejection.
    if (this.id === undefined) this.result.catch(() => {});

    const onAbort = (aborted: AbortSignal) => this.fail(abortedError(aborted));
    const onTimeout = () => this.fail((!this.inFlight && outbox.trouble()) || timeoutError(timeoutMs));
    const stopClock = watchClock(timeoutMs, onTimeout);
    const unwatch = watchAbort(signal, onAbort);
    this.#release = () => {
      this.settled = true;
      stopClock();
      unwatch();
      outbox.onSettled();
    };
  }

  answer(result: Result): void {
    if (this.settled) return;
    this.#release();
    this.#resolve(result);
  }

  /** Its request ended without an answer. */
  missed(error: SextonError): void {
    this.inFlight = false;
    this.#mayHaveRun ||= error.mayHaveRun;
  }

  fail({ code, message, status, retryAfterMs, cause }: SextonError): void {
    if (this.settled) return;
    const mayHaveRun = this.inFlight || this.#mayHaveRun;
    this.#release();
    this.#reject(new SextonError(code, message, { status, retryAfterMs, cause, mayHaveRun, commandId: this.id }));
  }
}
