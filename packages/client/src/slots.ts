import type { ItemStack, PlayerView, SlotChange } from "@sexton/protocol";

export interface SlottedItem extends ItemStack {
  slot: number;
}

/** What a player holds, slot by slot. Each list is in the order of its slots, and leaves out the empty ones. */
export interface PlayerSlots {
  inventory: SlottedItem[];
  equipment: PlayerView["equipment"];
  /** Undefined until `Mirror.loadContainers` has fetched them. */
  containers: Record<string, SlottedItem[]> | undefined;
}

/** By slot. A null is a slot that an event has emptied. */
type Contents = Map<number, ItemStack | null>;

/** The numbered slots of one player, from a join or a snapshot on. */
export class KnownSlots {
  readonly #inventory: Contents;
  /** Until they are loaded, only the slots that events have named. */
  readonly #containers = new Map<string, Contents>();
  #containersLoaded = false;

  constructor({ inventory }: PlayerView) {
    this.#inventory = contentsOf(inventory);
  }

  apply({ container, slot, item }: SlotChange): void {
    if (typeof slot !== "number") return;
    if (container === "inventory") this.#inventory.set(slot, item);
    else this.#containers.set(container, (this.#containers.get(container) ?? new Map()).set(slot, item));
  }

  /**
   * What events have said wins. If the read is the older, that is plainly right; if it is the newer, the events that
   * make up the difference are still to come.
   */
  loadContainers(containers: PlayerView["containers"] = {}): void {
    for (const [name, entries] of Object.entries(containers)) {
      this.#containers.set(name, new Map([...contentsOf(entries), ...(this.#containers.get(name) ?? [])]));
    }
    this.#containersLoaded = true;
  }

  get inventory(): SlottedItem[] {
    return listOf(this.#inventory);
  }

  get containers(): PlayerSlots["containers"] {
    if (!this.#containersLoaded) return undefined;
    return Object.fromEntries([...this.#containers].map(([name, contents]) => [name, listOf(contents)]));
  }
}

function contentsOf(entries: PlayerView["inventory"]): Contents {
  return new Map(entries.map(({ slot, ...item }, index) => [slot ?? index, item]));
}

function listOf(contents: Contents): SlottedItem[] {
  return [...contents].flatMap(([slot, item]) => (item ? [{ ...item, slot }] : [])).sort((a, b) => a.slot - b.slot);
}
