import { MAX_STACK, tileKeyOf } from "@sexton/protocol";
import type { AccountKind, LedgerEntry } from "@sexton/sim";
import { writeTogether } from "@sexton/sqlite";
import fc from "fast-check";
import { expect, test } from "vitest";
import { namesOf } from "../names/names.ts";
import { StoredWorld } from "../support/stored-world.fixture.ts";
import { packRows, unpackRows } from "./block-format.ts";
import { toEntry, toRows } from "./rows.ts";

const text = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("\0", "\uFEFF", "null", "__proto__", "ground_01"));
const serial = fc.oneof(fc.integer({ min: 1, max: 300 }), fc.integer({ min: 1, max: Number.MAX_SAFE_INTEGER }));
const numbered = (prefix: string) => serial.map((number) => `${prefix}_${number}`);
const kind = fc.oneof(
  fc.constantFrom<AccountKind>(
    "inventory",
    "delivery",
    "weapon",
    "lock",
    "kept",
    "gravestone",
    "ground",
    "source",
    "sink",
  ),
  text.map((name): AccountKind => `container:${name}`),
);
const accountId = fc.oneof(text, numbered("ground"), numbered("death"), numbered("gravestone"));
const tile = fc.record({
  x: fc.integer(),
  z: fc.integer(),
  layer: fc.option(text.filter(Boolean), { nil: undefined }),
});
const data = fc.dictionary(text, fc.jsonValue({ maxDepth: 2 })).map((value) => JSON.parse(JSON.stringify(value)));

const always = {
  id: serial,
  tick: fc.nat(),
  timeMs: fc.integer({ min: -1e13, max: 1e15 }),
  itemId: text,
  quantity: fc.oneof(fc.integer({ min: 1, max: MAX_STACK }), fc.constant(Number.MAX_SAFE_INTEGER)),
  stacked: fc.boolean(),
  fromKind: kind,
  fromId: accountId,
  toKind: kind,
  toId: accountId,
  reason: text,
  deathId: fc.option(numbered("death")),
  tileKey: fc.option(tile.map(tileKeyOf)),
};
// `satisfies` fails to compile when an entry gains a field that this test doesn't give it.
const fields = {
  ...always,
  transaction: serial,
  fromSlot: fc.nat(),
  toSlot: fc.nat(),
  instanceId: text,
  data,
  copyOf: text,
} satisfies Record<keyof LedgerEntry, unknown>;
const entry = fc
  .record(fields, { requiredKeys: Object.keys(always) as (keyof typeof always)[] })
  .map(
    (made): LedgerEntry => ({ ...made, ...(made.transaction && { transaction: Math.min(made.transaction, made.id) }) }),
  );

test("a block gives back every field of any entries, in any order", () => {
  const { db } = new StoredWorld();
  const names = namesOf(db);
  const roundTrip = fc.property(fc.array(entry, { maxLength: 20 }), (entries) => {
    const packed = packRows(toRows(entries, names), "a block");
    expect(unpackRows(packed, "a block").map((row) => toEntry(row, names))).toStrictEqual(entries);
  });
  writeTogether(db, () => fc.assert(roundTrip, { seed: 14, numRuns: 200 }));
});
