import { rollLoot, Sandbox, seedRandom } from "@sexton/sim";
import { describe, expect, test } from "vitest";
import { BOUNDS, load } from "./fixtures.ts";

const ROLLS = 4000;
const rat = (itemId) => ({
  "npcs.json": [{ id: "rat", drops: { common: [{ itemId, weight: 3 }], rare: [{ itemId: "coins", weight: 1 }] } }],
});
const pool = (...harvestYield) => ({
  "resources.json": [{ id: "pool", depleteChance: 0, harvestYield }],
  "world-areas.json": {
    home: { safeZone: true, bounds: BOUNDS, resources: [{ resourceId: "pool", position: { x: 0, z: 0 } }] },
  },
});

function gather(catalog, times, level) {
  const command = { type: "resource.gather", playerId: "p", nodeId: "pool_0_0_0", level };
  const commands = [{ type: "player.join", playerId: "p" }, ...Array(times).fill(command)];
  return new Sandbox(catalog).tick(commands).results.slice(1);
}

function expectCoinsOneTimeInFour(stacks) {
  expect(new Set(stacks.map(({ itemId }) => itemId))).toEqual(new Set(["coins"]));
  expect(stacks.length / ROLLS).toBeCloseTo(0.25, 1);
}

describe.each([
  ["nothing", []],
  ["Nothing", []],
  ["bead", [expect.stringContaining('no item "bead" is defined, so this entry gives nothing')]],
])("an entry of %s keeps its share", (itemId, warnings) => {
  test("of a mob's weighted roll", () => {
    const catalog = load(rat(itemId));
    const random = seedRandom(1);
    expectCoinsOneTimeInFour(Array.from({ length: ROLLS }, () => rollLoot(random, catalog.npcs[0])).flat());
    expect(catalog.warnings).toEqual(warnings);
  });

  test("of a harvest", () => {
    const catalog = load(pool({ itemId, chance: 0.75 }, { itemId: "coins", chance: 0.25 }));
    expectCoinsOneTimeInFour(gather(catalog, ROLLS).flatMap(({ items }) => items));
    expect(catalog.warnings).toEqual(warnings);
  });
});

test("an entry of nothing that shares no roll is left out, in silence", () => {
  const drops = [
    { itemId: "nothing" },
    { itemId: "nothing", chance: 0.5 },
    { itemId: "nothing", weight: 1, isGuaranteed: true },
  ];
  expect(
    load({ "npcs.json": [{ id: "rat", drops }], "resources.json": [{ id: "pool", depleteChance: 0, drops }] }),
  ).toMatchObject({
    npcs: [{ always: [], weighted: [], chanced: [] }],
    resources: [{ yields: [] }],
    warnings: [],
  });
});

test("a game that defines an item called nothing drops it", () => {
  const { npcs } = load({ ...rat("nothing"), "items.json": [{ id: "nothing" }, { id: "coins" }] });
  expect(npcs[0].weighted[0]).toEqual({ itemId: "nothing", minQuantity: 1, maxQuantity: 1, weight: 3 });
});

test("a level that allows only an empty share is too low", () => {
  const catalog = load(pool({ itemId: "nothing" }, { itemId: "coins", levelRequired: 20 }));
  expect(gather(catalog, 1, 19)).toMatchObject([{ code: "level_too_low" }]);
  expect(gather(catalog, 1, 20)).toMatchObject([{ ok: true }]);
});
