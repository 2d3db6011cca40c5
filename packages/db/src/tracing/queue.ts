import type { LedgerEntry } from "@sexton/sim";

/** Some of an entry's units, by their order in it: from `start` up to but not including `end`. */
export interface Run {
  start: number;
  end: number;
}

export const unitsIn = (runs: readonly Run[]): number => runs.reduce((sum, { start, end }) => sum + end - start, 0);

/** In order, with neighbours joined, so that units which travel together stay one run. */
export function joinRuns(runs: readonly Run[]): Run[] {
  const joined: Run[] = [];
  for (const run of runs.toSorted((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    if (last?.end === run.start) last.end = run.end;
    else joined.push({ ...run });
  }
  return joined;
}

/** One holder's units of one item, first in, first out: the nth unit to arrive is the nth to leave. */
export class Queue {
  /** By entry, how many units arrived before its own. */
  readonly #arrivals = new Map<number, number>();
  readonly #departures: (Run & { entry: LedgerEntry })[] = [];

  /** Both lists are oldest first, and follow the moment at which the holder had `heldBefore`. */
  constructor(heldBefore: number, arrivals: readonly LedgerEntry[], departures: readonly LedgerEntry[]) {
    let arrived = heldBefore;
    for (const { id, quantity } of arrivals) {
      this.#arrivals.set(id, arrived);
      arrived += quantity;
    }
    let left = 0;
    for (const entry of departures) {
      this.#departures.push({ entry, start: left, end: left + entry.quantity });
      left += entry.quantity;
    }
  }

  /** The entries in which some of an arrival's units left. The rest are still held. */
  *departuresOf(arrival: LedgerEntry, run: Run): Generator<{ entry: LedgerEntry; run: Run }> {
    const ahead = this.#arrivals.get(arrival.id);
    if (ahead === undefined) throw new Error(`Ledger entry ${arrival.id} is missing from its receiver's history`);
    const [first, last] = [ahead + run.start, ahead + run.end];
    for (let index = this.#firstEndingAfter(first); ; index++) {
      const departure = this.#departures[index];
      if (!departure || departure.start >= last) return;
      const { entry, start, end } = departure;
      yield { entry, run: { start: Math.max(first, start) - start, end: Math.min(last, end) - start } };
    }
  }

  #firstEndingAfter(position: number): number {
    let [low, high] = [0, this.#departures.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#departures[middle]?.end ?? 0) > position) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}
