import { describe, expect, test } from "vitest";
import { DROPPED, KEPT, LOADOUT, STAFF, TestWorld, TOWN, tally, WILDERNESS } from "../testing/index.ts";

const grant = (playerId, itemId, quantity) => ({ type: "item.grant", playerId, itemId, quantity });
const slots = (world, playerId) =>
  world.player(playerId).inventory.map(({ itemId, quantity }) => `${quantity} ${itemId}`);

describe("a stack of an item that has stopped stacking", () => {
  function holder(position = TOWN) {
    const world = new TestWorld();
    const playerId = world.join({ arrows: 500 }, position);
    world.restartWith({ items: { arrows: { stackable: false } } });
    return { world, playerId };
  }

  test("stays one slot, while new units take a slot each", () => {
    const { world, playerId } = holder();
    world.ok(grant(playerId, "arrows", 2));
    expect(slots(world, playerId)).toEqual(["500 arrows", "1 arrows", "1 arrows"]);
  });

  test("stays one entry when it is worn, dropped, picked up and traded", () => {
    const { world, playerId } = holder();
    const other = world.join();
    world.ok({ type: "item.equip", playerId, itemId: "arrows" }, { type: "item.unequip", playerId, slot: "arrows" });
    const { entityIds } = world.ok({ type: "item.drop", playerId, itemId: "arrows", quantity: 500 });
    expect(entityIds).toHaveLength(1);
    world.ok({ type: "item.pickup", playerId, entityId: entityIds[0] });
    world.ok({
      type: "item.exchange",
      reason: "gift",
      moves: [{ from: playerId, to: other, itemId: "arrows", quantity: 500 }],
    });
    expect(slots(world, other)).toEqual(["500 arrows"]);
  });

  test("stays one entry through a lock and a gravestone", () => {
    const { world, playerId } = holder();
    const deathId = world.kill(playerId);
    world.advance(5);
    expect(world.snapshot().gravestones).toMatchObject([{ lootItemCount: 1 }]);
    world.ok({ type: "gravestone.loot", playerId, gravestoneId: world.death(deathId).gravestone.gravestoneId });
    expect(slots(world, playerId)).toEqual(["500 arrows"]);
  });

  test("is recreated as one entry", () => {
    const { world, playerId } = holder(WILDERNESS);
    const deathId = world.kill(playerId);
    world.advance(200);
    world.ok({ type: "staff.restore", deathId, ...STAFF });
    expect(slots(world, playerId)).toEqual(["500 arrows"]);
  });
});

describe("loose units of an item that has started stacking", () => {
  const stackingSharks = { items: { shark: { stackable: true } } };

  test("keep their slots until they move, and new units join the first even when every slot is full", () => {
    const world = new TestWorld();
    const playerId = world.join({ shark: 2, bones: 26 });
    world.restartWith(stackingSharks);
    world.ok(grant(playerId, "shark", 10));
    expect(slots(world, playerId).slice(0, 2)).toEqual(["11 shark", "1 shark"]);
  });

  test("fall as one stack, and need room on the ground for only one", () => {
    const world = new TestWorld();
    const playerId = world.join({ shark: 3 });
    world.restartWith({ ...stackingSharks, rules: { maxGroundItems: 1 } });
    world.ok(grant(playerId, "shark", 1), { type: "item.drop", playerId, itemId: "shark", quantity: 4 });
    expect(world.pile(TOWN).items).toMatchObject([{ quantity: 4 }]);
  });

  test("come out of a gravestone as one stack", () => {
    const world = new TestWorld();
    const { playerId, gravestoneId } = world.bury();
    world.restartWith(stackingSharks);
    world.ok({ type: "gravestone.loot", playerId, gravestoneId });
    expect(slots(world, playerId)).toContain("10 shark");
  });
});

describe("an item that the manifests no longer define", () => {
  test("stays where it is held, keeps its value in a death, and can be restored", () => {
    const world = new TestWorld();
    const playerId = world.join(LOADOUT);
    world.restartWith({ items: { shark: null } });
    world.restartWith({ items: { shark: null } });
    const deathId = world.kill(playerId);
    world.advance(705);
    expect(world.fates(deathId)).toEqual({ kept: KEPT, destroyed: DROPPED });
    world.ok({ type: "staff.restore", deathId, ...STAFF });
    expect(world.owned(playerId)).toEqual(LOADOUT);
  });

  test("can be used up but not created by the game, until it is defined again", () => {
    const world = new TestWorld();
    const playerId = world.join({ shark: 1 });
    world.restartWith({ items: { shark: null } });
    const creations = [
      grant(playerId, "shark", 1),
      { type: "ground.spawn", itemId: "shark", quantity: 1, position: TOWN },
      { type: "item.exchange", reason: "shop", moves: [{ to: playerId, itemId: "shark", quantity: 1 }] },
    ];
    expect(creations.map((command) => world.refusal(command))).toEqual(["not_found", "not_found", "not_found"]);
    world.ok({ type: "item.consume", playerId, itemId: "shark", quantity: 1 });
    world.restartWith({});
    world.ok(...creations);
    expect(world.owned(playerId)).toEqual({ shark: 2 });
  });
});

test("a worn item that has lost its slot can still be taken off", () => {
  const world = new TestWorld();
  const playerId = world.join({ bronze_sword: 1 });
  world.ok({ type: "item.equip", playerId, itemId: "bronze_sword" });
  world.restartWith({ items: { bronze_sword: { equipSlot: undefined } } });
  world.ok({ type: "item.unequip", playerId, slot: "weapon" });
  expect(tally(world.player(playerId).inventory)).toEqual({ bronze_sword: 1 });
});

test("a node whose resource is no longer defined can't be gathered", () => {
  const world = new TestWorld({ nodes: [{ nodeId: "rock", resourceId: "copper_rock", position: TOWN }] });
  world.restartWith({ resources: [] });
  expect(world.refusal({ type: "resource.gather", playerId: world.join(), nodeId: "rock" })).toBe("not_found");
});
