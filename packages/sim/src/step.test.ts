import { eventSchema } from "@sexton/protocol";
import { describe, expect, test } from "vitest";
import { step } from "./step.ts";
import { LOADOUT, STAFF, TestWorld, TOWN, WILDERNESS } from "./testing/index.ts";

function busyWorld(seed) {
  const world = new TestWorld({}, seed);
  const { playerId, gravestoneId, deathId } = world.bury();
  world.kill(world.join(LOADOUT, WILDERNESS), { killerId: playerId });
  world.tick(Array(20).fill({ type: "mob.kill", npcId: "goblin", position: TOWN, killerId: playerId }));
  world.ok({ type: "gravestone.open", playerId, gravestoneId }, { type: "staff.restore", deathId, ...STAFF });
  world.advance(300);
  return world;
}

describe("a tick", () => {
  test("runs input, then player respawns, then resource respawns, then cleanup", () => {
    const world = new TestWorld({ rules: { deathAnimationTicks: 4, groundDespawnTicks: 4 } });
    const playerId = world.join();
    world.ok(
      { type: "ground.spawn", itemId: "bones", quantity: 1, position: TOWN },
      { type: "resource.place", nodeId: "rock", resourceId: "copper_rock", position: TOWN },
      { type: "resource.gather", playerId, nodeId: "rock" },
      { type: "player.kill", playerId },
    );
    world.advance(3);
    const { events } = world.tick([{ type: "mob.kill", npcId: "goblin", position: WILDERNESS }]);
    const landmarks = ["ENTITY_DEATH", "PLAYER_RESPAWNED", "RESOURCE_RESPAWNED", "ITEM_DESPAWNED"];
    expect(events.map(({ type }) => type).filter((type) => landmarks.includes(type))).toEqual(landmarks);
  });

  test("runs commands in the order sent, movement and combat alike, and a bad one blocks no other", () => {
    const world = new TestWorld();
    const playerId = world.join();
    const move = { type: "player.move", playerId, position: WILDERNESS };
    const { results } = world.tick([null, { type: "player.kill", playerId }, move]);
    expect(results).toMatchObject([{ code: "invalid_command" }, { zoneType: "SAFE_AREA" }, { code: "player_dead" }]);
  });

  test("tells each changed player the net change to their holdings, once", () => {
    const world = new TestWorld();
    const playerId = world.join({ coins: 5 });
    const { events } = world.tick([
      { type: "item.grant", playerId, itemId: "bronze_sword", quantity: 1 },
      { type: "item.equip", playerId, itemId: "bronze_sword" },
      { type: "item.consume", playerId, itemId: "coins", quantity: 2 },
    ]);
    expect(events).toMatchObject([
      {
        type: "HOLDINGS_CHANGED",
        to: playerId,
        changes: [
          { container: "equipment", slot: "weapon", itemId: "bronze_sword", delta: 1 },
          { container: "inventory", itemId: "coins", delta: -2 },
        ],
      },
    ]);
  });

  test("audits what the worker reports about failed saves", () => {
    const notice = { action: "DEATH_PERSIST_DESYNC", playerId: "ann", failureReason: "disk full" };
    const input = { timeMs: 0, commands: [], recalled: { players: [], deaths: [] }, notices: [notice] };
    expect(step(new TestWorld().world, input).audit).toEqual([{ ...notice, success: false }]);
  });
});

test("the same seed and commands give the same events, and another seed other loot", () => {
  expect(busyWorld(1).events).toEqual(busyWorld(1).events);
  expect(busyWorld(1).events).not.toEqual(busyWorld(2).events);
});

test("events are numbered from 1 without a gap, and each has its published shape", () => {
  const { events } = busyWorld(1);
  expect(events.map((event) => event.seq)).toEqual(events.map((_, index) => index + 1));
  expect(events.map((event) => eventSchema.parse(event))).toEqual(events);
});
