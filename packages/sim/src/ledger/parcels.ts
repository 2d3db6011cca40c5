// Amounts of items, and sums over them. A unit with an id is like no other, and is never added to any.
import type { ItemStack } from "@sexton/protocol";
import { MAX_STACK } from "@sexton/protocol";
import type { Parcel } from "../world/records.ts";

/** Units on their way between two accounts, with the death that they belong to. */
export interface Shipment extends Parcel {
  deathId?: string;
}

type Identity = Pick<ItemStack, "itemId" | "instanceId">;

export const isAlike = (one: Identity, other: Identity) =>
  one.itemId === other.itemId && one.instanceId === other.instanceId;

/** Equal for units that are alike. */
export const itemKey = ({ itemId, instanceId }: Identity) =>
  instanceId === undefined ? itemId : `${itemId}\0${instanceId}`;

/** So many of those units, with none of the other fields of `item`. */
export function toItem(item: ItemStack, quantity = item.quantity): ItemStack {
  const { itemId, instanceId, data } = item;
  return instanceId === undefined ? { itemId, quantity } : { itemId, quantity, instanceId, data };
}

export function toParcel(parcel: Parcel, quantity = parcel.quantity): Parcel {
  const { itemId, stacked, instanceId, data } = parcel;
  return instanceId === undefined ? { itemId, quantity, stacked } : { itemId, quantity, stacked, instanceId, data };
}

export const toItems = (items: readonly ItemStack[]): ItemStack[] => items.map((item) => toItem(item));

export const copyParcels = (parcels: readonly Parcel[]): Parcel[] => parcels.map((parcel) => toParcel(parcel));

/** Those with an id and those without. */
export function countUnits(items: readonly ItemStack[], itemId: string): number {
  let units = 0;
  for (const item of items) if (item.itemId === itemId) units += item.quantity;
  return units;
}

export function countAlike(items: readonly ItemStack[], wanted: Identity): number {
  let units = 0;
  for (const item of items) if (isAlike(item, wanted)) units += item.quantity;
  return units;
}

/** An unstacked unit counts as one stack. */
export function countStacks(parcels: readonly Parcel[]): number {
  return parcels.reduce(
    (sum, { quantity, stacked }) => sum + (stacked ? Math.ceil(quantity / MAX_STACK) : quantity),
    0,
  );
}

/** Totals by `itemKey`, in order of first appearance. */
export function totalsByKey(items: readonly ItemStack[]): Map<string, ItemStack> {
  const totals = new Map<string, ItemStack>();
  for (const item of items) {
    const total = totals.get(itemKey(item));
    if (total) total.quantity += item.quantity;
    else totals.set(itemKey(item), toItem(item));
  }
  return totals;
}

/** One entry an item, and one for each unit with an id, in order of first appearance. */
export function totalItems(items: readonly ItemStack[]): ItemStack[] {
  return [...totalsByKey(items).values()];
}
