// How much fits in an inventory or a container.

import type { ItemStack } from "@sexton/protocol";
import { MAX_STACK } from "@sexton/protocol";
import type { Origin } from "../ledger/accounts.ts";
import { inventoryOf, slotRules } from "../ledger/accounts.ts";
import type { HoldingKind } from "../ledger/entry.ts";
import { parcelsIn } from "../ledger/holdings.ts";
import { entriesOf } from "../ledger/list-index.ts";
import { earliestUnits, firstStackOf, putInSlots, take } from "../ledger/lists.ts";
import { arrivesStacked, move } from "../ledger/move.ts";
import { copyParcels, itemKey, toItem, toParcel, totalItems } from "../ledger/parcels.ts";
import type { Holdings, Parcel, Player, SlottedParcel } from "../world/records.ts";
import type { World } from "../world/world.ts";

type Units = Pick<Parcel, "itemId" | "stacked" | "data">;

export function sharesSlot(world: World, kind: HoldingKind, units: Units): boolean {
  return arrivesStacked(world, units) || (units.data === undefined && slotRules(world, kind).stackAll);
}

/** How many units like those of `parcel` the player can still take. */
export function roomFor(world: World, { holdings }: Player, parcel: Units, kind: HoldingKind = "inventory"): number {
  const list = parcelsIn(holdings, kind);
  const free = Math.max(0, slotRules(world, kind).slots - list.length);
  if (!sharesSlot(world, kind, parcel)) return free;
  const stack = firstStackOf(list, parcel.itemId);
  if (stack) return MAX_STACK - stack.quantity;
  return free > 0 ? MAX_STACK : 0;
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
    const key = itemKey(parcel);
    const quantity = leftBehind.has(key) ? 0 : Math.min(parcel.quantity, roomFor(world, player, parcel));
    if (quantity < parcel.quantity) leftBehind.add(key);
    if (quantity === 0) continue;
    const item = toItem(parcel, quantity);
    move(world, from, inventoryOf(player), item, reason);
    moved.push(item);
  }
  return totalItems(moved);
}

/** A place in which to try several moves, for commands whose room is judged on the outcome. It copies only what they touch. */
export class Draft {
  readonly #world: World;
  readonly #kind: HoldingKind;
  readonly #list: readonly SlottedParcel[];
  readonly #byItem = new Map<string, SlottedParcel[]>();
  /** A place that is over its limit, because the rules changed, may stay so but not grow. */
  readonly #limit: number;
  #used: number;
  #overflowed = false;

  constructor(world: World, holdings: Holdings, kind: HoldingKind = "inventory") {
    this.#world = world;
    this.#kind = kind;
    this.#list = parcelsIn(holdings, kind);
    this.#used = this.#list.length;
    this.#limit = Math.max(slotRules(world, kind).slots, this.#used);
  }

  /** Takes the earliest units of an item, or those in `slot`. Undefined, and nothing taken, if there are too few. */
  take(item: ItemStack, slot?: number): Parcel[] | undefined {
    return this.#change(item.itemId, (entries) =>
      earliestUnits(entries, item, slot)?.flatMap((units) => take(entries, units, slot)),
    );
  }

  put({ itemId, quantity, stacked = false, data }: ItemStack & { stacked?: boolean }): void {
    const world = this.#world;
    const shares = sharesSlot(world, this.#kind, { itemId, stacked, data });
    // Only what was there at first can leave, so a draft of twice the limit can never fit, and needn't be laid out.
    if (this.#used + (shares ? 0 : quantity) > 2 * this.#limit) this.#overflowed = true;
    else {
      const parcel = toParcel({ itemId, quantity, stacked: shares, instanceId: data && "draft", data });
      this.#change(itemId, (entries) => putInSlots(entries, parcel, slotRules(world, this.#kind)));
    }
  }

  get fits(): boolean {
    const withinStack = (entries: Parcel[]) => entries.every(({ quantity }) => quantity <= MAX_STACK);
    return !this.#overflowed && this.#used <= this.#limit && [...this.#byItem.values()].every(withinStack);
  }

  #change<T>(itemId: string, change: (entries: SlottedParcel[]) => T): T {
    const entries = this.#byItem.get(itemId) ?? entriesOf(this.#list, itemId).map((entry) => ({ ...entry }));
    this.#byItem.set(itemId, entries);
    this.#used -= entries.length;
    const result = change(entries);
    this.#used += entries.length;
    return result;
  }
}
