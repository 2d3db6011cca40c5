// Lists of parcels. Nothing here consults the manifests, so the stored ledger can be applied with it too.
import { MAX_STACK } from "../catalog/catalog.ts";
import { assert } from "../world/assert.ts";
import type { ItemStack, Parcel } from "../world/records.ts";

export function countUnits(items: readonly ItemStack[], itemId: string): number {
  let units = 0;
  for (const item of items) if (item.itemId === itemId) units += item.quantity;
  return units;
}

/** An unstacked unit counts as one stack. */
export function countStacks(parcels: readonly Parcel[]): number {
  return parcels.reduce(
    (sum, { quantity, stacked }) => sum + (stacked ? Math.ceil(quantity / MAX_STACK) : quantity),
    0,
  );
}

export function toItems(parcels: readonly ItemStack[]): ItemStack[] {
  return parcels.map(({ itemId, quantity }) => ({ itemId, quantity }));
}

/** One entry an item, in order of first appearance. */
export function totalItems(items: readonly ItemStack[]): ItemStack[] {
  const totals = new Map<string, number>();
  for (const { itemId, quantity } of items) totals.set(itemId, (totals.get(itemId) ?? 0) + quantity);
  return [...totals].map(([itemId, quantity]) => ({ itemId, quantity }));
}

export function copyParcels(parcels: readonly Parcel[]): Parcel[] {
  return parcels.map(({ itemId, quantity, stacked }) => ({ itemId, quantity, stacked }));
}

/** Removes units from the earliest entries of that item, and returns them as runs of stacked or unstacked units. */
export function take(parcels: Parcel[], itemId: string, quantity: number): Parcel[] {
  const taken: Parcel[] = [];
  let wanted = quantity;
  for (let index = 0; wanted > 0; index++) {
    const parcel = parcels[index];
    assert(parcel, "an account can't give more units than it holds");
    if (parcel.itemId !== itemId) continue;
    const units = Math.min(wanted, parcel.quantity);
    wanted -= units;
    parcel.quantity -= units;
    if (parcel.quantity === 0) parcels.splice(index--, 1);

    const run = taken.at(-1);
    if (run?.stacked === parcel.stacked) run.quantity += units;
    else taken.push({ itemId, quantity: units, stacked: parcel.stacked });
  }
  return taken;
}

/** Adds units to an inventory: stacked ones join that item's first slot, and the others take a slot each. */
export function putInSlots(inventory: Parcel[], { itemId, quantity, stacked }: Parcel): void {
  if (!stacked) {
    for (let unit = 0; unit < quantity; unit++) inventory.push({ itemId, quantity: 1, stacked });
    return;
  }
  const slot = inventory.find((parcel) => parcel.itemId === itemId);
  if (slot) {
    slot.quantity += quantity;
    slot.stacked = true;
  } else inventory.push({ itemId, quantity, stacked });
}

/** Adds units to a container without slots, where one entry stands for any number of like units. */
export function putInBulk(parcels: Parcel[], { itemId, quantity, stacked }: Parcel): void {
  const alike = parcels.find((parcel) => parcel.itemId === itemId && parcel.stacked === stacked);
  if (alike) alike.quantity += quantity;
  else parcels.push({ itemId, quantity, stacked });
}
