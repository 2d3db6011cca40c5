import type { CatalogIndex } from "../catalog/catalog.ts";
import { mustGet } from "../world/assert.ts";
import type { ItemStack } from "../world/records.ts";

/** The `itemsKeptOnDeath` units of highest unit value, as parts of their entries. Ties go to the earlier entry. */
export function chooseKept<Entry extends ItemStack>(
  { items, rules }: CatalogIndex,
  entries: readonly Entry[],
): Entry[] {
  const unitValue = ({ itemId }: Entry) => mustGet(items, itemId).value;
  const kept: Entry[] = [];
  let unitsLeft = rules.itemsKeptOnDeath;
  for (const entry of entries.toSorted((a, b) => unitValue(b) - unitValue(a))) {
    if (unitsLeft === 0) break;
    const quantity = Math.min(unitsLeft, entry.quantity);
    kept.push({ ...entry, quantity });
    unitsLeft -= quantity;
  }
  return kept;
}
