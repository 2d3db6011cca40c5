// What the queries found, with today's names from the manifests.
import type { PlayerReport, RecordHit } from "@sexton/db/support";
import { EQUIPMENT_SLOTS, foldName, type ItemStack } from "@sexton/protocol";
import { type CatalogIndex, type Holdings, own, type SlottedParcel, totalValue } from "@sexton/sim";
import { type NamedItem, nameItem, nameItems } from "../items.ts";

export function withNamedItems<Row extends { items: ItemStack[] }>(catalog: CatalogIndex, { items, ...row }: Row) {
  return { ...row, items: nameItems(catalog, items) };
}

/** Holdings stored before there were slots are numbered in their list's order. */
export function viewSlots(catalog: CatalogIndex, list: readonly SlottedParcel[]) {
  return list.map((entry, index) => ({ ...nameItem(catalog, entry), slot: entry.slot ?? index }));
}

/** Every word of `search` must be somewhere in an item's name, its id, or its own id or data. */
export function matching(search: string): (item: NamedItem) => boolean {
  const words = foldName(search).split(/\s+/);
  return ({ name, itemId, instanceId = "", data }) => {
    const text = foldName([name, itemId, instanceId, JSON.stringify(data)].join(" "));
    return words.every((word) => text.includes(word));
  };
}

/** Those that the rules declare, and then any that has left them but still holds something. */
function summariseContainers(catalog: CatalogIndex, { containers }: Holdings) {
  return Object.keys({ ...catalog.rules.containers, ...containers }).map((name) => {
    const items = viewSlots(catalog, own(containers, name) ?? []);
    return {
      name,
      rules: own(catalog.rules.containers, name) ?? null,
      slotsUsed: items.length,
      value: totalValue(items),
    };
  });
}

export function viewPlayer(catalog: CatalogIndex, { holdings, ...player }: PlayerReport) {
  return {
    ...player,
    slots: catalog.rules.inventorySlots,
    inventory: viewSlots(catalog, holdings.inventory),
    containers: summariseContainers(catalog, holdings),
    equipment: EQUIPMENT_SLOTS.flatMap((slot) => {
      const worn = holdings.equipment[slot];
      return worn ? [{ slot, ...nameItem(catalog, worn) }] : [];
    }),
    delivery: nameItems(catalog, holdings.delivery),
  };
}

/** `name` is that of a stack's item or a node's resource. */
export function viewHit({ items, resources }: CatalogIndex, hit: RecordHit): RecordHit & { name?: string } {
  if (hit.kind === "stack" || hit.kind === "unit") return { ...hit, name: items.get(hit.itemId)?.name ?? hit.itemId };
  if (hit.kind === "node") return { ...hit, name: resources.get(hit.resourceId)?.name ?? hit.resourceId };
  return hit;
}
