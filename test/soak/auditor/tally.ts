// The auditor imports nothing from the product, not even a type, so that no mistake can be made on both sides.

export interface Units {
  itemId: string;
  quantity: number;
  instanceId?: string;
  data?: unknown;
}

const NO_HOLDINGS = new Set(["lock", "kept", "gravestone", "ground", "source", "sink"]);
/** Whether an account of this kind is a player's. */
export const isHolding = (kind: string) => !NO_HOLDINGS.has(kind);

/** Units with an id are counted apart from all others. */
export const unitKey = ({ itemId, instanceId }: { itemId: string; instanceId?: string | null }) =>
  instanceId ? `${itemId}#${instanceId}` : itemId;
/** What the game can know of a unit before it has an id. */
export const madeKey = ({ itemId, data }: { itemId: string; data?: unknown }) =>
  data ? `${itemId} ${JSON.stringify(data)}` : itemId;

export class Finding extends Error {
  override name = "Finding";
}

/** Counts by key. Zeros are dropped, so that two tallies are equal exactly when they list the same. */
export class Tally {
  readonly counts = new Map<string, number>();

  static of(...lists: (readonly Units[])[]): Tally {
    const tally = new Tally();
    for (const list of lists) tally.addAll("", list);
    return tally;
  }

  get(key: string): number {
    return this.counts.get(key) ?? 0;
  }

  /** Gives the new count. */
  add(key: string, quantity: number): number {
    const count = this.get(key) + quantity;
    if (count === 0) this.counts.delete(key);
    else this.counts.set(key, count);
    return count;
  }

  addAll(prefix: string, list: readonly Units[] = [], keyOf = ({ itemId }: Units) => itemId): void {
    for (const units of list) this.add(prefix + keyOf(units), units.quantity);
  }

  /** `explain` says what it means for the two to differ. */
  mustEqual(other: Tally, explain: (key: string, here: number, there: number) => string): void {
    for (const [key, count] of this.counts) {
      if (other.get(key) !== count) throw new Finding(explain(key, count, other.get(key)));
    }
    if (other.counts.size === this.counts.size) return;
    for (const [key, count] of other.counts) if (!this.counts.has(key)) throw new Finding(explain(key, 0, count));
  }
}
