import type { ItemStack } from "@sexton/protocol";
import type { CatalogIndex } from "../catalog/catalog.ts";
import { mustGet } from "../world/assert.ts";

/** The `count` units of highest unit value, as parts of their entries. Ties go to the earlier entry. */
export function chooseKept<Entry extends ItemStack>(
  { items }: CatalogIndex,
  entries: readonly Entry[],
  count: number,
): Entry[] {
  if (count === 0) return [];
  const valued = entries.map((entry) => ({ entry, value: mustGet(items, entry.itemId).value }));
  const kept: Entry[] = [];
  let unitsLeft = count;
  for (const { entry } of valued.sort((a, b) => b.value - a.value)) {
    if (unitsLeft === 0) break;
    const quantity = Math.min(unitsLeft, entry.quantity);
    kept.push({ ...entry, quantity });
    unitsLeft -= quantity;
  }
  return kept;
}
