import { idSchema } from "@sexton/protocol";
import { type LootEntry, type LootTable, lootEntriesOf } from "@sexton/sim";
import { entriesOf, Ids } from "./definitions.ts";
import { type Documents, FILE_SKIPPED } from "./files.ts";
import { LOOT_TABLES_FILE } from "./layout.ts";
import { type ListedLoot, readLoot } from "./npcs.ts";
import { type Problems, quote } from "./problems.ts";

/** The most times that one kill may roll named tables. It also bounds how deep the simulation recurses. */
const MAX_ROLLS = 1000;
const MAX_NAMED_TABLES = 10;

/** The most rolls of other tables that one roll of each table can lead to. */
type RollCounts = Map<string, number>;

/** The named tables. `open` is undefined if the folder has no such file. */
export function readLootTables(
  open: (() => Documents) | undefined,
  npcs: ListedLoot[],
  items: Ids,
  problems: Problems,
): LootTable[] {
  const wanted = npcs.flatMap(({ references }) => references);
  if (!open) return wanted[0]?.error(`rolls a table, but there is no ${LOOT_TABLES_FILE} to read`) ?? [];
  const read = () => readTables(open(), npcs, items);
  const tables = wanted.length > 0 ? read() : problems.tolerate(FILE_SKIPPED, read, `faults in ${LOOT_TABLES_FILE}`);
  if (!tables) return [];

  const byId = new Map(tables.map((table) => [table.loot.id, table]));
  const counts = countRolls(byId);
  for (const { loot, fields } of npcs) {
    if (mostRolls(loot, counts) <= MAX_ROLLS) continue;
    const path = describePath(heaviestPath(loot, byId, counts));
    fields.error(`one kill could roll tables over ${MAX_ROLLS} times, the limit, most of them through ${path}`);
  }
  return tables.map(({ loot }) => loot);
}

function readTables(documents: Documents, npcs: ListedLoot[], items: Ids): ListedLoot[] {
  const ids = new Ids("loot table", documents);
  const tables = entriesOf(documents).map((entry) => {
    const { id, fields } = ids.define(entry);
    if (!fields.has("drops") && !fields.has("lootTable")) fields.warn('has no "drops"', "tables with no drops");
    return readLoot({ id }, fields, items);
  });
  for (const reference of [...npcs, ...tables].flatMap(({ references }) => references)) {
    const id = reference.isText ? reference.as(idSchema) : undefined;
    if (id !== undefined && documents.complete && !ids.has(id)) {
      reference.warn(`no loot table ${quote(id)} is defined, so this entry gives nothing`);
    }
  }
  return tables;
}

/** Visits each table once, and reports cycles. It keeps its own stack, since a chain can be longer than the call stack. */
function countRolls(tables: ReadonlyMap<string, ListedLoot>): RollCounts {
  const counts: RollCounts = new Map();
  const path: { table: ListedLoot; unvisited: string[] }[] = [];
  const depths = new Map<string, number>();
  const enter = (id: string) => {
    const table = tables.get(id);
    if (!table || counts.has(id)) return;
    const depth = depths.get(id);
    if (depth === undefined) {
      depths.set(id, path.length);
      path.push({ table, unvisited: [...new Set(lootEntriesOf(table.loot).flatMap(tableOf))] });
      return;
    }
    const cycle = path.slice(depth, depth + MAX_NAMED_TABLES).map((step) => step.table.loot.id);
    table.fields.error(`rolls itself, through ${describePath([...cycle, id])}`);
  };
  for (const id of tables.keys()) {
    enter(id);
    for (let step = path.at(-1); step; step = path.at(-1)) {
      const next = step.unvisited.pop();
      if (next !== undefined) enter(next);
      else {
        counts.set(step.table.loot.id, mostRolls(step.table.loot, counts));
        path.pop();
      }
    }
  }
  return counts;
}

const tableOf = (entry: LootEntry) => ("table" in entry ? [entry.table] : []);

function rollsOf(entry: LootEntry, counts: RollCounts): number {
  return "table" in entry ? entry.rolls * (1 + (counts.get(entry.table) ?? 0)) : 0;
}

/** With all the luck: every chance comes up, and the weighted roll picks its costliest entry. */
function mostRolls({ always, weighted, chanced }: LootTable, counts: RollCounts): number {
  const picked = weighted.reduce((most, entry) => Math.max(most, rollsOf(entry, counts)), 0);
  return [...always, ...chanced].reduce((total, entry) => total + rollsOf(entry, counts), picked);
}

function heaviestPath(from: LootTable, tables: ReadonlyMap<string, ListedLoot>, counts: RollCounts): string[] {
  const path: string[] = [];
  for (let loot: LootTable | undefined = from; loot && path.length <= MAX_NAMED_TABLES; ) {
    const entries: LootEntry[] = lootEntriesOf(loot);
    const most = entries.reduce((rolls, entry) => Math.max(rolls, rollsOf(entry, counts)), 1);
    const [id] = entries.filter((entry) => rollsOf(entry, counts) === most).flatMap(tableOf);
    if (id === undefined) break;
    path.push(id);
    loot = tables.get(id)?.loot;
  }
  return path;
}

function describePath(ids: string[]): string {
  const named = ids.slice(0, MAX_NAMED_TABLES).map(quote);
  return [...named, ...(ids.length > MAX_NAMED_TABLES ? ["…"] : [])].join(" > ");
}
