import { searchItems } from "@sexton/sim";
import { z } from "zod";
import { question, router } from "./question.ts";

/** Today's manifests. They can be megabytes, so nothing answers with all of them. */
export const catalogRouter = router({
  searchItems: question(
    z.object({ query: z.string().max(200), limit: z.int().min(1).max(100) }),
    ({ catalog }, { query, limit }) => searchItems(catalog, query, limit),
  ),

  /** Leaves out ids that no item has. */
  items: question(z.object({ itemIds: z.array(z.string()) }), ({ catalog }, { itemIds }) =>
    itemIds.flatMap((itemId) => catalog.items.get(itemId) ?? []),
  ),
});
