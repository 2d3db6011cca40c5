import { MAX_WORK } from "@sexton/protocol";
import { STAFF_WAIT_MS } from "./clock.ts";
import type { Numbered, TickRequest } from "./protocol.ts";

export type Waiter = Numbered<TickRequest>;

interface Entry {
  request: Waiter;
  arrivedAt: number;
  endsTick: boolean;
}

const isStaff = ({ request }: Entry) => request.kind !== "commands" || request.caller === "staff";

/** The requests that wait for a tick, in order of arrival, and which of them a tick takes. The main thread bounds it. */
export class Waiting {
  readonly #maxCommandsPerTick: number;
  #entries: Entry[] = [];

  constructor(maxCommandsPerTick: number) {
    this.#maxCommandsPerTick = maxCommandsPerTick;
  }

  add(request: Waiter, now: number): void {
    this.#entries.push({ request, arrivedAt: now, endsTick: request.kind === "commands" && request.endTick });
  }

  /** On the manual clock. */
  takeFirst(): Waiter | undefined {
    return this.#entries.shift()?.request;
  }

  /** On the real clock. */
  takeWhatFits(): Waiter[] {
    return this.#take(thatFit(this.#entries, this.#maxCommandsPerTick));
  }

  /** On the game's clock: the requests of a tick that is due, or none. */
  takeDue(now: number): Waiter[] {
    const end = this.#entries.findIndex(({ endsTick }) => endsTick);
    if (end >= 0) {
      // The game says how many commands its tick has. Only work, which is memory, makes two ticks of one.
      const earlier = thatFit(this.#entries.slice(0, end), Number.POSITIVE_INFINITY);
      return this.#take(earlier.length < end ? earlier : this.#entries.slice(0, end + 1));
    }
    return now < this.staffDueAt ? [] : this.#take(thatFit(this.#entries.filter(isStaff), this.#maxCommandsPerTick));
  }

  /** When staff get a tick of their own, unless the game ends one first. */
  get staffDueAt(): number {
    return (this.#entries.find(isStaff)?.arrivedAt ?? Number.POSITIVE_INFINITY) + STAFF_WAIT_MS;
  }

  /** Has all that waits run as if its last request ended the tick, unless one does. */
  endTickEarly(): void {
    const last = this.#entries.at(-1);
    if (last && !this.#entries.some(({ endsTick }) => endsTick)) last.endsTick = true;
  }

  #take(entries: Entry[]): Waiter[] {
    const taken = new Set(entries);
    this.#entries = this.#entries.filter((entry) => !taken.has(entry));
    return entries.map(({ request }) => request);
  }
}

/** Whole requests up to a tick's limits, and the first in any case. */
function thatFit(entries: Entry[], maxCommands: number): Entry[] {
  let [commands, work] = [0, 0];
  for (const [index, { request }] of entries.entries()) {
    if (request.kind !== "commands") continue;
    commands += request.inputs.length;
    work += request.work;
    if (index > 0 && (commands > maxCommands || work > MAX_WORK)) return entries.slice(0, index);
  }
  return entries;
}
