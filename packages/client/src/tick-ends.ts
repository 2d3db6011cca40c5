import { Caller, type CallerHooks, type Wait } from "./caller.ts";
import type { SextonError } from "./error.ts";
import type { Line } from "./line.ts";
import type { PendingCommand } from "./pending-command.ts";

/** One call of `endTick`. */
export class TickEnd {
  readonly caller: Caller<number>;
  /** The commands that were sent after it, for the next tick. */
  readonly behind: PendingCommand[] = [];
  /** The tick that it ended, once the worker has said. */
  tick: number | undefined;
  #mayHaveRun = false;

  constructor(wait: Wait, hooks: CallerHooks) {
    this.caller = new Caller(wait, hooks, (error) => this.fail(error));
  }

  /** Call when a request takes it. */
  leave(): void {
    this.tick = undefined;
    this.#mayHaveRun = true;
  }

  fail(error: SextonError): void {
    this.caller.reject(error, { mayHaveRun: this.#mayHaveRun });
  }
}

/**
 * Lets one tick's commands into the line at a time. So whatever the line and the open requests hold belongs to the tick
 * that is ending, and no resend can carry a command over into another.
 */
export class TickEnds {
  readonly #line: Line;
  readonly #ends: TickEnd[] = [];

  constructor(line: Line) {
    this.#line = line;
  }

  /** The one that comes after all that is in the line. */
  get current(): TickEnd | undefined {
    return this.#ends[0];
  }

  addEnd(end: TickEnd): void {
    this.#ends.push(end);
  }

  addCommand(command: PendingCommand): void {
    const last = this.#ends.at(-1);
    if (last) last.behind.push(command);
    else this.#line.add(command);
  }

  failAll(error: SextonError): void {
    for (const end of this.#ends.splice(0)) {
      for (const command of end.behind) command.fail(error);
      end.fail(error);
    }
  }

  /** Call when the caller of one has been answered, or has given up. */
  advance(): void {
    while (this.current?.caller.settled) {
      for (const command of this.#ends.shift()?.behind ?? []) this.#line.add(command);
    }
  }
}
