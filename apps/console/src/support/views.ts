// What the queries found, with today's names from the manifests.
import type { PlayerReport, RecordHit } from "@sexton/db/support";
import { type CatalogIndex, EQUIPMENT_SLOTS, type ItemStack } from "@sexton/sim";
import { nameItem, nameItems } from "../server/world";

export function withNamedItems<Row extends { items: ItemStack[] }>(catalog: CatalogIndex, { items, ...row }: Row) {
  return { ...row, items: nameItems(catalog, items) };
}

export function viewPlayer(catalog: CatalogIndex, { holdings, ...player }: PlayerReport) {
  return {
    ...player,
    slotsUsed: holdings.inventory.length,
    slots: catalog.rules.inventorySlots,
    inventory: nameItems(catalog, holdings.inventory),
    equipment: EQUIPMENT_SLOTS.flatMap((slot) => {
      const worn = holdings.equipment[slot];
      return worn ? [{ slot, ...nameItem(catalog, worn) }] : [];
    }),
    delivery: nameItems(catalog, holdings.delivery),
  };
}

/** `name` is that of a stack's item or a node's resource. */
export function viewHit({ items, resources }: CatalogIndex, hit: RecordHit): RecordHit & { name?: string } {
  if (hit.kind === "stack") return { ...hit, name: items.get(hit.itemId)?.name ?? hit.itemId };
  if (hit.kind === "node") return { ...hit, name: resources.get(hit.resourceId)?.name ?? hit.resourceId };
  return hit;
}
