import type { Command, Result } from "@sexton/sim";
import { v7 as uuidv7 } from "uuid";
import { backOff } from "./backoff.ts";
import { abortedError, SextonError } from "./error.ts";
import { PendingCommand, type Wait } from "./pending-command.ts";
import type { Transport } from "./transport.ts";

const MAX_COMMANDS_PER_REQUEST = 5000;
const MAX_COMMAND_BYTES_PER_REQUEST = 8 * 1024 * 1024 - '{"commands":[]}'.length;
const MAX_OPEN_REQUESTS = 16;
/** How long commands gather while an earlier request is open. Twelve such requests fit in a tick. */
const GATHER_MS = 50;
const SUPERSEDED = new SextonError("superseded", "A later move replaced this one while the worker was away");

export interface OutboxOptions {
  retry: boolean;
  requestTimeoutMs: number;
  onRetry?: (error: SextonError) => void;
}

interface Batch {
  batchId: string;
  commands: PendingCommand[];
  /** Settles, never with an error, when the request is over. */
  done: Promise<void>;
}

/**
 * Gets commands to the worker in the order in which they were sent, each at most once.
 *
 * A request stays open until its tick is durable, so waiting for it would cost later commands a whole tick. Instead
 * requests overlap, and each names the one that it follows, which the worker must have queued first. When one fails,
 * sending stops until all are over, and what is unanswered goes back to the head of the line.
 */
export class Outbox {
  readonly #transport: Transport;
  readonly #options: OutboxOptions;
  #waiting: PendingCommand[] = [];
  /** The requests since the oldest that is still open or has failed, in order. */
  #batches: Batch[] = [];
  /** While the worker is away: each player's last move, if none of their later commands depends on it. */
  readonly #heldMoves = new Map<string, PendingCommand>();
  #unsettled = 0;
  /** Aborted whenever no caller is left waiting, so that nothing of ours keeps the process alive. */
  #busy = new AbortController();
  #flushTimer: ReturnType<typeof setTimeout> | undefined;
  #recovering = false;
  #failures = 0;
  #trouble: SextonError | undefined;
  readonly #hooks = { trouble: () => this.#trouble, onSettled: () => this.#onSettled() };

  constructor(transport: Transport, options: OutboxOptions) {
    this.#transport = transport;
    this.#options = options;
  }

  send(command: Command, wait: Wait): Promise<Result> {
    const pending = new PendingCommand(command, wait, this.#hooks);
    this.#unsettled++;
    if (wait.signal?.aborted) pending.fail(abortedError(wait.signal));
    else if (pending.bytes > MAX_COMMAND_BYTES_PER_REQUEST) {
      pending.fail(new SextonError("too_large", "The command is larger than the 8 MiB that a request may be"));
    } else {
      if (this.#recovering) this.#supersedeMoves(command, pending);
      this.#waiting.push(pending);
      this.#scheduleFlush();
    }
    return pending.result;
  }

  /** Without this, a long outage would end in a flood of every step that every player took during it. */
  #supersedeMoves(command: Command, pending: PendingCommand): void {
    if (!("playerId" in command)) return;
    if (pending.id === undefined) {
      this.#heldMoves.get(command.playerId)?.fail(SUPERSEDED);
      this.#heldMoves.set(command.playerId, pending);
    } else this.#heldMoves.delete(command.playerId);
  }

  #onSettled(): void {
    if (--this.#unsettled > 0) return;
    this.#busy.abort();
    this.#busy = new AbortController();
  }

  #scheduleFlush(): void {
    if (this.#waiting.length === 0) return;
    this.#flushTimer ??= setTimeout(() => this.#flush(), this.#batches.length > 0 ? GATHER_MS : 0);
  }

  #flush(): void {
    this.#flushTimer = undefined;
    while (!this.#recovering && this.#batches.length < MAX_OPEN_REQUESTS) {
      const commands = this.#takeBatch();
      if (commands.length === 0) return;
      const batchId = uuidv7();
      this.#batches.push({ batchId, commands, done: this.#post(batchId, commands) });
    }
  }

  #takeBatch(): PendingCommand[] {
    const commands: PendingCommand[] = [];
    let bytes = 0;
    let taken = 0;
    for (const command of this.#waiting) {
      if (!command.settled) {
        bytes += command.bytes + (commands.length > 0 ? ",".length : 0);
        if (commands.length === MAX_COMMANDS_PER_REQUEST || bytes > MAX_COMMAND_BYTES_PER_REQUEST) break;
        commands.push(command);
      }
      taken++;
    }
    this.#waiting.splice(0, taken);
    return commands;
  }

  async #post(batchId: string, commands: PendingCommand[]): Promise<void> {
    const follows = this.#batches.at(-1)?.batchId;
    for (const command of commands) command.inFlight = true;
    try {
      const { results } = await this.#transport.json<{ results?: Result[] }>(
        {
          path: "v1/commands",
          body: `{"commands":[${commands.map((command) => command.json).join(",")}]}`,
          headers: { "sexton-batch": batchId, ...(follows && { "sexton-follows": follows }) },
          signal: this.#busy.signal,
        },
        this.#options.requestTimeoutMs,
      );
      if (results?.length !== commands.length) {
        throw new SextonError("bad_answer", "The answer doesn't have a result for each command", { mayHaveRun: true });
      }
      for (const [index, result] of results.entries()) commands[index]?.answer(result);
      this.#onAnswered(batchId);
    } catch (error) {
      if (!(error instanceof SextonError)) throw error;
      this.#onFailed(commands, error);
    }
  }

  #onAnswered(batchId: string): void {
    if (this.#recovering) return;
    this.#batches = this.#batches.filter((batch) => batch.batchId !== batchId);
    this.#failures = 0;
    this.#trouble = undefined;
    this.#scheduleFlush();
  }

  #onFailed(commands: PendingCommand[], error: SextonError): void {
    const resend = this.#options.retry && error.transient;
    for (const command of commands) {
      command.missed(error);
      if (!resend || command.id === undefined) command.fail(error);
    }
    if (!this.#recovering) void this.#recover(resend ? error : undefined);
  }

  async #recover(trouble: SextonError | undefined): Promise<void> {
    this.#recovering = true;
    this.#trouble = trouble;
    await Promise.all(this.#batches.map((batch) => batch.done));
    this.#waiting = [...this.#batches.flatMap((batch) => batch.commands), ...this.#waiting];
    this.#batches = [];
    if (trouble) await this.#waitForWorker(trouble);
    this.#recovering = false;
    this.#heldMoves.clear();
    this.#flush();
  }

  /** Asks whether the worker is back without risking commands on it, since a move gets only one try. */
  async #waitForWorker(firstTrouble: SextonError): Promise<void> {
    let trouble: SextonError | undefined = firstTrouble;
    while (trouble && this.#unsettled > 0) {
      this.#trouble = trouble;
      this.#options.onRetry?.(trouble);
      this.#waiting = this.#waiting.filter((command) => !command.settled);
      const { signal } = this.#busy;
      await backOff(++this.#failures, trouble, signal);
      trouble = await this.#transport.json({ path: "readyz", signal }, this.#options.requestTimeoutMs).then(
        () => undefined,
        (error: SextonError) => (error.transient ? error : undefined),
      );
    }
  }
}
