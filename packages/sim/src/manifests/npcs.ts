import type { NpcDefinition } from "../catalog/catalog.ts";
import { entriesOf, Ids } from "./definitions.ts";
import { readDrop } from "./drops.ts";
import type { Field } from "./field.ts";
import type { Documents } from "./files.ts";
import { amount, chance, flag } from "./values.ts";

/** `always` drops whatever else it says, `rolled` needs odds, and `listed` always drops unless it has odds. */
type Tier = "always" | "rolled" | "listed";
type Entry = [fields: Field, tier: Tier];

const DROPS_TIERS: Record<string, Tier> = {
  defaultDrop: "always",
  always: "always",
  common: "rolled",
  uncommon: "rolled",
  rare: "rolled",
  veryRare: "rolled",
};

const LOOT_TABLE_TIERS: Record<string, Tier> = {
  guaranteedDrops: "always",
  commonDrops: "rolled",
  uncommonDrops: "rolled",
  rareDrops: "rolled",
};

export function readNpcs(documents: Documents, items: Ids): NpcDefinition[] {
  const ids = new Ids("NPC", documents);
  return entriesOf(documents).map((entry) => {
    const { id, name, fields } = ids.define(entry);
    const npc: NpcDefinition = { id, name, always: [], weighted: [], chanced: [] };
    for (const drop of dropEntries(fields)) addDrop(npc, drop, items);
    return npc;
  });
}

function dropEntries(npc: Field): Entry[] {
  const drops = npc.get("drops");
  if (drops?.isList || drops?.has("itemId")) return drops.asObjects().map((entry) => [entry, "listed"]);
  if (drops) return tieredEntries(drops, DROPS_TIERS);
  const lootTable = npc.get("lootTable");
  // Some games name a table that is kept elsewhere.
  if (lootTable?.isObject === false) return lootTable.warn("isn't a table of drops, so nothing is dropped") ?? [];
  return lootTable ? tieredEntries(lootTable, LOOT_TABLE_TIERS) : [];
}

function tieredEntries(table: Field, tiers: Record<string, Tier>): Entry[] {
  if (!table.asObject()) return [];
  for (const key of table.keys().filter((name) => !Object.hasOwn(tiers, name))) {
    const unknown = table.get(key);
    if (unknown?.isListOfObjects && unknown.asList().length > 0) {
      unknown.warn(`isn't one of ${Object.keys(tiers).join(", ")}, so its entries never drop`);
    }
  }
  return Object.entries(tiers).flatMap(([key, tier]) =>
    (table.get(key)?.asObjects() ?? []).map((entry): Entry => [entry, tier]),
  );
}

function addDrop(npc: NpcDefinition, [entry, tier]: Entry, items: Ids): void {
  if (entry.get("enabled")?.as(flag) === false) return;
  const drop = readDrop(entry, items);
  const weight = entry.get("weight")?.as(amount);
  const odds = entry.get("chance")?.as(chance);
  const guaranteed = entry.get("isGuaranteed")?.as(flag) || tier === "always";
  const hasOdds = entry.has("weight") || entry.has("chance");
  if (!drop) return;

  if (guaranteed) npc.always.push(drop);
  else if (!hasOdds && tier === "listed") {
    entry.warn('has no "chance", so it always drops; set "isGuaranteed" if that is meant', "drops with no chance");
    npc.always.push(drop);
  } else if (!hasOdds) entry.warn('has neither a "weight" nor a "chance", so it is skipped');
  else if (weight === undefined) npc.chanced.push({ ...drop, chance: odds ?? 0 });
  else {
    if (odds !== undefined) entry.warn('has both a "weight" and a "chance"; the chance is ignored');
    if (weight > 0) npc.weighted.push({ ...drop, weight });
  }
}
