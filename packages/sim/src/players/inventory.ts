// How much fits in an inventory.
import { MAX_STACK } from "../catalog/catalog.ts";
import { inventoryOf, type Origin } from "../ledger/accounts.ts";
import { arrivesStacked, move } from "../ledger/move.ts";
import { copyParcels, putInSlots, take, totalItems } from "../ledger/parcels.ts";
import type { ItemStack, Parcel, Player } from "../world/records.ts";
import type { World } from "../world/world.ts";

/** How many units like those of `parcel` the player can still take. */
export function roomFor(
  world: World,
  { holdings: { inventory } }: Player,
  parcel: Pick<Parcel, "itemId" | "stacked">,
): number {
  const freeSlots = Math.max(0, world.catalog.rules.inventorySlots - inventory.length);
  if (!arrivesStacked(world, parcel)) return freeSlots;
  const slot = inventory.find(({ itemId }) => itemId === parcel.itemId);
  if (slot) return MAX_STACK - slot.quantity;
  return freeSlots > 0 ? MAX_STACK : 0;
}

/** Moves all that fits of `parcels`, which `from` holds, into the inventory, passing over what doesn't. */
export function moveWhatFits(
  world: World,
  from: Origin,
  parcels: readonly Parcel[],
  player: Player,
  reason: string,
): ItemStack[] {
  const moved: ItemStack[] = [];
  // An account gives an item's earliest units first, so once some are left behind, the later ones are too.
  const leftBehind = new Set<string>();
  for (const parcel of copyParcels(parcels)) {
    const { itemId } = parcel;
    const quantity = leftBehind.has(itemId) ? 0 : Math.min(parcel.quantity, roomFor(world, player, parcel));
    if (quantity < parcel.quantity) leftBehind.add(itemId);
    if (quantity === 0) continue;
    move(world, from, inventoryOf(player), { itemId, quantity }, reason);
    moved.push({ itemId, quantity });
  }
  return totalItems(moved);
}

/** A copy of an inventory on which to try several moves, for commands whose room is judged on the outcome. */
export class DraftInventory {
  readonly #world: World;
  readonly #slots: Parcel[];
  /** An inventory that is over the limit, because the rules changed, may stay so but not grow. */
  readonly #limit: number;
  #overflowed = false;

  constructor(world: World, inventory: readonly Parcel[]) {
    this.#world = world;
    this.#slots = copyParcels(inventory);
    this.#limit = Math.max(world.catalog.rules.inventorySlots, inventory.length);
  }

  take({ itemId, quantity }: ItemStack): Parcel[] {
    return take(this.#slots, itemId, quantity);
  }

  put({ itemId, quantity, stacked = false }: ItemStack & { stacked?: boolean }): void {
    const parcel = { itemId, quantity, stacked: arrivesStacked(this.#world, { itemId, stacked }) };
    // Stops billions of unstackable units from being laid out one by one.
    if (!parcel.stacked && quantity > this.#limit) this.#overflowed = true;
    else putInSlots(this.#slots, parcel);
  }

  get fits(): boolean {
    return (
      !this.#overflowed &&
      this.#slots.length <= this.#limit &&
      this.#slots.every(({ quantity }) => quantity <= MAX_STACK)
    );
  }
}
