// What a trace finds, summed by place and by pair of places.
import type { ItemStack } from "@sexton/protocol";
import { type LedgerEntry, toItem, totalItems } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import type { Stop } from "./holders.ts";
import { leaves, type Place, placeKey, placeOf, reaches } from "./places.ts";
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
  /** `held`: they are there now. `gone`: the game took them. Otherwise they were last seen there. */
  state: "held" | "gone" | Stop;
  items: ItemStack[];
}

export class Findings {
  readonly #db: Db;
  readonly #flows = new Map<string, Flow>();
  readonly #ends = new Map<string, End>();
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
    if (quantity === 0) return;
    const key = `${state} ${placeKey(place)}`;
    const end = this.#ends.get(key) ?? { place, state, items: [] };
    this.#ends.set(key, end);
    end.items.push(toItem(item, quantity));
  }

  summed(): { flows: Flow[]; ends: End[] } {
    const sum = <Row extends { items: ItemStack[] }>(row: Row) => ({ ...row, items: totalItems(row.items) });
    return { flows: [...this.#flows.values()].map(sum), ends: [...this.#ends.values()].map(sum) };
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
