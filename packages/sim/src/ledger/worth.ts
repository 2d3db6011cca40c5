// What items are worth.
import type { ItemStack } from "@sexton/protocol";
import type { CarriedItem } from "../world/records.ts";
import { totalItems } from "./parcels.ts";

type Valued = Pick<CarriedItem, "quantity" | "value">;

export const totalValue = (items: readonly Valued[]) =>
  items.reduce((sum, { quantity, value }) => sum + quantity * value, 0);

export const byValue = <Item extends Valued>(items: readonly Item[]) =>
  items.toSorted((a, b) => totalValue([b]) - totalValue([a]));

/** As `totalItems`, under the names and unit values in `known`: for a death, those of its day. */
export function priced(stacks: readonly ItemStack[], known: readonly Omit<CarriedItem, "quantity">[]): CarriedItem[] {
  const prices = new Map(known.map((item) => [item.itemId, item]));
  return totalItems(stacks).map((stack) => {
    const { name = stack.itemId, value = 0 } = prices.get(stack.itemId) ?? {};
    return { ...stack, name, value };
  });
}
