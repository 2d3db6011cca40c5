// The auditor imports nothing from the product, not even a type, so that no mistake can be made on both sides.

export interface Units {
  itemId: string;
  quantity: number;
}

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

  addAll(prefix: string, list: readonly Units[] = []): void {
    for (const { itemId, quantity } of list) this.add(prefix + itemId, quantity);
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
