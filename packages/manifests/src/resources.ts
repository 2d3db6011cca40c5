import { MAX_STACK } from "@sexton/protocol";
import type { ResourceDefinition, ResourceYield } from "@sexton/sim";
import { msToTicks, TICK_MS } from "@sexton/sim";
import { type Definition, entriesOf, Ids } from "./definitions.ts";
import { EMPTY_DROP, readDrop } from "./drops.ts";
import type { Field } from "./field.ts";
import type { Documents } from "./files.ts";
import { amount, chance, count, text } from "./values.ts";

const durationMs = amount.max(MAX_STACK * TICK_MS);

export function readResources(documents: Documents, items: Ids): { definitions: ResourceDefinition[]; ids: Ids } {
  const ids = new Ids("resource", documents);
  return { definitions: entriesOf(documents).map((entry) => readResource(ids.define(entry), items)), ids };
}

function readResource({ id, name, fields }: Definition, items: Ids): ResourceDefinition {
  const skill = fields.getAny("harvestSkill", "skill")?.as(text);
  const levelRequired = fields.getAny("levelRequired", "requiredLevel", "level")?.as(count) ?? 1;
  const depleteChance = fields.get("depleteChance")?.as(chance) ?? 1;
  const respawnTicks = readRespawnTicks(fields);
  if (depleteChance > 0 && !fields.has("respawnTicks") && !fields.has("respawnTime")) {
    fields.warn('has neither "respawnTicks" nor "respawnTime", so it is back a tick after it depletes');
  }
  const roll = fields.has("harvestYield") ? "one" : "each";
  const entries = fields.getAny("harvestYield", "drops")?.asObjects() ?? [];
  const yields = entries.flatMap((entry) => readYield(entry, { levelRequired, roll }, items) ?? []);
  return {
    id,
    name,
    ...(skill && { skill }),
    levelRequired,
    xp: fields.get("xp")?.as(amount) ?? 0,
    respawnTicks,
    depleteChance,
    roll,
    yields: raiseEmptyYields(yields),
  };
}

function readRespawnTicks(fields: Field): number {
  const ticks = fields.get("respawnTicks")?.as(count);
  const time = fields.get("respawnTime");
  const timeMs = time?.as(durationMs);
  if (ticks === undefined) return msToTicks(timeMs ?? 0);
  if (timeMs !== undefined && msToTicks(timeMs) !== ticks) time?.warn('is ignored in favour of "respawnTicks"');
  return ticks;
}

function readYield(
  entry: Field,
  resource: Pick<ResourceDefinition, "levelRequired" | "roll">,
  items: Ids,
): ResourceYield | undefined {
  const drop = readDrop(entry, items) ?? (resource.roll === "one" ? EMPTY_DROP : undefined);
  const odds = entry.get("chance")?.as(chance) ?? 1;
  const levelRequired = entry.get("levelRequired")?.as(count) ?? resource.levelRequired;
  const xp = entry.get("xpAmount")?.as(amount);
  if (!drop || odds === 0) return undefined;
  return { ...drop, chance: odds, levelRequired, ...(xp !== undefined && { xp }) };
}

/** A player whose level allows no item is refused, and not left to gather nothing for ever. */
function raiseEmptyYields(yields: ResourceYield[]): ResourceYield[] {
  const levels = yields.filter(({ maxQuantity }) => maxQuantity > 0).map(({ levelRequired }) => levelRequired);
  if (levels.length === 0) return yields;
  const lowest = levels.reduce((one, other) => Math.min(one, other));
  return yields.map((entry) => ({ ...entry, levelRequired: Math.max(entry.levelRequired, lowest) }));
}
