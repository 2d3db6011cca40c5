import { MAX_BODY_BYTES, MAX_COMMANDS_PER_REQUEST } from "@sexton/protocol/plain";
import { SextonError } from "./error.ts";
import type { PendingCommand } from "./pending-command.ts";

export const MAX_COMMAND_BYTES_PER_REQUEST = MAX_BODY_BYTES - '{"commands":[],"endTick":true}'.length;
const SUPERSEDED = new SextonError("superseded", "A later move replaced this one while the worker was away");

/**
 * The commands that wait for a request, in order.
 *
 * A move without an id runs each time that it is sent. That is harmless only while it is the last thing sent about its
 * player: run again after a respawn, it would undo the respawn. So it gets an id as soon as a command that concerns the
 * player follows it, and is never resent once the player's next move has taken its place.
 */
export class Line {
  #commands: PendingCommand[] = [];
  /** By player, the unfinished move without an id that is the last thing sent about them. */
  readonly #lastMoves = new Map<string | undefined, PendingCommand>();

  get first(): PendingCommand | undefined {
    return this.#commands.find((command) => !command.finished);
  }

  add(command: PendingCommand): void {
    const { id, movedPlayer, concerns } = command;
    if (id !== undefined) {
      for (const player of concerns === "everyone" ? this.#lastMoves.keys() : concerns) this.#keepLastMove(player);
    } else if (command.isMove) {
      const earlier = this.#lastMoves.get(movedPlayer);
      if (earlier) earlier.superseded = true;
      this.#lastMoves.set(movedPlayer, command);
    }
    this.#commands.push(command);
  }

  #keepLastMove(player: string | undefined): void {
    const move = this.#lastMoves.get(player);
    this.#lastMoves.delete(player);
    if (!move || move.finished) return;
    move.giveId();
    // It has left without the id, so it goes again with it.
    if (move.openRequests > 0) this.#commands.push(move);
  }

  /** As many as fit in a request. */
  take(): PendingCommand[] {
    const commands: PendingCommand[] = [];
    let limit = MAX_COMMANDS_PER_REQUEST;
    let bytes = 0;
    let taken = 0;
    for (const command of this.#commands) {
      if (!command.finished) {
        limit = Math.min(limit, command.batchLimit);
        bytes += command.bytes + ",".length;
        const full = commands.length >= limit || bytes - ",".length > MAX_COMMAND_BYTES_PER_REQUEST;
        if (full && commands.length > 0) break;
        commands.push(command);
      }
      taken++;
    }
    this.#commands.splice(0, taken);
    return commands;
  }

  putBack(commands: PendingCommand[]): void {
    this.#commands = [...new Set([...commands, ...this.#commands])];
  }

  /** Call when their request is over, so that nothing is kept for a player who has gone. */
  release(commands: PendingCommand[]): void {
    for (const command of commands) {
      const { finished, movedPlayer } = command;
      if (finished && this.#lastMoves.get(movedPlayer) === command) this.#lastMoves.delete(movedPlayer);
    }
  }

  failAll(error: SextonError): void {
    for (const command of this.#commands.splice(0)) command.fail(error);
  }

  /** Drops the commands whose callers gave up, except moves. */
  dropAbandoned(): void {
    this.#commands = this.#commands.filter((command) => !command.caller.settled || command.isMove);
  }

  /**
   * Also keeps a long outage from ending in a flood of every step that every player took during it. A move with an id
   * goes only once its caller, and those of the commands that depended on it, have given up.
   */
  dropSupersededMoves(): void {
    const nextMoves = new Map<string | undefined, PendingCommand>();
    for (const command of this.#commands.toReversed()) {
      const next = nextMoves.get(command.movedPlayer);
      // A move under its caller's id may be a repeat, which does nothing.
      const replaced = command.caller.settled && next && (command.hasCallersId || !next.hasCallersId);
      if (command.superseded || replaced) command.fail(SUPERSEDED);
      if (command.finished) continue;
      if (command.isMove) nextMoves.set(command.movedPlayer, command);
      else if (command.concerns === "everyone") nextMoves.clear();
      else for (const player of command.concerns) nextMoves.delete(player);
    }
    this.#commands = this.#commands.filter((command) => !command.finished);
  }
}
