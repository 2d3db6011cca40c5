import { idSchema } from "@sexton/protocol";
import type { LootEntry, LootTable, NpcDefinition } from "@sexton/sim";
import { entriesOf, Ids } from "./definitions.ts";
import { EMPTY_DROP, readDrop } from "./drops.ts";
import type { Field } from "./field.ts";
import type { Documents } from "./files.ts";
import { amount, chance, count, flag } from "./values.ts";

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

const QUANTITY_FIELDS = ["quantity", "quantityRange", "minQuantity", "maxQuantity"];

/** An NPC's drops or a named table, and where it stands. */
export interface ListedLoot<Loot extends LootTable = LootTable> {
  loot: Loot;
  fields: Field;
  /** The `table` of each entry that rolls one. */
  references: Field[];
}

export function readNpcs(documents: Documents, items: Ids): ListedLoot<NpcDefinition>[] {
  const ids = new Ids("NPC", documents);
  return entriesOf(documents).map((entry) => {
    const { id, name, fields } = ids.define(entry);
    return readLoot({ id, name }, fields, items);
  });
}

export function readLoot<Head extends { id: string }>(
  head: Head,
  fields: Field,
  items: Ids,
): ListedLoot<Head & LootTable> {
  const listed = { loot: { ...head, always: [], weighted: [], chanced: [] }, fields, references: [] };
  for (const entry of dropEntries(fields)) addDrop(listed, entry, items);
  return listed;
}

function dropEntries(npc: Field): Entry[] {
  const drops = npc.get("drops");
  if (drops?.isList || drops?.has("itemId")) return drops.asObjects().map((entry) => [entry, "listed"]);
  if (drops?.has("table")) drops.warn('its "table" is ignored; to roll one, list it under "always"');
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

function readEntry(entry: Field, items: Ids, references: Field[]): LootEntry | undefined {
  const reference = entry.has("itemId") ? undefined : entry.get("table");
  if (!reference) return readDrop(entry, items);
  references.push(reference);
  const quantity = QUANTITY_FIELDS.find((name) => entry.has(name));
  if (quantity) entry.warn(`its "${quantity}" is ignored; "rolls" says how often a table is rolled`);
  const table = reference.as(idSchema);
  const rolls = entry.get("rolls")?.as(count) ?? 1;
  return table === undefined || rolls === 0 ? undefined : { table, rolls };
}

function addDrop({ loot, references }: ListedLoot, [entry, tier]: Entry, items: Ids): void {
  if (entry.get("enabled")?.as(flag) === false) return;
  const drop = readEntry(entry, items, references);
  const weight = entry.get("weight")?.as(amount);
  const odds = entry.get("chance")?.as(chance);
  const guaranteed = entry.get("isGuaranteed")?.as(flag) || tier === "always";
  const hasOdds = entry.has("weight") || entry.has("chance");

  if (!drop) {
    if (!guaranteed && weight) loot.weighted.push({ ...EMPTY_DROP, weight });
  } else if (guaranteed) loot.always.push(drop);
  else if (!hasOdds && tier === "listed") {
    entry.warn('has no "chance", so it always drops; set "isGuaranteed" if that is meant', "drops with no chance");
    loot.always.push(drop);
  } else if (!hasOdds) entry.warn('has neither a "weight" nor a "chance", so it is skipped');
  else if (weight === undefined) loot.chanced.push({ ...drop, chance: odds ?? 0 });
  else {
    if (odds !== undefined) entry.warn('has both a "weight" and a "chance"; the chance is ignored');
    if (weight > 0) loot.weighted.push({ ...drop, weight });
  }
}
