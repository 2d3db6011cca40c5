// The scan baseline: every tick visits every ground item and every resource. It keeps no ledger and stores nothing.
interface Item {
  entityId: string;
  itemId: string;
  tileKey: string;
  despawnTick: number;
}

interface Resource {
  depletedAtTick: number | null;
  respawnTicks: number;
}

export class ScanningWorld {
  readonly items = new Map<string, Item>();
  readonly resources = new Map<string, Resource>();
  readonly #piles = new Map<string, Item[]>();
  #events: object[] = [];
  #tick = 0;
  #lastId = 0;

  spawn(itemId: string, position: { x: number; z: number }, lifeTicks: number): void {
    const tileKey = `${Math.floor(position.x)}_${Math.floor(position.z)}`;
    const item = { entityId: `item_${++this.#lastId}`, itemId, tileKey, despawnTick: this.#tick + 1 + lifeTicks };
    this.items.set(item.entityId, item);
    this.#piles.set(tileKey, [item, ...(this.#piles.get(tileKey) ?? [])]);
    this.#events.push({ type: "dropped", entityId: item.entityId, itemId, position });
  }

  tick(): object[] {
    const tick = ++this.#tick;
    for (const resource of this.resources.values()) {
      if (resource.depletedAtTick !== null && tick - resource.depletedAtTick >= resource.respawnTicks)
        resource.depletedAtTick = null;
    }
    for (const item of this.items.values()) if (tick >= item.despawnTick) this.#remove(item);
    return this.#events.splice(0);
  }

  #remove(item: Item): void {
    this.items.delete(item.entityId);
    const pile = this.#piles.get(item.tileKey)?.filter((other) => other !== item) ?? [];
    if (pile.length > 0) this.#piles.set(item.tileKey, pile);
    else this.#piles.delete(item.tileKey);
    this.#events.push({ type: "despawned", entityId: item.entityId, itemId: item.itemId });
  }
}
