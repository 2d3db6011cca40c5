import { describe, expect, test } from "vitest";
import { STAFF, TestWorld, TOWN, WILDERNESS } from "../testing/index.ts";

describe("joining", () => {
  test("for the first time without a position starts at the respawn position, named by the id", () => {
    const world = new TestWorld();
    world.ok({ type: "player.join", playerId: "ann" });
    expect(world.player("ann")).toMatchObject({ name: "ann", online: true, position: { x: 0, y: 10, z: 0 } });
  });

  test("again finds the name, position and holdings as they were left", () => {
    const world = new TestWorld();
    const playerId = world.join({ coins: 3 }, WILDERNESS);
    world.ok({ type: "player.join", playerId, name: " <Ann> " });
    const before = world.player(playerId);
    world.ok({ type: "player.leave", playerId });
    world.ok({ type: "player.join", playerId });
    expect(world.player(playerId)).toEqual({ ...before, name: "Ann" });
  });

  test("under a test player's id is refused", () => {
    expect(new TestWorld().refusal({ type: "player.join", playerId: "sexton-test-1" })).toBe("invalid_command");
  });
});

test("a move is clamped to the world's bounds", () => {
  const world = new TestWorld();
  const playerId = world.join();
  world.ok({ type: "player.move", playerId, position: { x: -1e9, y: 501, z: 10_000.5 } });
  expect(world.player(playerId).position).toEqual({ x: -10_000, y: 500, z: 10_000 });
});

test.each([
  ["player.leave", "player_offline"],
  ["player.kill", "player_dead"],
])("after %s, a player can't move, drop, pick up, open, loot, gather, equip, unequip or claim", (type, code) => {
  const world = new TestWorld({ rules: { deathAnimationTicks: 100 } });
  const { playerId, gravestoneId } = world.bury();
  world.ok({ type: "resource.place", nodeId: "rock", resourceId: "copper_rock", position: TOWN });
  const [entityId] = world.ok({ type: "ground.spawn", itemId: "bones", quantity: 1, position: TOWN }).entityIds;
  world.ok({ type, playerId });
  const acts = [
    { type: "player.move", position: TOWN },
    { type: "item.drop", itemId: "shark", quantity: 1 },
    { type: "item.pickup", entityId },
    { type: "gravestone.open", gravestoneId },
    { type: "gravestone.loot", gravestoneId },
    { type: "resource.gather", nodeId: "rock" },
    { type: "item.equip", itemId: "dragon_scimitar" },
    { type: "item.unequip", slot: "weapon" },
    { type: "delivery.claim" },
  ];
  expect(acts.map((act) => world.refusal({ ...act, playerId }))).toEqual(acts.map(() => code));
});

test("disconnecting everyone takes every player offline", () => {
  const world = new TestWorld();
  const players = [world.join(), world.join()];
  world.ok({ type: "world.disconnectAll" });
  expect(players.map((playerId) => world.player(playerId).online)).toEqual([false, false]);
});

test("memory holds no player or death that is no longer involved in anything", () => {
  const world = new TestWorld();
  const { playerId, deathId, expiresAtTick } = world.bury();
  const held = () => [world.world.players.size, world.world.deaths.size];
  world.ok({ type: "player.leave", playerId });
  expect(held()).toEqual([1, 1]);
  world.advanceTo(expiresAtTick + 200);
  expect(held()).toEqual([0, 0]);
  world.ok({ type: "staff.restore", deathId, ...STAFF });
  expect(held()).toEqual([0, 0]);
});

test.each([".", ".."])("the id %s, which no URL can name, is refused for a new player or node", (id) => {
  const world = new TestWorld();
  expect(world.refusal({ type: "player.join", playerId: id })).toBe("invalid_command");
  const node = { type: "resource.place", nodeId: id, resourceId: "copper_rock", position: { x: 0, y: 0, z: 0 } };
  expect(world.refusal(node)).toBe("invalid_command");
});
