import { indexCatalog, rollLoot, seedRandom, workOf } from "@sexton/sim";
import { expect, test } from "vitest";
import { errorsIn, load } from "./fixtures.ts";

const table = (id: string, ...always: object[]) => ({ id, drops: { always } });
const game = (drops: object, tables: unknown) => ({
  "npcs.json": [{ id: "dragon", drops }],
  "loot-tables.json": tables,
});
const PURSE = table("purse", { itemId: "coins", quantity: 10 });

function coinsPerKill(files: Record<string, unknown>, kills: number): number {
  const catalog = load(files);
  const { lootTables } = indexCatalog(catalog);
  const random = seedRandom(3);
  const loot = Array.from({ length: kills }, () => rollLoot(random, catalog.npcs[0], lootTables)).flat();
  return loot.reduce((sum, { quantity }) => sum + quantity, 0) / kills;
}

test("a table is rolled as often as its entry says, through other tables", () => {
  const tables = [table("hoard", { table: "purse", rolls: 2 }), PURSE];
  expect(coinsPerKill(game({ always: [{ table: "hoard", rolls: 3 }] }, tables), 1)).toBe(60);
});

test.each([
  [[{ table: "purse", chance: 0.25 }]],
  [
    [
      { table: "purse", weight: 1 },
      { itemId: "nothing", weight: 3 },
    ],
  ],
  [
    [
      { table: "purse", weight: 1 },
      { table: "undefined", weight: 2 },
      { table: "purse", rolls: 0, weight: 1 },
    ],
  ],
])("a table keeps the odds of its entry among %j", (rare) => {
  expect(coinsPerKill(game({ rare }, [PURSE]), 10_000)).toBeCloseTo(2.5, 0);
});

test("an undefined table warns, and a missing file is an error", () => {
  const drops = { always: [{ table: "prse" }] };
  expect(load(game(drops, [PURSE])).warnings).toEqual([expect.stringContaining('no loot table "prse" is defined')]);
  expect(errorsIn(game(drops, undefined))).toEqual([expect.stringContaining("there is no loot-tables.json")]);
});

test("a cycle is an error that names its tables, even if no NPC rolls them", () => {
  const tables = [table("a", { table: "b" }), table("b", { table: "c" }), table("c", { table: "b" })];
  expect(errorsIn(game({}, tables))).toEqual(['loot-tables.json:1: b: rolls itself, through "b" > "c" > "b"']);
});

test("a kill may roll 1,000 times and no more, counting one entry of a weighted roll", () => {
  const tables = [table("hoard", { table: "purse", rolls: 9 }), PURSE];
  const common = [100, 100].map((rolls) => ({ table: "hoard", rolls, weight: 1 }));
  expect(errorsIn(game({ common }, tables))).toEqual([]);
  expect(errorsIn(game({ common, rare: [{ table: "purse", chance: 0.001 }] }, tables))).toEqual([
    expect.stringMatching(/dragon: .* over 1000 times.*"hoard" > "purse"$/),
  ]);
});

const chain = (length: number, dropsOf: (next: string) => object) => [
  ...Array.from({ length }, (_, index) => ({ id: `t${index}`, drops: dropsOf(`t${index + 1}`) })),
  { ...PURSE, id: `t${length}` },
];

test("a chain longer than the call stack is refused like any other", () => {
  const tables = chain(12_000, (next) => ({ always: [{ table: next }] }));
  expect(errorsIn(game({ always: [{ table: "t0" }] }, tables))).toEqual([expect.stringContaining('"t9" > …')]);
});

test("tables with 2^999 paths through them load, roll and are priced", () => {
  const tables = chain(999, (next) => ({ common: [1, 2].map((weight) => ({ table: next, weight })) }));
  const files = game({ always: [{ table: "t0" }] }, tables);
  expect(coinsPerKill(files, 1)).toBe(10);
  const kill = { type: "mob.kill", npcId: "dragon", position: { x: 0, y: 0, z: 0 } } as const;
  expect(workOf(indexCatalog(load(files)), [kill])).toBe(62);
});

test.each([["{broken"], [{ goblin: { coins: 5 } }], [[{ id: "a", drops: [{ item: "x" }] }]], [[1, 2]]])(
  "a game's own loot-tables.json, %j, stops the start only if an NPC rolls a table",
  (own) => {
    const catalog = load(game({}, own));
    expect([catalog.lootTables, catalog.warnings[0]]).toEqual([undefined, expect.stringContaining("is skipped")]);
    expect(errorsIn(game({ always: [{ table: "a" }] }, own))).not.toEqual([]);
  },
);

test("an entry with an item is that item, whatever its `table` says", () => {
  const { npcs } = load(game({ always: [{ itemId: "bones", table: "main" }] }, undefined));
  expect(npcs[0].always).toEqual([{ itemId: "bones", minQuantity: 1, maxQuantity: 1 }]);
});
