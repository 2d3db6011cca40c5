import { expect, test } from "vitest";
import { load } from "./fixtures.ts";

const rock = { id: "rock", respawnTime: 600, drops: [{ itemId: "ore", quantity: 1, chance: 1 }] };
const loadRock = (fields) => load({ "resources.json": [{ ...rock, ...fields }] });
const rockWith = (fields) => loadRock(fields).resources[0];

test.each([
  [1800, 3],
  [2400, 4],
  [3000, 5],
  [4800, 8],
  [60_000, 100],
  [2000, 4],
  [0, 0],
])("a respawn time of %i ms is %i ticks", (respawnTime, respawnTicks) => {
  expect(rockWith({ respawnTime })).toMatchObject({ respawnTicks });
});

test.each([
  [undefined, 1],
  [0, 0],
  [0.1, 0.1],
  [0.5, 0.5],
])("a depleteChance of %s is read as %d", (written, depleteChance) => {
  expect(rockWith({ depleteChance: written })).toMatchObject({ depleteChance });
});

test("drops each roll, under the resource's level and xp", () => {
  expect(rockWith({ skill: "mining", level: 15, xp: 37.5 })).toStrictEqual({
    id: "rock",
    name: "rock",
    skill: "mining",
    levelRequired: 15,
    xp: 37.5,
    respawnTicks: 1,
    depleteChance: 1,
    roll: "each",
    yields: [{ itemId: "ore", minQuantity: 1, maxQuantity: 1, chance: 1, levelRequired: 15 }],
  });
});

test("a harvest gives one entry, which may have its own level and xp but no say in stacking", () => {
  const harvestYield = [{ itemId: "ore", chance: 0.5, xpAmount: 0, levelRequired: 30, stackable: true }];
  const spots = [{ id: "pool", harvestSkill: "fishing", requiredLevel: 5, respawnTicks: 200, harvestYield }];
  const { resources, items } = load({ "gathering/fishing.json": { $schema: "s", _comment: "c", spots } });
  expect(resources).toMatchObject([
    { skill: "fishing", levelRequired: 5, respawnTicks: 200, roll: "one", yields: [{ xp: 0, levelRequired: 30 }] },
  ]);
  expect(items.find(({ id }) => id === "ore").stackable).toBe(false);
});

test.each([
  [{ respawnTicks: 9 }, 'respawnTime: is ignored in favour of "respawnTicks"'],
  [{ level: 5, levelRequired: 6 }, 'level: is ignored in favour of "levelRequired"'],
  [{ respawnTime: undefined }, 'neither "respawnTicks" nor "respawnTime"'],
  [{ drops: [{ itemId: "gem" }] }, 'no item "gem" is defined'],
])("a resource with %j warns", (fields, warning) => {
  expect(loadRock(fields).warnings).toEqual([expect.stringContaining(warning)]);
});
