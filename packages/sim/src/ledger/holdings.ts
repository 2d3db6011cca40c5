import { assert } from "../world/assert.ts";
import type { Holdings, Parcel } from "../world/records.ts";
import { type HoldingKind, isHoldingKind, type LedgerEntry } from "./entry.ts";
import { putInBulk, putInSlots, take } from "./parcels.ts";

export function emptyHoldings(): Holdings {
  return { inventory: [], equipment: {}, delivery: [] };
}

export function parcelsIn(holdings: Holdings, kind: HoldingKind): readonly Parcel[] {
  if (kind === "inventory" || kind === "delivery") return holdings[kind];
  const worn = holdings.equipment[kind];
  return worn ? [worn] : [];
}

export function takeHolding(holdings: Holdings, kind: HoldingKind, itemId: string, quantity: number): Parcel[] {
  if (kind === "inventory" || kind === "delivery") return take(holdings[kind], itemId, quantity);
  const slot = [...parcelsIn(holdings, kind)];
  const taken = take(slot, itemId, quantity);
  if (slot.length === 0) delete holdings.equipment[kind];
  return taken;
}

export function putHolding(holdings: Holdings, kind: HoldingKind, parcel: Parcel): void {
  if (kind === "inventory") putInSlots(holdings.inventory, parcel);
  else if (kind === "delivery") putInBulk(holdings.delivery, parcel);
  else {
    const { itemId, quantity, stacked } = parcel;
    const worn = holdings.equipment[kind];
    assert(!worn || (worn.itemId === itemId && stacked), "an equipment slot holds one stack");
    holdings.equipment[kind] = { itemId, quantity: quantity + (worn?.quantity ?? 0), stacked };
  }
}

type Movement = Pick<LedgerEntry, "itemId" | "quantity" | "stacked" | "fromKind" | "fromId" | "toKind" | "toId">;

/** Does to a player's holdings what a stored ledger entry did to them. */
export function applyToHoldings(holdings: Holdings, playerId: string, entry: Movement): void {
  if (entry.fromId === playerId && isHoldingKind(entry.fromKind))
    takeHolding(holdings, entry.fromKind, entry.itemId, entry.quantity);
  if (entry.toId === playerId && isHoldingKind(entry.toKind)) putHolding(holdings, entry.toKind, entry);
}
