import { idSchema } from "@sexton/protocol";
import { expect, test } from "vitest";
import { BOUNDS, errorsIn, load, read } from "./fixtures.ts";

const areas = (group) => ({ "world-areas.json": { version: 2, _comment: "c", level3Areas: {}, group } });
const home = (fields) => areas({ home: { safeZone: true, bounds: BOUNDS, ...fields } });
const at = (resourceId, x, z) => ({ resourceId, position: { x, y: 0, z } });

function place(resources, ids = ["oak", "elm"]) {
  return load({ ...home({ resources }), "resources.json": ids.map((id) => ({ id, respawnTicks: 1 })) });
}

test.each([
  ["town", { safeZone: true }, "SAFE_AREA"],
  ["pit", { safeZone: true, pvpEnabled: true }, "WILDERNESS"],
  ["field", {}, "WILDERNESS"],
  ["duel_arena", { safeZone: true }, "DUEL_ARENA"],
])("the area %s with %j is %s", (id, flags, zoneType) => {
  expect(load(areas({ [id]: { bounds: BOUNDS, ...flags } })).areas).toEqual([
    { id, name: id, zoneType, bounds: BOUNDS },
  ]);
});

test("an area that is nearly called duel_arena warns", () => {
  expect(load(home({ id: "Duel-Arena" })).warnings).toEqual([expect.stringContaining("isn't an arena")]);
});

test("an arena's size is its side, and it isn't counted as an area", () => {
  const report = read({ "duel-arenas.json": { arenas: [{ center: { x: 100, z: 50 }, size: 15 }], lobby: {} } });
  const bounds = { minX: 92.5, maxX: 107.5, minZ: 42.5, maxZ: 57.5 };
  expect(report.catalog.areas).toContainEqual(expect.objectContaining({ zoneType: "DUEL_ARENA", bounds }));
  expect(report.counts.areas).toBe(1);
});

test.each([
  [{ bounds: undefined }, '"bounds" is missing'],
  [{ bounds: { ...BOUNDS, maxZ: undefined } }, '"maxZ" is missing'],
  [{ bounds: { ...BOUNDS, minX: 11 } }, "minX, 11, is more than maxX, 10"],
])("an area with %j is an error", (fields, error) => {
  expect(errorsIn(home(fields))).toEqual([expect.stringContaining(error)]);
});

test("an area id used in two groups is an error", () => {
  const group = { home: { bounds: BOUNDS } };
  expect(errorsIn({ "world-areas.json": { a: group, b: group } })).toEqual([
    expect.stringContaining('duplicate area id "home"'),
  ]);
});

test("a respawn position outside every safe area warns", () => {
  expect(load({ "rules.json": { respawnPosition: { x: -10, z: 0 } } }).warnings).toEqual([
    expect.stringContaining("respawnPosition (x -10, z 0) isn't in a safe area"),
  ]);
});

test("a node keeps its id when the list is reordered or added to", () => {
  const before = place([at("oak", 1, 2), at("oak", 1.5, 2)]).nodes;
  const after = place([at("elm", 1, 2), at("oak", 1.5, 2), at("oak", 1, 2)]).nodes;
  expect(before.map(({ nodeId }) => nodeId)).toEqual(["oak_1_0_2", "oak_1.5_0_2"]);
  expect(after).toEqual(expect.arrayContaining(before));
});

test("the nodes of a resource with a very long id get ids that are valid and distinct", () => {
  const id = `a${"🌳".repeat(63)}`;
  const ids = place([at(id, 1, 2), at(id, 1, 3)], [id]).nodes.map(({ nodeId }) => idSchema.parse(nodeId));
  expect(new Set(ids).size).toBe(2);
});

test("a repeated node and one of an undefined resource are skipped with a warning", () => {
  const { nodes, warnings } = place([at("oak", 1, 2), at("oak", 1, 2), at("yew", 3, 3)]);
  expect(nodes).toHaveLength(1);
  expect(warnings).toEqual([
    expect.stringContaining("repeats the node oak_1_0_2"),
    expect.stringContaining('no resource "yew"'),
  ]);
});

test.each([
  ["bounds", { bounds: BOUNDS }, BOUNDS],
  ["bounds and a centre", { bounds: BOUNDS, center: { x: 1, z: 1 } }, BOUNDS],
  [
    "a square as well as bounds",
    { bounds: BOUNDS, center: { x: 1, z: 1 }, size: 2 },
    { minX: 0, maxX: 2, minZ: 0, maxZ: 2 },
  ],
])("an arena may be given by %s", (_, arena, bounds) => {
  expect(load({ "duel-arenas.json": { arenas: [arena] } }).areas[0]).toMatchObject({ zoneType: "DUEL_ARENA", bounds });
});

test("an arena with neither a size nor bounds is an error that names both", () => {
  expect(errorsIn({ "duel-arenas.json": [{ center: { x: 1, z: 1 } }] })).toEqual([
    expect.stringMatching(/"size".*"bounds"/),
  ]);
});

test("an area's own death policy warns, and says which rules hold", () => {
  expect(load(home({ deathCustodyPolicy: { mode: "private_grave" } })).warnings).toEqual([
    expect.stringMatching(/home: its "deathCustodyPolicy" is ignored.*SAFE_AREA/),
  ]);
});

test("a node is on its area's layer unless it names another, and a numbered layer is ignored", () => {
  const resources = [undefined, "roof"].map((layer) => ({ resourceId: "rock", position: { x: 1, z: 1, layer } }));
  const { areas, nodes, warnings } = load({
    "resources.json": [{ id: "rock", respawnTicks: 1 }],
    "world-areas.json": {
      town: { safeZone: true, bounds: BOUNDS, layer: 0, resources: resources.slice(0, 1) },
      attic: { bounds: BOUNDS, layer: "attic", resources },
    },
  });
  expect(areas.map(({ layer }) => layer)).toEqual([undefined, "attic"]);
  expect(nodes.map(({ nodeId }) => nodeId)).toEqual(["rock_1_0_1", "rock_1_0_1@attic", "rock_1_0_1@roof"]);
  expect(warnings).toEqual([expect.stringContaining("town.layer: must be an id in quotes, not 0; it is ignored")]);
});
