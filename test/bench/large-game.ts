// A game as large as Old School RuneScape, and its players' accounts.
import { appendFileSync, chmodSync, cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { EQUIPMENT_SLOTS } from "@sexton/protocol";
import type { Catalog, ItemDefinition } from "@sexton/sim";
import { scratchDir } from "../harness/index.ts";

const ITEMS = 12_617;
const NPCS = 342;
const DROPS_EACH = 50;
const RULES = { containers: { bank: { slots: 800, stackAll: true } } };
const LINES_PER_WRITE = 1000;

export const times = <T>(count: number, make: (index: number) => T) => Array.from({ length: count }, (_, i) => make(i));

/** A folder that may be changed: a copy of `from`, or else one made up. */
export function largeManifests(from?: string): string {
  const dir = scratchDir();
  if (from) {
    cpSync(from, dir, { recursive: true });
    // The copy of a read-only folder is read-only too.
    for (const path of ["", ...readdirSync(dir, { recursive: true, encoding: "utf8" })])
      chmodSync(join(dir, path), 0o700);
    return dir;
  }
  const itemId = (index: number) => `ancient_relic_${index % ITEMS}`;
  const items = times(ITEMS, (index) => ({
    id: itemId(index),
    name: `Ancient relic of the ${index}th age`,
    value: (index * 7919) % 100_000,
    stackable: index % 10 === 0,
    tradeable: index % 5 < 3,
    noteable: index % 10 < 8,
    ...(index % 3 === 0 && { equipSlot: EQUIPMENT_SLOTS[index % EQUIPMENT_SLOTS.length] }),
  }));
  const npcs = times(NPCS, (npc) => ({
    id: `monster_${npc}`,
    drops: { rare: times(DROPS_EACH, (drop) => ({ itemId: itemId(npc * 37 + drop), chance: 1 / (3 + drop * 7) })) },
  }));
  for (const [name, content] of Object.entries({ "items.json": items, "npcs.json": npcs, "rules.json": RULES })) {
    writeFileSync(join(dir, name), JSON.stringify(content));
  }
  return dir;
}

/** Gives the first item in `items.json` another value, so that a reload has something to store. */
export function reprice(dir: string, value: number): void {
  const file = join(dir, "items.json");
  writeFileSync(file, readFileSync(file, "utf8").replace(/"value":\s*[\d.]+/, `"value":${value}`));
}

export const bankable = ({ items }: Catalog): ItemDefinition[] => items.filter(({ noteOf }) => !noteOf);

/** An account whose bank has `entries` kinds of item, spread over the whole catalog. */
export function account(items: ItemDefinition[], index: number, entries: number) {
  const bank = times(entries, (slot) => ({
    itemId: items[(index * 7919 + slot * 13) % items.length]?.id ?? "",
    quantity: 1 + ((index + slot * 31) % 5000),
    slot,
  }));
  return { playerId: `account-${index}`, name: `Account ${index}`, containers: { bank } };
}

export function writeAccounts(catalog: Catalog, accounts: number, entries: number): string {
  const file = join(scratchDir(), "accounts.jsonl");
  const items = bankable(catalog);
  for (let first = 0; first < accounts; first += LINES_PER_WRITE) {
    const count = Math.min(LINES_PER_WRITE, accounts - first);
    appendFileSync(file, times(count, (i) => `${JSON.stringify(account(items, first + i, entries))}\n`).join(""));
  }
  return file;
}
