import { idSchema } from "@sexton/protocol";
import { Sandbox } from "@sexton/sim";
import fc from "fast-check";
import { expect, test } from "vitest";
import { BOUNDS, read } from "./fixtures.ts";

const SETTINGS = { seed: 600, numRuns: 1000 };
const position = { x: 1, y: 0, z: 1 };

const GAME = {
  "items.json": [
    { id: "ore", name: "Ore", value: 5, stackable: false, tradeable: true, equipSlot: "2h" },
    { id: "coins", stackable: true },
  ],
  "npcs.json": [
    {
      id: "imp",
      drops: {
        defaultDrop: { enabled: true, itemId: "ore", quantity: 1 },
        common: [{ itemId: "coins", quantityRange: [1, 9], weight: 3 }],
        rare: [{ itemId: "ore_noted", minQuantity: 1, maxQuantity: 2, chance: 0.5 }],
      },
    },
    { id: "rat", lootTable: { guaranteedDrops: [{ itemId: "ore" }] } },
  ],
  "gathering/rocks.json": {
    rocks: [
      { id: "rock", skill: "mining", level: 1, xp: 5, respawnTime: 900, depleteChance: 1, drops: [{ itemId: "ore" }] },
      { id: "pool", respawnTicks: 2, harvestYield: [{ itemId: "ore", chance: 1, xpAmount: 1, levelRequired: 2 }] },
    ],
  },
  "world-areas.json": {
    towns: { home: { id: "home", safeZone: true, bounds: BOUNDS, resources: [{ resourceId: "rock", position }] } },
  },
  "duel-arenas.json": { arenas: [{ center: { x: 50, z: 50 }, size: 8 }] },
  "rules.json": { itemsKeptOnDeath: 1, inventorySlots: 4, respawnPosition: position, respawnTown: "Home" },
};

function pathsIn(value, path = []) {
  if (typeof value !== "object" || value === null) return [path];
  return [path, ...Object.entries(value).flatMap(([key, child]) => pathsIn(child, [...path, key]))];
}

/** Whatever it is given, the reader either explains itself or returns a catalog that can be stored and played. */
function expectSound(report) {
  for (const message of [...(report.errors ?? []), ...report.warnings]) expect(message).toMatch(/^\P{Cc}+$/u);
  if (!report.ok) return expect(report.errors).not.toEqual([]);

  const { catalog } = report;
  expect(JSON.parse(JSON.stringify(catalog))).toStrictEqual(catalog);
  const nodeIds = catalog.nodes.map(({ nodeId }) => nodeId);
  const idLists = [catalog.items, catalog.npcs, catalog.resources].map((list) => list.map(({ id }) => id));
  for (const ids of [...idLists, nodeIds]) expect(new Set(ids.map((id) => idSchema.parse(id))).size).toBe(ids.length);

  const { results } = new Sandbox(catalog).tick([
    { type: "player.join", playerId: "p" },
    ...catalog.npcs.map(({ id }) => ({ type: "mob.kill", npcId: id, position })),
    ...nodeIds.map((nodeId) => ({ type: "resource.gather", playerId: "p", nodeId })),
    { type: "player.kill", playerId: "p" },
  ]);
  expect(results.filter((result) => !result.ok && result.code !== "inventory_full")).toEqual([]);
}

test("the game that the fuzzers start from loads cleanly", () => {
  expect(read(GAME)).toMatchObject({ ok: true, warnings: [] });
});

test("any value in any place is loaded soundly or refused", () => {
  const awkward = [undefined, 0, -1, 0.5, 2 ** 31 - 1, 1e308, "-0", "7", "true", "", "\ud800", "ore", "x".repeat(128)];
  const value = fc.oneof(fc.constantFrom(...awkward), fc.jsonValue({ maxDepth: 2, stringUnit: "binary" }));
  const edit = fc.tuple(fc.constantFrom(...pathsIn(GAME).slice(1)), value);
  const property = fc.property(edit, ([path, replacement]) => {
    const game = JSON.parse(JSON.stringify(GAME));
    path.slice(0, -1).reduce((parent, key) => parent[key], game)[path.at(-1)] = replacement;
    expectSound(read(game));
  });
  fc.assert(property, { ...SETTINGS, numRuns: 3000 });
});

test("any damage to a file's bytes is loaded soundly or refused", () => {
  const tokens = ["-", "e9", "e999", ".", ",", '"', "\\", "/*", "//", "[", "}", "“", "\0", "null"];
  const insertion = fc.oneof(
    fc.uint8Array({ maxLength: 4 }),
    fc.constantFrom(...tokens).map((token) => Buffer.from(token)),
  );
  const damage = fc.record({ file: fc.constantFrom(...Object.keys(GAME)), at: fc.nat(), cut: fc.nat(3), insertion });
  const property = fc.property(damage, ({ file, at, cut, insertion }) => {
    const bytes = Buffer.from(JSON.stringify(GAME[file]));
    const start = at % bytes.length;
    const damaged = Buffer.concat([bytes.subarray(0, start), insertion, bytes.subarray(start + cut)]);
    expectSound(read({ ...GAME, [file]: damaged }));
  });
  fc.assert(property, SETTINGS);
});
