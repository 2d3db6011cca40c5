import type { ItemStack } from "@sexton/protocol";
import { type CatalogIndex, toItem, totalItems } from "@sexton/sim";

export interface NamedItem extends ItemStack {
  name: string;
  /** Of one unit. */
  value: number;
}

/** With today's name and value. A death keeps those of its own day, in `carried`. */
export function nameItem({ items }: CatalogIndex, stack: ItemStack): NamedItem {
  const definition = items.get(stack.itemId);
  return { ...toItem(stack), name: definition?.name ?? stack.itemId, value: definition?.value ?? 0 };
}

/** One entry an item, however many stacks it was in. */
export function nameItems(catalog: CatalogIndex, stacks: readonly ItemStack[]): NamedItem[] {
  return totalItems(stacks).map((stack) => nameItem(catalog, stack));
}
