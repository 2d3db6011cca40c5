import { ERROR_STATUSES } from "@sexton/protocol/plain";

export interface ErrorDetails {
  status?: number;
  retryAfterMs?: number;
  mayHaveRun?: boolean;
  commandId?: string;
  cause?: unknown;
}

/** A request that got no answer, or an HTTP error. A command that the rules refuse is a result, never an error. */
export class SextonError extends Error {
  override readonly name = "SextonError";
  /**
   * The worker's own code, such as `wrong_world`, or `unreachable`, `timeout`, `aborted`, `too_large`, `superseded`,
   * `unknown_world` or `bad_answer`.
   */
  readonly code: string;
  /** The HTTP status, if there was an answer. */
  readonly status: number | undefined;
  readonly retryAfterMs: number | undefined;
  /** False when the worker is known not to have acted. When true, send the command again under `commandId` to find out. */
  readonly mayHaveRun: boolean;
  readonly commandId: string | undefined;

  constructor(code: string, message: string, details: ErrorDetails = {}) {
    super(message, { cause: details.cause });
    this.code = code;
    this.status = details.status;
    this.retryAfterMs = details.retryAfterMs;
    this.mayHaveRun = details.mayHaveRun ?? false;
    this.commandId = details.commandId;
  }

  /** Whether the same request may succeed later. */
  get transient(): boolean {
    if (this.status === undefined) return this.code === "unreachable" || this.code === "timeout";
    const { timeout, too_many_commands } = ERROR_STATUSES;
    return (
      this.status >= 500 || this.status === timeout || this.status === too_many_commands || this.code === "out_of_order"
    );
  }
}

export function abortedError(signal: AbortSignal, mayHaveRun = false): SextonError {
  return new SextonError("aborted", "The wait for the worker was called off", { cause: signal.reason, mayHaveRun });
}

export function timeoutError(timeoutMs: number, mayHaveRun = false): SextonError {
  return new SextonError("timeout", `The worker did not answer within ${timeoutMs} ms`, { mayHaveRun });
}
