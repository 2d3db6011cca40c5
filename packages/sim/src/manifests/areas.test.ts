import { expect, test } from "vitest";
import { idSchema } from "../commands/schemas.ts";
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
