import { expect, test } from "vitest";
import { load, read } from "./fixtures.ts";
import { MAX_MANIFEST_BYTES, MAX_VALUES } from "./limits.ts";

const before = load({}).items;

test("items in subfolders add to items.json, get notes, are counted and can drop", () => {
  const { catalog, counts, warnings } = read({
    "Items/seasonal/winter/toys.json": [{ id: "sled" }],
    "npcs.json": [{ id: "imp", drops: { always: [{ itemId: "sled_noted" }] } }],
  });
  expect(catalog.items).toEqual(expect.arrayContaining(before));
  expect(catalog.npcs[0].always).toHaveLength(1);
  expect([counts.items, warnings]).toEqual([6, []]);
});

test.each(
  [
    ["a duplicate id", [{ id: "sword", value: 9 }], /duplicate item id "sword".*this item is skipped/],
    ["another item's note", [{ id: "sword_noted" }], /duplicate item id "sword_noted"/],
    ["a wrong value", [{ id: "sled", value: -1 }], /must be 0 or more.*this item is skipped/],
    ["no id", [{ name: "Sled" }], /"id" is missing/],
    ["broken JSON", '[{"id": "sled"}', /broken JSON.*this file is skipped/],
    ["other data", { icons: 3 }, /must be a list of entries.*this file is skipped/],
    ["too many bytes", new Uint8Array(MAX_MANIFEST_BYTES), /over the limit of 64 MiB/],
    ["too many values", `[${"0,".repeat(MAX_VALUES)}]`, /over 3000000 values/],
  ].map(([fault, content, warning]) => ({ fault, content, warning })),
)("a subfolder's file with $fault warns, and changes no definition", ({ content, warning }) => {
  const { items, warnings } = load({ "items/a/old.json": content });
  expect(items).toEqual(before);
  expect(warnings).toEqual([expect.stringMatching(warning)]);
});

test("a skipped item is undefined, and the others in its file load", () => {
  const { npcs } = load({
    "items/a/toys.json": [{ id: "sled", value: -1 }, { id: "kite" }],
    "npcs.json": [{ id: "imp", drops: { always: [{ itemId: "sled" }, { itemId: "kite" }] } }],
  });
  expect(npcs[0].always).toMatchObject([{ itemId: "kite" }]);
});

test("a broken file in a subfolder hides no warning about an undefined item", () => {
  const { warnings } = load({ "items/a/old.json": "[", "npcs.json": [{ id: "imp", drops: [{ itemId: "bead" }] }] });
  expect(warnings).toContainEqual(expect.stringContaining('no item "bead"'));
});
