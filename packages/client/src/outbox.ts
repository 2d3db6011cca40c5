import type { AnswerOf, Command, Result } from "@sexton/protocol";
import { ERROR_STATUSES, HEADERS, MAX_BODY_MIB } from "@sexton/protocol/plain";
import { v7 as uuidv7 } from "uuid";
import { backOff } from "./backoff.ts";
import type { Wait } from "./caller.ts";
import { abortedError, SextonError } from "./error.ts";
import { Line, MAX_COMMAND_BYTES_PER_REQUEST } from "./line.ts";
import { PendingCommand } from "./pending-command.ts";
import { TickEnd, TickEnds } from "./tick-ends.ts";
import type { Transport } from "./transport.ts";

const MAX_OPEN_REQUESTS = 16;
/** Enough for several rounds of open requests, and well within what a proxy allows a header. */
const MAX_REPLACED_REQUESTS = 64;
/** How long commands gather while an earlier request is open. Twelve such requests fit in a tick. */
const GATHER_MS = 50;
/** Cheap, open to either token, and under `/v1/`, which is all that a proxy need pass on. */
const PROBE = { route: "GET /v1/events", query: { limit: 1 } } as const;

export interface OutboxOptions {
  retry: boolean;
  requestTimeoutMs: number;
  onRetry?: (error: SextonError) => void;
}

type Answer = AnswerOf<"POST /v1/commands">;

interface Batch {
  batchId: string;
  commands: PendingCommand[];
  /** Set on the request that ends a tick. */
  end: TickEnd | undefined;
  open: boolean;
  controller: AbortController;
  /** Settles, never with an error, when the request is over. */
  done?: Promise<void>;
}

/**
 * Gets commands to the worker in the order in which they were sent, each at most once.
 *
 * A request stays open until its tick is durable, so waiting for it would cost later commands a whole tick. Instead
 * requests overlap, and each names the one that it follows, which the worker must have queued first. When one fails,
 * sending stops until all are over, and what is unanswered goes back to the head of the line.
 *
 * On the game's clock no request is answered before the one that ends the tick, so that one waits for nothing.
 */
