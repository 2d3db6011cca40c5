// What the manifests allow, and from which tick.

export interface Manifests {
  rules: {
    inventorySlots: number;
    bindUntradeables: boolean;
    containers: Record<string, { slots: number; stackAll: boolean; onDeath: string }>;
  };
  items: { id: string; tradeable: boolean; onDeath?: string }[];
}

/** The manifests of one stretch of ticks, with places named as the ledger names them. */
export interface Terms {
  bound: Set<string>;
  onDeath: Map<string, string | undefined>;
  dropOnDeath: Set<string>;
}

export class ManifestHistory {
  /** A place that shrinks keeps what it holds, so only the most that it ever had bounds its slots. */
  readonly mostSlots = new Map<string, number>();
  /** Such a container may hold a heap of unstackable units, which no death takes. */
  readonly everStackedAll = new Set<string>();
  readonly #versions: (Terms & { fromTick: number })[] = [];

  note(fromTick: number, { rules, items }: Manifests): void {
    const dropOnDeath = new Set<string>();
    const grow = (kind: string, slots: number) =>
      this.mostSlots.set(kind, Math.max(slots, this.mostSlots.get(kind) ?? 0));
    grow("inventory", rules.inventorySlots);
    for (const [name, { slots, stackAll, onDeath }] of Object.entries(rules.containers)) {
      const kind = `container:${name}`;
      grow(kind, slots);
      if (stackAll) this.everStackedAll.add(kind);
      if (onDeath === "drop") dropOnDeath.add(kind);
    }
    const bound = new Set(items.filter(({ tradeable }) => rules.bindUntradeables && !tradeable).map(({ id }) => id));
    this.#versions.push({
      fromTick,
      bound,
      dropOnDeath,
      onDeath: new Map(items.map(({ id, onDeath }) => [id, onDeath])),
    });
  }

  at(tick: number): Terms {
    const terms = this.#versions.findLast(({ fromTick }) => fromTick <= tick);
    if (!terms) throw new Error(`The auditor was told of no manifests for tick ${tick}`);
    return terms;
  }
}
