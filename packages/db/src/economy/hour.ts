import { groupBy, isHoldingKind, type LedgerEntry } from "@sexton/sim";
import { flowOf } from "./flows.ts";
import { Rewards } from "./marks.ts";
import { type Part, type Reason, type Rows, UNITS_PARTS, unitsPartOf } from "./parts.ts";
import { Sums } from "./sums.ts";

/** A game may use a reason only once, as in `order 81723`. */
export const MOST_REASONS = 200;

export type PartReader = <Name extends Part>(part: Name) => Rows[Name][];

/** What some entries of one hour add to its stored summary. */
export class HourSums {
  readonly items = new Sums<Rows["items"]>(1);
  readonly players = new Sums<Rows["players"]>(1);
  readonly #flows = new Sums<Rows["flows"]>(3);
  readonly #units = new Sums<Rows["units 0"]>(4);
  readonly #rewards: Rewards;
  readonly #stored: PartReader;
  /** What the transaction in hand has been counted under. */
  #counted = { transaction: 0, keys: new Set<string>() };

  constructor(stored: PartReader) {
    this.#stored = stored;
    this.#rewards = new Rewards(stored("rewards"));
  }

  add(entry: LedgerEntry, value: number): void {
    const { itemId, quantity, reason, fromId, toId } = entry;
    const [fromPlayer, toPlayer] = [isHoldingKind(entry.fromKind), isHoldingKind(entry.toKind)];
    if (fromPlayer && toPlayer && fromId === toId) return;
    const flow = flowOf(entry);
    const created = flow?.direction === "created" ? value : 0;
    if (fromPlayer) this.players.add([fromId, -value, 0]);
    if (toPlayer) this.players.add([toId, value, created]);
    if (!flow) return;
    const { direction, account } = flow;
    const creations = direction === "created" ? this.#once(entry, `item ${itemId}`) : 0;
    this.#flows.add([direction, account, reason, value, this.#once(entry, `${direction} ${account} ${reason}`)]);
    this.#units.add([itemId, direction, account, reason, quantity]);
    this.items.add([itemId, created, value - created, creations]);
    if (account === "grant") this.#rewards.granted(entry, value);
  }

  /** The hour's parts, with these sums added to what was stored. */
  total() {
    const stored = this.#stored;
    const all = new Sums(3, [...stored("flows"), ...this.#flows.rows]).rows;
    const named = commonestReasons(all);
    const bounded = (reason: Reason) => (named.has(reason) ? reason : null);
    const flows = new Sums<Rows["flows"]>(3);
    for (const [direction, account, reason, value, transactions] of all)
      flows.add([direction, account, bounded(reason), value, transactions]);

    const added = groupBy(this.#units.rows, ([itemId]) => unitsPartOf(itemId));
    const units = UNITS_PARTS.map((part) => {
      const sums = new Sums<Rows["units 0"]>(4);
      for (const [itemId, direction, account, reason, quantity] of [...stored(part), ...(added.get(part) ?? [])])
        sums.add([itemId, direction, account, bounded(reason), quantity]);
      // An item's rows pack better side by side.
      return [part, sums.rows.sort(([a], [b]) => Number(a > b) - Number(a < b))] as const;
    });
    return {
      ...Object.fromEntries(units),
      flows: flows.rows,
      items: new Sums(1, [...stored("items"), ...this.items.rows]).rows,
      players: new Sums(1, [...stored("players"), ...this.players.rows]).rows,
      rewards: this.#rewards.rows,
    };
  }

  /** 1 the first time that a transaction has this key, and then 0. */
  #once({ id, transaction = id }: LedgerEntry, key: string): number {
    if (transaction !== this.#counted.transaction) this.#counted = { transaction, keys: new Set() };
    const { keys } = this.#counted;
    if (keys.has(key)) return 0;
    keys.add(key);
    return 1;
  }
}

function commonestReasons(flows: readonly Rows["flows"][]): Set<Reason> {
  const reasons = new Sums<[Reason, value: number, transactions: number]>(1);
  for (const [, , reason, value, transactions] of flows)
    if (reason !== null) reasons.add([reason, value, transactions]);
  const ranked = reasons.rows.sort((a, b) => b[2] - a[2] || b[1] - a[1]);
  return new Set(ranked.slice(0, MOST_REASONS).map(([reason]) => reason));
}
