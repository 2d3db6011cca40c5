import { expect, test } from "vitest";
import { drop, tally, tinyCatalog } from "../testing/index.ts";
import { seedRandom } from "../world/random.ts";
import { rollLoot } from "./tables.ts";

const KILLS = 51_000;

function rollMany(npc) {
  const random = seedRandom(7);
  const kills = Array.from({ length: KILLS }, () =>
    tally(rollLoot(random, { always: [], weighted: [], chanced: [], ...npc })),
  );
  return { kills, share: (...itemIds) => kills.filter((loot) => itemIds.every((id) => id in loot)).length / KILLS };
}

const goblin = rollMany(tinyCatalog().npcs[0]);

test("a goblin always drops bones, and exactly one of its weighted entries", () => {
  expect(goblin.kills.every((loot) => loot.bones === 1 && Object.keys(loot).length === 2)).toBe(true);
});

test("weighted entries share one roll, with odds in proportion to their weights", () => {
  const weights = ["bronze_sword", "bronze_shield", "coins", "goblin_mail"].map((id) =>
    Math.round(goblin.share(id) * 51),
  );
  expect(weights).toEqual([10, 10, 30, 1]);
});

test("a quantity range is uniform and includes both ends", () => {
  const counts = Array(27).fill(0);
  for (const { coins } of goblin.kills) if (coins !== undefined) counts[coins]++;
  expect([counts[0], counts[26]]).toEqual([0, 0]);
  for (const count of counts.slice(1, 26)) expect(Math.abs(count - 1200)).toBeLessThan(150);
});

test("entries with a chance each roll alone, even when the chances sum past 1", () => {
  const chances = { bones: 1, coins: 0.8, shark: 0.5, arrows: 0 };
  const { share } = rollMany({ chanced: Object.entries(chances).map(([id, chance]) => ({ ...drop(id), chance })) });
  expect([share("bones"), share("arrows")]).toEqual([1, 0]);
  expect(share("coins")).toBeCloseTo(0.8, 1);
  expect(share("coins", "shark")).toBeCloseTo(0.4, 1);
});

test("an entry with no weight is never picked, and a roll of zero units drops nothing", () => {
  const { share } = rollMany({
    weighted: [
      { ...drop("shark"), weight: 0 },
      { ...drop("coins", 0, 1), weight: 1 },
    ],
  });
  expect(share("shark")).toBe(0);
  expect(share("coins")).toBeCloseTo(0.5, 1);
});
