import type { CommandOf } from "../commands/schemas.ts";
import { totalItems } from "../ledger/parcels.ts";
import type { PlayerView } from "../world/views.ts";

export type Loadout = CommandOf<"staff.testDeath">["loadout"];
export type LoadoutEntry = Loadout[number];

/** Reads `ITEM[:QUANTITY][:worn]`, as typed at a terminal or found in the lab's address. An id may hold colons. */
export function parseLoadoutEntry(text: string): LoadoutEntry {
  const [, itemId = text, quantity = "1", worn] = /^(.+?)(?::(\d[\d,_]*))?(:worn)?$/s.exec(text) ?? [];
  return { itemId, quantity: Number(quantity.replace(/[,_]/g, "")), ...(worn && { equipped: true }) };
}

export function formatLoadoutEntry({ itemId, quantity, equipped }: LoadoutEntry): string {
  return `${itemId}:${quantity}${equipped ? ":worn" : ""}`;
}

/** What a player wears and carries. */
export function loadoutOf({ inventory, equipment }: Pick<PlayerView, "inventory" | "equipment">): Loadout {
  const worn = Object.values(equipment).map(({ itemId, quantity }) => ({ itemId, quantity, equipped: true }));
  return [...worn, ...totalItems(inventory)];
}
