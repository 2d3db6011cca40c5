import {
  type ContainerRules,
  containerNameRule,
  containerSchema,
  DEFAULT_RULES,
  type Rules,
  rulesSchema,
} from "@sexton/sim";
import type { z } from "zod";
import type { Field } from "./field.ts";
import type { Documents } from "./files.ts";
import { readPosition } from "./position.ts";
import { quote } from "./problems.ts";
import { resembles } from "./spelling.ts";

const SCHEMAS: Record<string, z.ZodType> = rulesSchema.shape;
const NAMES = Object.keys(SCHEMAS);
/** A folder that started before these were rules must still start, whatever it has under their names. */
const LENIENT_RULES = ["worldBounds", "bindUntradeables", "gravestonePausesOffline"];
const CONTAINER_FIELDS = Object.keys(containerSchema.shape);

export function readRules({ roots: [root] }: Documents): Rules {
  if (!root?.asObject()) return DEFAULT_RULES;
  warnOfUnknownRules(root);
  const { respawnPosition: _, containers: __, ...plain } = SCHEMAS;
  const overrides = Object.fromEntries(
    Object.entries(plain).map(([name, schema]) => [
      name,
      LENIENT_RULES.includes(name) ? root.getIfValid(name, (field) => field.as(schema)) : root.get(name)?.as(schema),
    ]),
  );
  const worldBounds = rulesSchema.shape.worldBounds.parse(overrides.worldBounds);
  const result = rulesSchema.safeParse({
    ...overrides,
    respawnPosition: readPosition(root.get("respawnPosition"), worldBounds),
    containers: readContainers(root.getIfValid("containers", (field) => field.asObject())),
  });
  for (const issue of result.error?.issues ?? []) root.error(`${issue.path.join(".")}: ${issue.message}`);
  return result.data ?? DEFAULT_RULES;
}

function readContainers(all: Field | undefined): Record<string, ContainerRules> {
  const containers = (all?.keys() ?? []).flatMap((name) => {
    const fields = all?.get(name);
    const container = fields && readContainer(name, fields);
    return container ? [[name, container] as const] : [];
  });
  return Object.fromEntries(containers);
}

function readContainer(name: string, fields: Field): ContainerRules | undefined {
  const size = fields.get("slots") ?? fields.warn('is ignored, since it isn\'t an object with "slots"');
  if (!size) return undefined;
  for (const key of fields.keys().filter((key) => !CONTAINER_FIELDS.some((known) => resembles(key, known)))) {
    fields.warn(`its ${quote(key)} is ignored. A container has ${CONTAINER_FIELDS.join(", ")}`);
  }
  const nameIssue = containerNameRule.safeParse(name).error?.issues[0];
  if (nameIssue) fields.error(`${quote(name)} ${nameIssue.message}`);
  const result = containerSchema.safeParse({
    slots: size.as(containerSchema.shape.slots) ?? 1,
    stackAll: fields.get("stackAll")?.as(containerSchema.shape.stackAll),
    onDeath: fields.get("onDeath")?.asWord(["keep", "drop"]),
  });
  for (const issue of result.error?.issues ?? []) fields.error(issue.message);
  return nameIssue ? undefined : result.data;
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
