// Taking from and adding to lists of parcels. Nothing here consults the manifests, so the stored ledger can be applied
// with it too.
import type { ItemStack } from "@sexton/protocol";
import { assert } from "../world/assert.ts";
import type { Parcel, SlottedParcel } from "../world/records.ts";
import { addEntry, entriesOf, entryAt, freeSlots, removeEntry, setSlot, unslottedIn } from "./list-index.ts";
import { isAlike, toItem, toParcel } from "./parcels.ts";

/** Told of a slot just before it is written to, with what it holds until then. */
export type SlotWatcher = (slot: number, before: Parcel | undefined) => void;

const unwatched: SlotWatcher = () => {};

/** An item's entries, or with `slot` only the one there. */
function candidates(list: readonly SlottedParcel[], itemId: string, slot: number | undefined): SlottedParcel[] {
  if (slot === undefined) return entriesOf(list, itemId);
  const entry = entryAt(list, slot);
  return entry?.itemId === itemId ? [entry] : [];
}

/** The earliest units of an item, with an id or without, as runs of like units. Undefined if there are too few. */
export function earliestUnits(
  list: readonly SlottedParcel[],
  { itemId, quantity }: ItemStack,
  slot?: number,
): ItemStack[] | undefined {
  const runs: ItemStack[] = [];
  let wanted = quantity;
  for (const entry of candidates(list, itemId, slot)) {
    if (wanted === 0) break;
    const units = Math.min(wanted, entry.quantity);
    wanted -= units;
    const run = runs.at(-1);
    if (run && isAlike(run, entry)) run.quantity += units;
    else runs.push(toItem(entry, units));
  }
  return wanted === 0 ? runs : undefined;
}

/** Removes the earliest units that are like `item`, and returns them as runs of stacked or unstacked units. */
export function take(list: SlottedParcel[], item: ItemStack, slot?: number, watch = unwatched): Parcel[] {
  const taken: Parcel[] = [];
  let wanted = item.quantity;
  for (const entry of candidates(list, item.itemId, slot)) {
    if (wanted === 0) break;
    if (!isAlike(entry, item)) continue;
    if (entry.slot !== undefined) watch(entry.slot, entry);
    const units = Math.min(wanted, entry.quantity);
    wanted -= units;
    entry.quantity -= units;
    if (entry.quantity === 0) removeEntry(list, entry);
    const run = taken.at(-1);
    if (run?.stacked === entry.stacked) run.quantity += units;
    else taken.push(toParcel(entry, units));
  }
  assert(wanted === 0, "an account can't give more units than it holds");
  return taken;
}

/** The entry that more units of an item would join: its first that has no id. */
export function firstStackOf(list: readonly SlottedParcel[], itemId: string): SlottedParcel | undefined {
  return entriesOf(list, itemId).find(({ instanceId }) => instanceId === undefined);
}

export interface Placing {
  /** Unstacked units share a slot too, and leave it one by one. */
  stackAll?: boolean;
  /** Gives each new entry its `arrival`. */
  numbered?: boolean;
  /** A free slot for the one new entry. Without it, new entries wait for `assignSlots`. */
  slot?: number;
}

/** Adds units to a list with slots: stacked ones join that item's first slot, and the others take a slot each. */
export function putInSlots(list: SlottedParcel[], parcel: Parcel, placing: Placing = {}, watch = unwatched): void {
  const { stackAll = false, numbered, slot } = placing;
  const joins = parcel.instanceId === undefined && (parcel.stacked || stackAll);
  const stacked = parcel.stacked && !stackAll;
  const stack = joins ? firstStackOf(list, parcel.itemId) : undefined;
  if (stack) {
    if (stack.slot !== undefined) watch(stack.slot, stack);
    stack.quantity += parcel.quantity;
    stack.stacked = stacked;
    return;
  }
  for (let left = joins ? 1 : parcel.quantity; left > 0; left--) {
    const entry: SlottedParcel = toParcel(parcel, joins ? parcel.quantity : 1);
    entry.stacked = stacked;
    if (numbered) entry.arrival = (list.at(-1)?.arrival ?? 0) + 1;
    if (slot !== undefined) {
      watch(slot, undefined);
      entry.slot = slot;
    }
    addEntry(list, entry);
  }
}

/** Gives each entry that has no slot the lowest that is free, earliest first. */
export function assignSlots(list: SlottedParcel[], watch = unwatched): void {
  const waiting = unslottedIn(list);
  if (waiting.length === 0) return;
  const free = freeSlots(list, waiting.length);
  waiting.forEach((entry, index) => {
    const slot = free[index] ?? 0;
    watch(slot, undefined);
    setSlot(list, entry, slot);
  });
}

export function swapSlots(list: SlottedParcel[], from: number, to: number, watch = unwatched): void {
  const [moved, displaced] = [entryAt(list, from), entryAt(list, to)];
  assert(moved, "only a slot that holds something can be moved");
  watch(from, moved);
  watch(to, displaced);
  setSlot(list, moved, to);
  if (displaced) setSlot(list, displaced, from);
}

/** Adds units to a list without slots, where one entry stands for any number of like units. */
export function putInBulk(list: Parcel[], parcel: Parcel): void {
  if (parcel.instanceId !== undefined) {
    for (let left = parcel.quantity; left > 0; left--) addEntry(list, toParcel(parcel, 1));
    return;
  }
  const alike = entriesOf(list, parcel.itemId).find(
    (entry) => isAlike(entry, parcel) && entry.stacked === parcel.stacked,
  );
  if (alike) alike.quantity += parcel.quantity;
  else addEntry(list, toParcel(parcel));
}
