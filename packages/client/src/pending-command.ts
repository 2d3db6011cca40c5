import type { Command, Result } from "@sexton/protocol";
import { v7 as uuidv7 } from "uuid";
import { Caller, type CallerHooks, type Wait } from "./caller.ts";
import type { SextonError } from "./error.ts";
import { movedPlayerOf, type Players, playersConcernedBy } from "./moves.ts";

/** One command, from `send` until it needs no more sending, which can be after its caller has stopped waiting. */
export class PendingCommand {
  id: string | undefined;
  /** Made at once, so that a caller who goes on to change the object can't change what is sent or resent. */
  json: string;
  bytes: number;
  readonly movedPlayer: string | undefined;
  readonly concerns: Players;
  readonly hasCallersId: boolean;
  /** Whether it will never be sent again. */
  finished = false;
  /** Whether the same player's next move was sent with nothing between that concerns them. */
  superseded = false;
  /** The most commands that a request with this one may hold, once one has been too large. */
  batchLimit = Infinity;
  /** How many open requests hold it. */
  openRequests = 0;
  #mayHaveRun = false;
  readonly caller: Caller<Result>;

  constructor(command: Command, wait: Wait, hooks: CallerHooks) {
    // A move is replaced by the next one within a tick, and ids for them would be most of what the worker stores.
    this.id = command.id ?? (command.type === "player.move" ? undefined : uuidv7());
    this.json = JSON.stringify({ ...command, id: this.id });
    this.bytes = Buffer.byteLength(this.json);
    this.movedPlayer = movedPlayerOf(command);
    this.concerns = playersConcernedBy(command);
    this.hasCallersId = this.id !== undefined && this.id === command.id;
    const trouble = () => (this.openRequests === 0 ? hooks.trouble() : undefined);
    this.caller = new Caller(wait, { ...hooks, trouble }, (error) => this.giveUp(error));
    // Games don't await moves, and one that is superseded must not end the process as an unhandled rejection.
    if (this.id === undefined) this.caller.result.catch(() => {});
  }

  get isMove(): boolean {
    return this.movedPlayer !== undefined;
  }

  giveId(): void {
    this.id = uuidv7();
    this.json = JSON.stringify({ ...JSON.parse(this.json), id: this.id });
    this.bytes = Buffer.byteLength(this.json);
  }

  answer(result: Result): void {
    this.#mayHaveRun = true;
    // A move that left again under an id gets the result of that request, which is the one that stands.
    if (--this.openRequests > 0) return;
    this.finished = true;
    this.caller.resolve(result);
  }

  /** Its request had been given up, but the worker still had the answer. */
  answerLate(result: Result): void {
    this.finished = true;
    this.caller.resolve(result);
  }

  /** Its request ended without an answer. */
  missed(mayHaveRun: boolean): void {
    this.openRequests--;
    this.#mayHaveRun ||= mayHaveRun;
  }

  /**
   * Ends the caller's wait. A move keeps its place, since later commands take it for granted. So does a command that
   * may have run, which could otherwise still arrive after those behind it.
   */
  giveUp(error: SextonError): void {
    if (this.isMove || this.openRequests > 0 || this.#mayHaveRun) this.#rejectWith(error, true);
    else this.fail(error);
  }

  fail(error: SextonError): void {
    this.finished = true;
    this.#rejectWith(error, this.openRequests > 0 || this.#mayHaveRun);
  }

  #rejectWith(error: SextonError, mayHaveRun: boolean): void {
    this.caller.reject(error, { mayHaveRun, commandId: this.id });
  }
}
