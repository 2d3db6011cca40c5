// What several routes have in common. An answer is built field by field, so that it never changes by accident.
import { z } from "@hono/zod-openapi";
import type { MissingWorld } from "@sexton/fleet";
import type { CarriedItem } from "@sexton/sim";
import { hrefOf, type IdKind } from "../ui/record-paths";
import type { Tool } from "./guards";

export const json = <Schema extends z.ZodType>(description: string, schema: Schema) => ({
  description,
  content: { "application/json": { schema } },
});

export const worldParams = z.object({ worldId: z.string() });

export const urlSchema = z.url().describe("Its page in the console, for a member who is signed in");
export const urlOf = ({ origin }: Tool, kind: IdKind, id: string, worldId: string) =>
  origin + hrefOf(kind, id, worldId);

export const timeSchema = z.iso.datetime();
export const timeOf = (timeMs: number) => new Date(timeMs).toISOString();

export const itemSchema = z
  .object({
    itemId: z.string(),
    name: z.string(),
    quantity: z.int(),
    value: z.number().describe("Of one unit"),
    instanceId: z.string().optional().describe("Only on a unit with its own data"),
  })
  .openapi("Item");

export function viewItem({ itemId, name, quantity, value, instanceId }: CarriedItem): z.infer<typeof itemSchema> {
  return { itemId, name, quantity, value, instanceId };
}

export const missingSchema = z
  .array(z.object({ worldId: z.string(), problem: z.string() }).openapi("MissingWorld"))
  .describe("The key's worlds that gave no answer, and so are left out");

export const viewMissing = (missing: MissingWorld[]) => missing.map(({ worldId, problem }) => ({ worldId, problem }));