export class Outbox {
  readonly #transport: Transport;
  readonly #options: OutboxOptions;
  readonly #line = new Line();
  readonly #tickEnds = new TickEnds(this.#line);
  /** The requests that are open or have failed, in order. */
  #batches: Batch[] = [];
  /** Requests that got no answer and may yet reach the worker, until it has been told to refuse them. */
  #replaced: string[] = [];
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
    this.#onWaiting();
    if (wait.signal?.aborted) pending.fail(abortedError(wait.signal));
    else if (pending.bytes > MAX_COMMAND_BYTES_PER_REQUEST) {
      pending.fail(
        new SextonError("too_large", `The command is larger than the ${MAX_BODY_MIB} MiB that a request may be`),
      );
    } else {
      this.#tickEnds.addCommand(pending);
      this.#scheduleFlush();
    }
    return pending.caller.result;
  }

  endTick(wait: Wait): Promise<number> {
    const onSettled = () => {
      this.#tickEnds.advance();
      this.#onSettled();
      this.#scheduleFlush();
    };
    const end = new TickEnd(wait, { ...this.#hooks, onSettled });
    this.#onWaiting();
    this.#tickEnds.addEnd(end);
    if (wait.signal?.aborted) end.fail(abortedError(wait.signal));
    else if (!this.#recovering) this.#flush();
    else if (end === this.#tickEnds.current) this.#stopWaitingForTick();
    return end.caller.result;
  }

  #onWaiting(): void {
    // Nobody has been waiting behind them, and by now they could be hours old.
    if (this.#unsettled++ === 0) this.#line.dropAbandoned();
  }

  #onSettled(): void {
    if (--this.#unsettled > 0) return;
    this.#busy.abort();
    this.#busy = new AbortController();
    this.#abortOpenRequests();
  }

  #abortOpenRequests(): void {
    for (const batch of this.#batches) if (batch.open) batch.controller.abort();
  }

  #scheduleFlush(): void {
    if (this.#unsettled === 0) return;
    this.#flushTimer ??= setTimeout(() => this.#flush(), this.#batches.length > 0 ? GATHER_MS : 0);
  }

  #flush(): void {
    clearTimeout(this.#flushTimer);
    this.#flushTimer = undefined;
    while (this.#mayPost()) {
      const commands = this.#line.take();
      const end = this.#line.first ? undefined : this.#tickEnds.current;
      const batch: Batch = { batchId: uuidv7(), commands, end, open: true, controller: new AbortController() };
      const follows = this.#batches.at(-1);
      this.#batches.push(batch);
      batch.done = this.#post(batch, follows);
    }
  }

  #mayPost(): boolean {
    if (this.#recovering || this.#unsettled === 0) return false;
    const end = this.#tickEnds.current;
    // If it has run and commands are still in the line, their answers are lost, and only another tick gives them.
    if (end) return this.#batches.at(-1)?.end !== end && (end.tick === undefined || this.#line.first !== undefined);
    if (this.#batches.length >= MAX_OPEN_REQUESTS) return false;
    const next = this.#line.first;
    // A part of a split request may be refused too, and all that followed it would be uploaded again each time.
    const isPart = (command?: PendingCommand) => Number.isFinite(command?.batchLimit);
    return next !== undefined && (isPart(next) || !isPart(this.#batches.at(-1)?.commands[0]));
  }

  async #post(batch: Batch, follows: Batch | undefined): Promise<void> {
    const { batchId, commands, end, controller } = batch;
    end?.leave();
    const replaces = this.#replaced.join(",");
    for (const command of commands) command.openRequests++;
    try {
      const answer = await this.#transport.json(
        {
          route: "POST /v1/commands",
          body: `{"commands":[${commands.map((command) => command.json).join(",")}]${end ? ',"endTick":true' : ""}}`,
          headers: {
            [HEADERS.batch]: batchId,
            ...(follows && { [HEADERS.follows]: follows.batchId }),
            ...(replaces && { [HEADERS.replaces]: replaces }),
          },
          signal: controller.signal,
        },
        this.#options.requestTimeoutMs,
      );
      if (answer.results?.length !== commands.length) {
        throw new SextonError("bad_answer", "The answer doesn't have a result for each command", { mayHaveRun: true });
      }
      if (batch.open) this.#onAnswered(batch, answer);
    } catch (error) {
      if (!(error instanceof SextonError)) throw error;
      // What became of the request ahead decides what to do, and its answer may be the later to arrive.
      if (error.code === "out_of_order") await follows?.done;
      if (batch.open) this.#onFailed(batch, error);
    }
  }

  #onAnswered(batch: Batch, { tick, results }: Answer): void {
    batch.open = false;
    this.#batches = this.#batches.filter((other) => other !== batch);
    for (const [index, result] of results.entries()) batch.commands[index]?.answer(result);
    this.#line.release(batch.commands);
    if (batch.end) batch.end.tick = tick;
    if (this.#recovering) return;
    this.#forgetTrouble();
    this.#finishTick();
    if (this.#line.first) this.#scheduleFlush();
  }

  /** A tick has ended once every command ahead of its end has its result too. */
  #finishTick(): void {
    const end = this.#tickEnds.current;
    if (end?.tick === undefined || this.#batches.length > 0 || this.#line.first) return;
    end.caller.resolve(end.tick);
    this.#flush();
  }

  #onFailed(batch: Batch, error: SextonError): void {
    close(batch, error.mayHaveRun);
    if (error.mayHaveRun) this.#replaced = [...this.#replaced, batch.batchId].slice(-MAX_REPLACED_REQUESTS);
    const place = this.#batches.indexOf(batch);
    if (error.status === ERROR_STATUSES.too_large) {
      this.#split(batch, error);
      this.#takeBack(place);
      this.#flush();
      return;
    }
    // The worker never queued it, so those that follow it would only wait to be refused.
    if (error.status !== undefined && error.status < 500 && !error.mayHaveRun) this.#takeBack(place + 1);

    const { retry } = this.#options;
    if (!error.transient && error.code !== "aborted") this.#failForGood(batch, error);
    else if (!retry) {
      for (const command of batch.commands) {
        if (command.isMove) command.giveUp(error);
        else command.fail(error);
      }
      batch.end?.fail(error);
    }
    if (!this.#recovering) void this.#recover(error);
  }

  /** Only the worker knows what work a command causes, so the size that fits is found by halving. */
  #split({ commands, end }: Batch, error: SextonError): void {
    if (commands.length === 0) end?.fail(error);
    for (const command of commands) {
      if (commands.length === 1) command.fail(error);
      else command.batchLimit = Math.ceil(commands.length / 2);
    }
  }

  /** Ends the requests from `place` on, of which none can have run, and returns their commands to the line. */
  #takeBack(place: number): void {
    const batches = this.#batches.splice(place);
    for (const batch of batches) close(batch, false);
    this.#line.putBack(batches.flatMap((batch) => batch.commands));
  }

  /** If that loses a move, nothing behind it may run without it. */
  #failForGood(batch: Batch, error: SextonError): void {
    const losesMove = batch.commands.some((command) => command.isMove);
    const lost = losesMove ? this.#batches.slice(this.#batches.indexOf(batch)) : [batch];
    for (const command of lost.flatMap(({ commands }) => commands)) command.fail(error);
    if (losesMove) this.#line.failAll(error);
    if (losesMove) this.#tickEnds.failAll(error);
    else batch.end?.fail(error);
  }

  async #recover(failure: SextonError): Promise<void> {
    const trouble = this.#options.retry && failure.transient ? failure : undefined;
    this.#recovering = true;
    this.#trouble = trouble;
    if (this.#tickEnds.current) this.#stopWaitingForTick();
    await Promise.all(this.#batches.map((batch) => batch.done));
    const end = this.#tickEnds.current;
    const tickMayHaveRun = end && (end.tick !== undefined || this.#batches.at(-1)?.end === end);
    const unanswered = tickMayHaveRun ? [...this.#batches] : [];
    this.#takeBack(0);
    if (trouble || unanswered.length > 0) await this.#waitForWorker(trouble, unanswered);
    if (this.#unsettled === 0) this.#line.dropAbandoned();
    this.#line.dropSupersededMoves();
    this.#recovering = false;
    this.#finishTick();
    this.#flush();
  }

  /**
   * The open requests may be waiting for the very end of the tick that waits for them to be over. A worker that has no
   * room for more is the exception: it runs them at once.
   */
  #stopWaitingForTick(): void {
    if (this.#trouble?.code !== "too_many_commands") this.#abortOpenRequests();
  }

  /** Asks whether the worker is back without sending commands, so that they stay known not to have run. */
  async #waitForWorker(firstTrouble: SextonError | undefined, unanswered: Batch[]): Promise<void> {
    let trouble = firstTrouble;
    while (this.#unsettled > 0) {
      const { signal } = this.#busy;
      if (trouble) {
        this.#trouble = trouble;
        this.#options.onRetry?.(trouble);
        this.#line.dropSupersededMoves();
        await backOff(++this.#failures, trouble, signal);
      }
      const asking =
        unanswered.length > 0
          ? this.#fetchAnswers(unanswered, signal)
          : this.#transport.json({ ...PROBE, signal }, this.#options.requestTimeoutMs);
      trouble = await asking.then(
        () => undefined,
        (error: SextonError) => (error.transient && this.#options.retry ? error : undefined),
      );
      if (!trouble) return;
    }
  }

  /**
   * Sending these again would end a second tick. The last comes first: if the worker doesn't know it, the tick has not
   * run, and the others have no answers yet.
   */
  async #fetchAnswers(unanswered: Batch[], signal: AbortSignal): Promise<void> {
    for (let batch = unanswered.at(-1); batch; batch = unanswered.at(-1)) {
      const { tick, results } = await this.#transport.json(
        { route: "POST /v1/batches/{batchId}/answer", params: { batchId: batch.batchId }, signal },
        this.#options.requestTimeoutMs,
      );
      unanswered.pop();
      for (const [index, result] of results.entries()) batch.commands[index]?.answerLate(result);
      this.#line.release(batch.commands);
      if (batch.end) batch.end.tick = tick;
    }
    this.#forgetTrouble();
  }

  #forgetTrouble(): void {
    this.#replaced = [];
    this.#failures = 0;
    this.#trouble = undefined;
  }
}

function close(batch: Batch, mayHaveRun: boolean): void {
  if (!batch.open) return;
  batch.open = false;
  batch.controller.abort();
  for (const command of batch.commands) command.missed(mayHaveRun);
}
