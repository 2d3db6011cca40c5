// A player's places: the inventory, the equipment, the delivery and each container.

import type { ItemStack } from "@sexton/protocol";
import { EQUIPMENT_SLOTS } from "@sexton/protocol";
import { assert } from "../world/assert.ts";
import type { Holdings, Parcel, SlottedParcel } from "../world/records.ts";
import type { AccountKind, HoldingKind, LedgerEntry } from "./entry.ts";
import { containerKind, containerOf, isContainerKind, isHoldingKind, slotOf } from "./entry.ts";
import { entriesOf, entryAt } from "./list-index.ts";
import type { Placing, SlotWatcher } from "./lists.ts";
import { assignSlots, putInBulk, putInSlots, swapSlots, take } from "./lists.ts";
import { isAlike, toParcel } from "./parcels.ts";

export function emptyHoldings(): Holdings {
  return { inventory: [], equipment: {}, delivery: [] };
}

/** A record's own field. A container may be named `constructor`. */
export function own<T>(record: Record<string, T> | undefined, name: string): T | undefined {
  return record && Object.hasOwn(record, name) ? record[name] : undefined;
}

/** The accounts in which this player may hold anything: the delivery, the inventory, the equipment, then containers. */
export function kindsOf({ containers = {} }: Holdings): HoldingKind[] {
  return ["delivery", "inventory", ...EQUIPMENT_SLOTS, ...Object.keys(containers).sort().map(containerKind)];
}

/** The list itself where there is one. For a worn item or an empty container, a new list. */
function listOf(holdings: Holdings, kind: HoldingKind): SlottedParcel[] {
  if (kind === "inventory" || kind === "delivery") return holdings[kind];
  if (isContainerKind(kind)) return own(holdings.containers, containerOf(kind)) ?? [];
  const worn = holdings.equipment[kind];
  return worn ? [worn] : [];
}

export const parcelsIn: (holdings: Holdings, kind: HoldingKind) => readonly SlottedParcel[] = listOf;

/** What a slot holds. A worn item's only slot is 0. */
export function heldAt(holdings: Holdings, kind: HoldingKind, slot: number): SlottedParcel | undefined {
  const list = listOf(holdings, kind);
  return slotOf(kind) ? list[0] : entryAt(list, slot);
}

export function takeHolding(
  holdings: Holdings,
  kind: HoldingKind,
  item: ItemStack,
  slot?: number,
  watch?: SlotWatcher,
): Parcel[] {
  const list = listOf(holdings, kind);
  const worn = slotOf(kind);
  if (worn) watch?.(0, list[0]);
  const taken = take(list, item, slot, watch);
  if (list.length > 0) return taken;
  if (worn) delete holdings.equipment[worn];
  else if (isContainerKind(kind) && holdings.containers) {
    delete holdings.containers[containerOf(kind)];
    if (Object.keys(holdings.containers).length === 0) delete holdings.containers;
  }
  return taken;
}

export function putHolding(
  holdings: Holdings,
  kind: HoldingKind,
  parcel: Parcel,
  placing: Placing,
  watch?: SlotWatcher,
): void {
  if (kind === "inventory") putInSlots(holdings.inventory, parcel, placing, watch);
  else if (kind === "delivery") putInBulk(holdings.delivery, parcel);
  else if (isContainerKind(kind)) {
    const list = listOf(holdings, kind);
    holdings.containers ??= {};
    holdings.containers[containerOf(kind)] = list;
    putInSlots(list, parcel, { slot: placing.slot, stackAll: placing.stackAll, numbered: true }, watch);
  } else {
    const worn = holdings.equipment[kind];
    assert(!worn || (isAlike(worn, parcel) && parcel.stacked), "an equipment slot holds one stack");
    watch?.(0, worn);
    holdings.equipment[kind] = toParcel(parcel, parcel.quantity + (worn?.quantity ?? 0));
  }
}

/** Call when a transaction ends, so that its arrivals can take the slots that its departures gave up. */
export function settleHolding(holdings: Holdings, kind: HoldingKind, watch?: SlotWatcher): void {
  assignSlots(listOf(holdings, kind), watch);
}

type Alteration = Pick<LedgerEntry, "itemId" | "instanceId" | "data" | "fromSlot" | "toSlot">;

/** What an entry from an account to itself does: it swaps two slots, or replaces a unit's data. */
export function alterHolding(holdings: Holdings, kind: HoldingKind, change: Alteration, watch?: SlotWatcher): void {
  const list = listOf(holdings, kind);
  if (change.fromSlot !== undefined && change.toSlot !== undefined) {
    swapSlots(list, change.fromSlot, change.toSlot, watch);
    return;
  }
  const unit = entriesOf(list, change.itemId).find((entry) => isAlike(entry, change));
  assert(unit?.instanceId !== undefined, "only a unit with an id has data");
  if (kind !== "delivery") watch?.(unit.slot ?? 0, unit);
  unit.data = change.data;
}

type Movement = Alteration &
  Pick<LedgerEntry, "quantity" | "stacked" | "fromKind" | "fromId" | "toKind" | "toId" | "transaction">;

/** Containers are stored with their tick, so they never have to catch up with the ledger. */
const lags = (kind: AccountKind): kind is HoldingKind => isHoldingKind(kind) && !isContainerKind(kind);

/** Does to a player's inventory, equipment and delivery what a stored ledger entry did, but for giving out slots. */
export function applyToHoldings(holdings: Holdings, playerId: string, entry: Movement): void {
  const { fromKind, fromId, toKind, toId } = entry;
  if (fromId === playerId && lags(fromKind)) {
    if (fromKind === toKind && fromId === toId) {
      alterHolding(holdings, fromKind, entry);
      return;
    }
    takeHolding(holdings, fromKind, entry, entry.fromSlot);
  }
  if (toId === playerId && lags(toKind)) putHolding(holdings, toKind, entry, { slot: entry.toSlot });
}

/** Brings saved holdings up to date with the entries of the whole ticks since, oldest first, slots included. */
export function catchUpHoldings(holdings: Holdings, playerId: string, entries: Iterable<Movement>): void {
  // What was stored before there were slots has no transaction, and so is numbered in one go, in its list's order.
  let transaction: number | undefined;
  for (const entry of entries) {
    if (entry.transaction !== transaction) settleHolding(holdings, "inventory");
    transaction = entry.transaction;
    applyToHoldings(holdings, playerId, entry);
  }
  settleHolding(holdings, "inventory");
}
