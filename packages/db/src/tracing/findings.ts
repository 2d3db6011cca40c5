// What a trace finds, summed by place and by pair of places.
import type { ItemStack } from "@sexton/protocol";
import { type LedgerEntry, toItem, totalItems } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import { type CrossingRun, readCrossingRuns } from "./crossings.ts";
import type { Stop } from "./holders.ts";
import { leaves, type Place, placeKey, placeOf, reaches } from "./places.ts";
import { type Run, unitsIn } from "./queue.ts";
import { readTransaction, transactionIdOf } from "./transactions.ts";

export interface Flow {
  from: Place;
  to: Place;
  /** Units that passed this way twice count twice. */
  items: ItemStack[];
  /** All that the receiver gave the giver in those transactions. Null where the ledger can't say, or it was no deal. */
  inReturn: ItemStack[] | null;
  /** Oldest first. */
  transactions: number[];
  /** Of the first. */
  timeMs: number;
}

export interface End {
  place: Place;
  /** `held`: there now. `gone`: the game took them. `crossed`: they left the world. Otherwise last seen there. */
  state: "held" | "gone" | "crossed" | Stop;
  items: ItemStack[];
  /** Which of the crossing's units they were, for the trace to go on from at its other end. */
  runs?: CrossingRun[];
}

export class Findings {
  readonly #db: Db;
  readonly #flows = new Map<string, Flow>();
  readonly #ends = new Map<string, End>();
  /** By entry, of the crossings that have been met. */
  readonly #crossingRuns = new Map<number, CrossingRun>();
  #last: { id: number; entries: LedgerEntry[] } | undefined;

  constructor(db: Db) {
    this.#db = db;
  }

  /** Call in the order of the entries. */
  moved(entry: LedgerEntry, quantity: number): void {
    const [from, to] = [placeOf(entry, "from"), placeOf(entry, "to")];
    if (placeKey(from) === placeKey(to)) return;
    const key = JSON.stringify([placeKey(from), placeKey(to)]);
    const flow = this.#flows.get(key) ?? {
      from,
      to,
      items: [],
      inReturn: null,
      transactions: [],
      timeMs: entry.timeMs,
    };
    this.#flows.set(key, flow);
    flow.items.push(toItem(entry, quantity));
    if (flow.transactions.at(-1) === transactionIdOf(entry)) return;
    flow.transactions.push(transactionIdOf(entry));
    const given = this.#givenBack(entry, flow);
    if (given) flow.inReturn = totalItems([...(flow.inReturn ?? []), ...given]);
  }

  ended(place: Place, state: End["state"], item: ItemStack, quantity: number): void {
    if (quantity > 0) this.#endAt(place, state).items.push(toItem(item, quantity));
  }

  /** These runs of an entry's units left the world. */
  crossed(entry: LedgerEntry, runs: readonly Run[]): void {
    if (!this.#crossingRuns.has(entry.id))
      for (const run of readCrossingRuns(this.#db, transactionIdOf(entry))) this.#crossingRuns.set(run.entry.id, run);
    const whole = this.#crossingRuns.get(entry.id);
    if (!whole) throw new Error(`Ledger entry ${entry.id} is missing from its transaction`);
    const end = this.#endAt(placeOf(entry, "to"), "crossed");
    end.items.push(toItem(entry, unitsIn(runs)));
    end.runs ??= [];
    for (const run of runs)
      end.runs.push({ key: whole.key, start: whole.start + run.start, end: whole.start + run.end });
  }

  summed(): { flows: Flow[]; ends: End[] } {
    const sum = <Row extends { items: ItemStack[] }>(row: Row) => ({ ...row, items: totalItems(row.items) });
    return { flows: [...this.#flows.values()].map(sum), ends: [...this.#ends.values()].map(sum) };
  }

  #endAt(place: Place, state: End["state"]): End {
    const key = `${state} ${placeKey(place)}`;
    const end = this.#ends.get(key) ?? { place, state, items: [] };
    this.#ends.set(key, end);
    return end;
  }

  #givenBack({ transaction: id, reason }: LedgerEntry, { from, to }: Flow): LedgerEntry[] | undefined {
    const toGame = to.kind === "sink" && to.id === "exchange";
    const byStaff = reason === "confiscation" || reason === "restore";
    if (id === undefined || from.kind !== "player" || byStaff || !(toGame || to.kind === "player")) return undefined;
    if (this.#last?.id !== id) this.#last = { id, entries: readTransaction(this.#db, id) };
    return this.#last.entries.filter(
      (other) => reaches(other, from.id) && (toGame ? other.fromKind === "source" : leaves(other, to.id)),
    );
  }
}
