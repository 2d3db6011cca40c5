// Reloading the manifests of a running world.
import { z } from "zod";
import { staffFields } from "./commands.ts";

export const RELOAD_ACTION = "staff.reloadManifests";
/** How many of each kind of changed item an answer or an audit row names. */
export const MAX_CHANGES_NAMED = 100;

export const reloadRequestSchema = z.strictObject({
  actor: staffFields.actor.optional(),
  reason: staffFields.reason.optional(),
  dryRun: z.boolean().optional().describe("Only says what would change"),
  digest: z.string().max(128).optional().describe("From a dry run. Refuses if the result would now be another"),
});

const count = z.int().min(0);
const item = z.object({ itemId: z.string(), name: z.string() });
const some = <Entry extends z.ZodType>(entry: Entry) =>
  z.object({ count, first: z.array(entry).describe(`At most ${MAX_CHANGES_NAMED}, in the manifests' order`) });
const tally = z.object({ added: count, removed: count, changed: count });

/** A bank note follows its item, and is named only when it comes or goes alone. */
const manifestChangesSchema = z.object({
  added: some(item),
  removed: some(item).describe("They stay wherever they are held, but the game can't create more"),
  repriced: some(item.extend({ from: z.number(), to: z.number() })),
  redefined: some(item).describe("Something other than the value changed, such as the name or whether it stacks"),
  rules: z.array(z.object({ rule: z.string(), from: z.unknown(), to: z.unknown() })),
  npcs: tally,
  lootTables: tally,
  resources: tally,
  areas: tally,
  nodes: tally,
});

export const manifestsReloadSchema = z.object({
  tick: z.int().nullable().describe("The first tick that ran on the new manifests. Null for a dry run"),
  digest: z.string().describe("Stands for the manifests before and after"),
  changes: manifestChangesSchema,
  warnings: z.array(z.string()),
});

export type ReloadRequest = z.output<typeof reloadRequestSchema>;
export type ManifestChanges = z.output<typeof manifestChangesSchema>;
export type ManifestsReload = z.output<typeof manifestsReloadSchema>;
