import type { LedgerEntry } from "@sexton/sim";
import { closingAfter, connect, DamagedBlock, type Db, writeTogether } from "@sexton/sqlite";
import { expect, test } from "vitest";
import { StoredWorld } from "../support/stored-world.fixture.ts";
import { checkLedgerBlocks } from "../verify/ledger-blocks.ts";
import { appendInTicks, forgetLedger, seeded, variedEntries } from "./ledger.fixture.ts";
import { type EntryQuery, readEntries } from "./read.ts";
import { seriesOf } from "./series.ts";

const SEED = 14;
/** Heavy, so that few entries make a span of permanent blocks, among three ordinary blocks. */
const ENTRIES = variedEntries(3300, SEED).map(
  (entry): LedgerEntry =>
    entry.id % 3 ? entry : { ...entry, instanceId: `unit-${entry.id % 90}`, data: { note: "x".repeat(2100) } },
);
const QUERIES: EntryQuery[] = [
  {},
  { playerId: "p0", newestFirst: true },
  { from: 1200, before: 1300 },
  { from: 3000, itemIds: ["item1", "item2"] },
  { before: 2500, deathId: "death_5" },
];

const problemsIn = (db: Db) => checkLedgerBlocks(db, () => {}).join("\n");

function storedLedger(): Db {
  const { db } = new StoredWorld();
  appendInTicks(db, ENTRIES, 15);
  expect(seriesOf(db).permanent.extent()?.last).toBeGreaterThan(32);
  expect(problemsIn(db)).toBe("");
  return db;
}

/** Undefined where the read reports damage. */
function answer(db: Db, query: EntryQuery): string | undefined {
  try {
    return JSON.stringify(readEntries(db, query));
  } catch (error) {
    if (error instanceof DamagedBlock) return undefined;
    throw error;
  }
}

type StoredRow = Record<string, number | string | Buffer>;
const BLOCK_COLUMNS = ["entries", "entries", "first_entry", "last_entry", "checksum"];

test.each([
  ["ledger_ordinary", BLOCK_COLUMNS, (row: StoredRow) => `Ordinary ledger block ${row.number} (`],
  ["ledger_permanent", BLOCK_COLUMNS, (row: StoredRow) => `Permanent ledger block ${row.number} (`],
  ["ledger_index", ["page", "low_key", "high_key", "span"], () => "The index of permanent ledger span 0"],
])("a flipped byte in %s is named by verify, and is never read as other entries", (table, columns, nameOf) => {
  const db = storedLedger();
  const file = db.$client;
  const below = seeded(SEED);
  const whole = QUERIES.map((query) => answer(db, query));
  const rows = file.prepare<[], StoredRow>(`select rowid as row, * from ${table}`).all();
  for (let flip = 0; flip < 25; flip++) {
    const [row = {}, column = ""] = [rows[below(rows.length)], columns[flip % columns.length]];
    const [stored = 0, mask] = [row[column], 1 + below(255)];
    const at = below(Buffer.isBuffer(stored) ? stored.length : 2);
    const flipped = Buffer.isBuffer(stored)
      ? Buffer.from(stored).fill(stored.readUInt8(at) ^ mask, at, at + 1)
      : BigInt(stored) ^ BigInt(mask << (8 * at));
    const update = file.prepare(`update ${table} set ${column} = ? where rowid = ?`);
    update.run(flipped, row.row);

    const what = `seed ${SEED}, flip ${flip}: ${column} of row ${row.row}`;
    expect(problemsIn(db), what).toContain(nameOf(row));
    for (const [index, query] of QUERIES.entries()) {
      forgetLedger(db);
      expect([undefined, whole[index]].includes(answer(db, query)), `${what}, query ${index}`).toBe(true);
    }
    update.run(stored, row.row);
  }
});

test.each([
  ["delete from ledger_permanent where number = 7", "Permanent ledger block 7 is missing"],
  ["update ledger_permanent set number = 1 << 40 where number = 7", "Permanent ledger block 7 is missing"],
  ["update ledger_ordinary set entries = 'text' where number = 1", "Ordinary ledger block 1 ("],
  [
    "update ledger_ordinary set entries = (select entries from ledger_ordinary where number = 0) where number = 1",
    "Ordinary ledger block 1 (",
  ],
  ["delete from ledger_index where kind = 'player'", "span 0 lacks a page of player keys"],
  ["update names set name = 'p-1' where name = 'p1'", "fails its checksum"],
  ["delete from names where id = 5", "Name 5 is missing"],
])("after `%s`, verify says so and a read that needs it fails", (damage, problem) => {
  const db = storedLedger();
  db.$client.exec(damage);
  expect(problemsIn(db)).toContain(problem);
  const reader = connect(db.$client.name, { readonly: true });
  expect(closingAfter(reader, () => QUERIES.map((query) => answer(reader, query)))).toContain(undefined);
});

test("verify names an index that is whole but disagrees with its blocks", () => {
  const db = storedLedger();
  db.$client.exec("delete from ledger_spans where kind = 'death'");
  const { permanent } = seriesOf(db);
  const rows = permanent.read(3).rows.map((row) => ({ ...row, item: 1 }));
  writeTogether(db, () => permanent.write(3, rows));
  expect(problemsIn(db).split("\n")).toEqual(
    ["item", "death"].map((kind) => `The index of permanent ledger span 0 disagrees with its blocks on ${kind} keys`),
  );
});

test("a damaged block doesn't stop the world, is not written over, and is not hidden by the index", () => {
  const { db } = new StoredWorld();
  appendInTicks(db, ENTRIES.slice(0, 20), 20);
  db.$client.exec("update ledger_permanent set entries = x'00'");
  forgetLedger(db);
  appendInTicks(db, ENTRIES.slice(20), 15);
  expect(problemsIn(db)).toMatch(/^Permanent ledger block 0 \(.*\) fails its checksum$/);
  expect(answer(db, { instanceId: "unit-3" })).toBeUndefined();
  expect(readEntries(db, { from: 21 }).length).toBe(ENTRIES.length - 20);
});
