import { expect, test } from "vitest";
import { errorsIn, load } from "./fixtures.ts";

const imp = (fields) => ({ "npcs.json": [{ id: "imp", ...fields }] });
const npcWith = (fields) => load(imp(fields)).npcs[0];
const drop = (itemId, minQuantity = 1, maxQuantity = minQuantity) => ({ itemId, minQuantity, maxQuantity });

test("a goblin always drops bones, and its weighted tiers share one roll", () => {
  const goblin = npcWith({
    drops: {
      always: [{ itemId: "bones", quantity: 1 }],
      common: [
        { itemId: "sword", weight: 10 },
        { itemId: "shield", weight: 10 },
        { itemId: "coins", quantityRange: [1, 25], weight: 30 },
      ],
      rare: [{ itemId: "ore", weight: 1 }],
    },
  });
  expect(goblin).toMatchObject({ always: [drop("bones")], chanced: [] });
  expect(goblin.weighted).toEqual([
    { ...drop("sword"), weight: 10 },
    { ...drop("shield"), weight: 10 },
    { ...drop("coins", 1, 25), weight: 30 },
    { ...drop("ore"), weight: 1 },
  ]);
});

test("entries with a chance roll alone, and may sum past 1", () => {
  const npc = npcWith({
    drops: {
      defaultDrop: { enabled: true, itemId: "bones", quantity: 2 },
      always: [{ itemId: "ore", chance: 0.5 }],
      common: [{ itemId: "coins", minQuantity: 0, maxQuantity: 15, chance: 1 }],
      uncommon: [{ itemId: "sword", chance: 0.5 }],
      veryRare: [{ itemId: "shield", chance: 0.002 }],
    },
  });
  expect(npc.always).toEqual([drop("bones", 2), drop("ore")]);
  expect(npc.chanced).toEqual([
    { ...drop("coins", 0, 15), chance: 1 },
    { ...drop("sword"), chance: 0.5 },
    { ...drop("shield"), chance: 0.002 },
  ]);
});

test("a default drop that is switched off isn't read", () => {
  expect(npcWith({ drops: { defaultDrop: { enabled: false, itemId: "", quantity: 0 } } }).always).toEqual([]);
});

test("in a flat list, a guaranteed entry drops whatever its chance", () => {
  const npc = npcWith({
    drops: [
      { itemId: "bones", quantity: 1, chance: 0.1, isGuaranteed: true },
      { itemId: "coins", quantity: 9, chance: 0.3, isGuaranteed: false },
      { itemId: "ore" },
    ],
  });
  expect(npc).toMatchObject({ always: [drop("bones"), drop("ore")], chanced: [{ ...drop("coins", 9), chance: 0.3 }] });
});

test("a loot table counts only where there are no drops", () => {
  const lootTable = { guaranteedDrops: [{ itemId: "bones" }], rareDrops: [{ itemId: "sword", chance: 0.01 }] };
  expect(npcWith({ lootTable })).toMatchObject({ always: [drop("bones")], chanced: [{ itemId: "sword" }] });
  expect(npcWith({ lootTable, drops: [] })).toMatchObject({ always: [], chanced: [] });
});

test("mobs.json adds to npcs.json, and an NPC needs no drops", () => {
  const { npcs, warnings } = load({ ...imp({}), "mobs.json": { id: "rat", name: "Rat" } });
  expect(npcs.map(({ name }) => name)).toEqual(["Rat", "imp"]);
  expect(warnings).toEqual([]);
});

test("a drop of an undefined item gives nothing, with a warning, and a note is defined", () => {
  const { npcs, warnings } = load(imp({ drops: { always: [{ itemId: "bead" }, { itemId: "ore_noted" }] } }));
  expect(npcs[0].always).toEqual([drop("ore_noted")]);
  expect(warnings).toEqual([
    'npcs.json:1: imp.drops.always[0].itemId: no item "bead" is defined, so this entry gives nothing',
  ]);
});

test.each([
  [{ common: [{ itemId: "ore" }] }, 'neither a "weight" nor a "chance"'],
  [{ legendary: [{ itemId: "ore", chance: 1 }] }, "its entries never drop"],
  [[{ itemId: "ore", chance: null }], "so it always drops"],
])("an entry whose odds are missing or unread warns: %j", (drops, warning) => {
  expect(load(imp({ drops })).warnings).toEqual([expect.stringContaining(warning)]);
});

test.each([
  [{ chance: 25 }, "chance: must be a chance from 0 to 1, not 25"],
  [{ weight: -1 }, "weight: must be 0 or more, not -1"],
  [{ quantity: 1.5 }, "quantity: must be a whole number, not 1.5"],
  [{ quantity: "1-5" }, 'quantity: must be a plain number, not "1-5"'],
  [{ quantityRange: [5] }, "must be two numbers"],
  [{ quantityRange: [5, 2] }, "the least quantity, 5, is more than the most, 2"],
])("a drop with %j is an error", (fields, error) => {
  expect(errorsIn(imp({ drops: [{ itemId: "ore", ...fields }] }))).toEqual([expect.stringContaining(error)]);
});
