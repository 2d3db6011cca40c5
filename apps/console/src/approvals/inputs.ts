// The lists of items that a request can name.
import { idSchema, MAX_LIST_LENGTH, MAX_STACK, MAX_TAKERS } from "@sexton/protocol";
import { z } from "zod";

function itemsSchema<Id extends z.ZodType<string | undefined>>(mostUnits: number, instanceId: Id) {
  const message = `Give a whole number from 1 to ${mostUnits.toLocaleString("en-US")}.`;
  const quantity = z.int(message).min(1, message).max(mostUnits, message);
  return z.array(z.object({ itemId: idSchema, quantity, instanceId })).max(MAX_LIST_LENGTH, "That is too many items.");
}
export const AN_ITEM = "Choose at least one item.";
// A death can hold more than one stack of an item, and its fates set the real limit.
export const unitsOfDeath = itemsSchema(Number.MAX_SAFE_INTEGER, idSchema.optional());
export const newUnits = itemsSchema(
  MAX_STACK,
  z.never("A unit with an id can only be restored from its death.").optional(),
);
export const takings = z
  .array(z.object({ playerId: idSchema, items: unitsOfDeath.min(1, AN_ITEM) }))
  .max(MAX_TAKERS, `Take from at most ${MAX_TAKERS} players in one request.`);
