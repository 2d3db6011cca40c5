import type { CommandOf, ItemData, ItemStack, PlayerView } from "@sexton/protocol";
import type { Rules } from "../catalog/rules.ts";
import { own } from "../ledger/holdings.ts";

export type Loadout = CommandOf<"staff.testDeath">["loadout"];
export type LoadoutEntry = Loadout[number];

export const LOADOUT_ENTRY_SYNTAX = "ITEM[:QUANTITY][:worn][:in=CONTAINER][:{DATA}]";

/**
 * Reads an entry as typed at a terminal or found in the lab's address. An id may hold colons, so whatever can't be read
 * as anything else is part of the id.
 */
export function parseLoadoutEntry(text: string): LoadoutEntry {
  const dataAt = text.indexOf(":{");
  const data = dataAt > 0 ? parseItemData(text.slice(dataAt + 1)) : undefined;
  const rest = data ? text.slice(0, dataAt) : text;
  const [, itemId = rest, quantity = "1", worn, container] =
    /^(.+?)(?::(\d[\d_]*|\d{1,3}(?:,\d{3})+))?(:worn)?(?::in=([^{]+))?$/s.exec(rest) ?? [];
  return {
    itemId,
    quantity: Number(quantity.replace(/[,_]/g, "")),
    ...(worn && { equipped: true }),
    ...(container && { container }),
    ...(data && { data }),
  };
}

/** Undefined unless the text is a JSON object. */
export function parseItemData(text: string): ItemData | undefined {
  try {
    return text.trimStart().startsWith("{") ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

export function formatLoadoutEntry({ itemId, quantity, equipped, container, data }: LoadoutEntry): string {
  const options = [equipped && "worn", container && `in=${container}`, data && JSON.stringify(data)];
  return [itemId, quantity, ...options.filter(Boolean)].join(":");
}

/** In the items' own order, which breaks ties in what is kept. So only neighbours are joined into one entry. */
export function loadoutEntries(items: readonly ItemStack[], place?: Partial<LoadoutEntry>): Loadout {
  const entries: Loadout = [];
  for (const { itemId, quantity, data } of items) {
    const last = entries.at(-1);
    if (last?.itemId === itemId && !last.data && !data) last.quantity += quantity;
    // A unit's id is its own for life, so the test player's unit has the data alone.
    else entries.push({ itemId, quantity, ...place, ...(data && { data }) });
  }
  return entries;
}

/** What a player wears and carries, and with `rules` what they have in the containers that a death drops. */
export function loadoutOf(
  { inventory, equipment, containers = {} }: Pick<PlayerView, "inventory" | "equipment" | "containers">,
  rules?: Pick<Rules, "containers">,
): Loadout {
  const dropped = Object.entries(containers).filter(([name]) => own(rules?.containers, name)?.onDeath === "drop");
  return [
    ...loadoutEntries(Object.values(equipment), { equipped: true }),
    ...loadoutEntries(inventory),
    ...dropped.flatMap(([container, items]) => loadoutEntries(items, { container })),
  ];
}
