import { idSchema } from "@sexton/protocol";
import type { Drop } from "@sexton/sim";
import type { Ids } from "./definitions.ts";
import type { Field } from "./field.ts";
import { count } from "./values.ts";

type Quantities = Omit<Drop, "itemId">;

/** Holds an entry's share of a weighted roll when it has no item, so that the other entries keep their odds. */
export const EMPTY_DROP: Drop = { itemId: "nothing", minQuantity: 0, maxQuantity: 0 };

/** The item and quantity of a mob's drop or a resource's yield, or undefined if the item isn't defined. */
export function readDrop(entry: Field, items: Ids): Drop | undefined {
  const reference = entry.require("itemId");
  const meansNothing = reference?.isWord(EMPTY_DROP.itemId) && !items.has(reference.as(idSchema) ?? "");
  const itemId = meansNothing ? undefined : items.resolve(reference, "this entry gives nothing");
  const quantities = readQuantities(entry);
  if (quantities.minQuantity > quantities.maxQuantity) {
    entry.error(`the least quantity, ${quantities.minQuantity}, is more than the most, ${quantities.maxQuantity}`);
  }
  return itemId === undefined ? undefined : { itemId, ...quantities };
}

function readQuantities(entry: Field): Quantities {
  const quantity = entry.get("quantity")?.as(count);
  const range = entry.get("quantityRange");
  if (range) return readRange(range);
  const minQuantity = entry.get("minQuantity")?.as(count) ?? quantity ?? 1;
  const maxQuantity = entry.get("maxQuantity")?.as(count) ?? Math.max(minQuantity, quantity ?? 1);
  return { minQuantity, maxQuantity };
}

function readRange(range: Field): Quantities {
  const ends = range.isList ? range.asList() : [];
  if (ends.length !== 2) range.error("must be two numbers, as in [1, 25]");
  const [minQuantity = 1, maxQuantity = minQuantity] = ends.map((end) => end.as(count));
  return { minQuantity, maxQuantity };
}
