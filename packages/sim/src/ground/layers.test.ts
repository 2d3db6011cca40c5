import { expect, test } from "vitest";
import { area, STAFF, TestWorld, TOWN, tally, WILDERNESS } from "../testing/index.ts";

const spawn = (quantity, position) => ({ type: "ground.spawn", itemId: "coins", quantity, position });

test("piles on different layers never meet", () => {
  const world = new TestWorld();
  const upstairs = { ...TOWN, layer: "attic" };
  world.ok(spawn(7, TOWN), spawn(500, upstairs));
  expect(world.lying(TOWN)).toEqual({ coins: 7 });
  expect(world.pile(upstairs)).toMatchObject({
    tileKey: "10_10@attic",
    items: [{ quantity: 500, position: { layer: "attic" } }],
  });
});

test("an area with a layer counts only there, and wins over smaller ones that have none", () => {
  const areas = [
    area("hall", "SAFE_AREA", [0, 20, 0, 20]),
    { ...area("crypt", "WILDERNESS", [-99, 99, -99, 99]), layer: "below" },
  ];
  const world = new TestWorld({ areas });
  const zoneOn = (layer) => world.death(world.kill(world.join({}, { ...TOWN, layer }))).zoneType;
  expect([undefined, "below", "above"].map(zoneOn)).toEqual(["SAFE_AREA", "WILDERNESS", "SAFE_AREA"]);
});

test("the rules set how far the world reaches, and far tiles keep their own piles", () => {
  const world = new TestWorld({ rules: { worldBounds: 50_000 } });
  world.ok(spawn(1, { x: 0, y: 0, z: 20_001 }), spawn(2, { x: 1, y: 0, z: 0 }), spawn(3, { x: 0, y: 0, z: 99_999 }));
  expect(
    [
      [0, 20_001],
      [1, 0],
      [0, 50_000],
    ].map(([x, z]) => world.lying({ x, z }).coins),
  ).toEqual([1, 2, 3]);
});

test("a death's units in a stack that the game removes can be restored", () => {
  const world = new TestWorld();
  const deathId = world.kill(world.join({ coins: 5 }, WILDERNESS));
  world.ok({ type: "ground.remove", entityId: world.stackOf("coins", WILDERNESS) });
  expect(world.death(deathId).fates).toMatchObject([{ fate: "destroyed", cause: "removed" }]);
  expect(tally(world.ok({ type: "staff.restore", deathId, ...STAFF }).recreated)).toEqual({ coins: 5 });
});

test("a node of the manifests that the game removes stays away until the game places it again", () => {
  const node = { nodeId: "rock", resourceId: "copper_rock", position: TOWN };
  const world = new TestWorld({ nodes: [node] });
  world.ok(
    { type: "resource.gather", playerId: world.join(), nodeId: "rock" },
    { type: "resource.remove", nodeId: "rock" },
  );
  world.restart();
  world.advance(10);
  expect([world.snapshot().resources, world.eventsOf("RESOURCE_RESPAWNED")]).toEqual([[], []]);
  world.ok({ type: "resource.place", ...node });
  expect(world.snapshot().resources).toHaveLength(1);
});
