import type { z } from "zod";
import { DEFAULT_RULES, type Rules, rulesSchema } from "../catalog/rules.ts";
import type { Field } from "./field.ts";
import type { Documents } from "./files.ts";
import { readPosition } from "./position.ts";
import { resembles } from "./spelling.ts";

const SCHEMAS: Record<string, z.ZodType> = rulesSchema.shape;
const NAMES = Object.keys(SCHEMAS);

export function readRules({ roots: [root] }: Documents): Rules {
  if (!root?.asObject()) return DEFAULT_RULES;
  warnOfUnknownRules(root);
  const overrides = Object.entries(SCHEMAS).map(([name, schema]) => {
    const field = root.get(name);
    return [name, name === "respawnPosition" ? readPosition(field) : field?.as(schema)];
  });
  const result = rulesSchema.safeParse(Object.fromEntries(overrides));
  for (const issue of result.error?.issues ?? []) root.error(`${issue.path.join(".")}: ${issue.message}`);
  return result.data ?? DEFAULT_RULES;
}

/** Unlike the game's own files, this one is ours alone, so a name that we don't know is a mistake. */
function warnOfUnknownRules(root: Field): void {
  const absent = NAMES.filter((name) => !root.has(name));
  for (const key of root.keys().filter((name) => !NAMES.includes(name))) {
    // Looking up the absent rule reports a near miss, and names the rule that was meant.
    if (absent.some((name) => resembles(key, name))) continue;
    root.get(key)?.warn(`isn't a rule, so it is ignored. The rules are ${NAMES.join(", ")}`);
  }
}
