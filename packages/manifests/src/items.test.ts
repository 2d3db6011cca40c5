import { expect, test } from "vitest";
import { errorsIn, load, read } from "./fixtures.ts";

const itemsOf = (json) => load({ "items.json": json }).items;

test("an item with only an id is worthless, unstackable and tradeable, and has a bank note", () => {
  expect(itemsOf([{ id: "pebble" }])).toStrictEqual([
    { id: "pebble", name: "pebble", value: 0, stackable: false, tradeable: true },
    { id: "pebble_noted", name: "pebble (noted)", value: 0, stackable: true, tradeable: true, noteOf: "pebble" },
  ]);
});

test("a note is worth the same and can't be worn, and stackables and untradeables have none", () => {
  const report = read({
    "items.json": [
      { id: "axe", value: 70, equipSlot: "2h" },
      { id: "dust", stackable: true },
      { id: "key", tradeable: false },
    ],
  });
  expect(report.catalog.items.map(({ id }) => id)).toEqual(["axe", "dust", "key", "axe_noted"]);
  expect(report.catalog.items[3]).toMatchObject({ value: 70 });
  expect(report.catalog.items[3]).not.toHaveProperty("equipSlot");
  expect(report.counts.items).toBe(3);
});

test("a note that a file lists takes the place of the made one", () => {
  const items = itemsOf([{ id: "axe" }, { id: "axe_noted", name: "IOU", stackable: true }]);
  expect(items.map(({ name }) => name)).toEqual(["axe", "IOU"]);
});

test("an id must leave room for its note's", () => {
  expect(itemsOf([{ id: "a".repeat(122) }])[1].id).toHaveLength(128);
  expect(errorsIn({ "items.json": [{ id: "a".repeat(123) }] })).toEqual([expect.stringContaining("at most 122")]);
  expect(itemsOf([{ id: "a".repeat(128), stackable: true }])).toHaveLength(1);
});

test("neither type nor maxStackSize decides anything", () => {
  const [item] = itemsOf([{ id: "club", type: "weapon", equipSlot: null, maxStackSize: 100 }]);
  expect(item).toStrictEqual({ id: "club", name: "club", value: 0, stackable: false, tradeable: true });
});

test("a slot is read in any case, and an unknown one warns", () => {
  const { items, warnings } = load({
    "items.json": [
      { id: "hat", equipSlot: "Helmet" },
      { id: "belt", equipSlot: "waist" },
    ],
  });
  expect(items.slice(0, 2).map((item) => item.equipSlot)).toEqual(["helmet", undefined]);
  expect(warnings).toEqual([expect.stringMatching(/belt\.equipSlot: "waist" isn't one of weapon/)]);
});

test("a list, one bare entry and a wrapped list load alike", () => {
  const item = { id: "pebble", actions: [{ name: "Throw" }] };
  expect(itemsOf(item)).toEqual(itemsOf([item]));
  expect(itemsOf({ $schema: "x", _comment: "y", items: [item] })).toEqual(itemsOf([item]));
  expect(errorsIn({ "items.json": { pebble: item } })).toEqual([expect.stringContaining("must be a list of entries")]);
});

test("the items folder takes the place of items.json, and its strays are ignored", () => {
  const { items, warnings } = load({
    "items/b.json": [{ id: "b", stackable: true }],
    "items/A.JSON": [{ id: "a", stackable: true }],
    "items/._b.json": "\0\u0005",
    "items/item.schema.json": { type: "object" },
    "items/.old/c.json": [{ id: "c" }],
    "items/notes.txt": "hello",
    "stores.json": "not even JSON",
  });
  expect(items.map(({ id }) => id)).toEqual(["a", "b"]);
  expect(warnings).toEqual(["items.json: is ignored, because items/ takes its place"]);
});

test("items are required, and nothing else is", () => {
  expect(errorsIn({ "items.json": undefined })).toEqual([expect.stringContaining("No items are defined")]);
  expect(load({ "world-areas.json": undefined }).areas).toEqual([]);
});

test("ids that mean something to JavaScript are ordinary ids", () => {
  const ids = ["__proto__", "constructor"];
  expect(itemsOf(ids.map((id) => ({ id, stackable: true }))).map(({ id }) => id)).toEqual(ids);
});

test("an item may be always kept or destroyed, and may have no bank note", () => {
  const { items } = load({
    "items.json": [
      { id: "pet", onDeath: "keep", noteable: false },
      { id: "cape", onDeath: "DESTROY" },
    ],
  });
  expect(items.map(({ id, onDeath }) => [id, onDeath])).toEqual([
    ["pet", "keep"],
    ["cape", "destroy"],
    ["cape_noted", undefined],
  ]);
});

test("a game's own onDeath or noteable is ignored with a warning", () => {
  const { items, warnings } = load({ "items.json": [{ id: "bomb", onDeath: { cast: "boom" }, noteable: "yes" }] });
  expect(items).toEqual(load({ "items.json": [{ id: "bomb" }] }).items);
  expect(warnings).toEqual([expect.stringContaining("bomb.onDeath"), expect.stringContaining("bomb.noteable")]);
});
