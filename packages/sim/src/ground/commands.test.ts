import { describe, expect, test } from "vitest";
import { TestWorld, TOWN, WILDERNESS } from "../testing/index.ts";

const spawn = (itemId, quantity, rest = {}) => ({ type: "ground.spawn", itemId, quantity, position: TOWN, ...rest });

function dropped(itemId = "bones") {
  const world = new TestWorld();
  const [owner, stranger] = [world.join({ [itemId]: 1 }), world.join()];
  const [entityId] = world.ok({ type: "item.drop", playerId: owner, itemId, quantity: 1 }).entityIds;
  return { world, owner, stranger, entityId, droppedAt: world.now };
}

describe("a drop at tick T", () => {
  test("is the dropper's alone until it is public to the commands of tick T+100", () => {
    const { world, owner, stranger, entityId, droppedAt } = dropped();
    expect(world.pile(TOWN, owner).items).toMatchObject([{ droppedBy: owner, lootProtectionTick: droppedAt + 100 }]);
    world.advanceTo(droppedAt + 98);
    const pickup = { type: "item.pickup", playerId: stranger, entityId };
    expect(world.refusal(pickup)).toBe("protected");
    expect(world.pile(TOWN, stranger).items).toEqual([]);
    expect(world.ok(pickup).quantity).toBe(1);
    expect(world.eventsOf("ITEM_REVEALED")).toMatchObject([{ audience: "all", tick: droppedAt + 100, entityId }]);
  });

  test.each([
    ["bones", 200],
    ["quest_key", 300],
  ])("of %s is gone after tick T+%i", (itemId, ticks) => {
    const { world, entityId, droppedAt } = dropped(itemId);
    world.advanceTo(droppedAt + ticks - 1);
    expect(world.lying(TOWN)).toEqual({ [itemId]: 1 });
    world.advance(1);
    expect(world.pile(TOWN)).toMatchObject({ items: [], topItemEntityId: null });
    expect(world.eventsOf("ITEM_DESPAWNED")).toMatchObject([
      { itemId: entityId, itemType: itemId, cause: "despawned" },
    ]);
  });

  test("is told to the dropper alone while it is protected", () => {
    const { world, owner, entityId } = dropped();
    world.ok(
      { type: "item.pickup", playerId: owner, entityId },
      spawn("shark", 1, { ownerId: owner, despawnTicks: 1 }),
    );
    world.advance(200);
    const told = world.events
      .filter(({ type }) => type.startsWith("ITEM_"))
      .map(({ type, audience, to }) => [type, audience, to]);
    expect(told).toEqual(
      ["ITEM_DROPPED", "ITEM_PICKUP", "ITEM_DROPPED", "ITEM_DESPAWNED"].map((type) => [type, "player", owner]),
    );
  });
});

test("the ledger names the tile of whatever reaches or leaves the ground", () => {
  const world = new TestWorld();
  const playerId = world.join();
  const item = { playerId, itemId: "bones", quantity: 1 };
  const { ledger } = world.tick([
    { type: "item.grant", ...item },
    { type: "item.drop", ...item },
    { type: "item.pickup", playerId, entityId: "ground_1" },
  ]);
  expect(ledger.map((entry) => entry.tileKey)).toEqual([null, "10_10", "10_10"]);
});

test("a drop takes from the inventory only, and no more than is held", () => {
  const world = new TestWorld();
  const playerId = world.join({ bronze_sword: 1, coins: 5 });
  world.ok({ type: "item.equip", playerId, itemId: "bronze_sword" });
  expect(world.refusal({ type: "item.drop", playerId, itemId: "bronze_sword", quantity: 1 })).toBe("not_held");
  expect(world.refusal({ type: "item.drop", playerId, itemId: "coins", quantity: 6 })).toBe("not_held");
});

test("a spawn lasts as long as asked, but an untradeable item always lasts 300 ticks", () => {
  const world = new TestWorld();
  world.ok(spawn("bones", 1, { despawnTicks: 10 }), spawn("quest_key", 1, { despawnTicks: 10 }));
  expect(world.pile(TOWN).items.map((stack) => stack.despawnTick - world.now)).toEqual([300, 10]);
});

test("a spawn is public without an owner, or with no protection time", () => {
  const world = new TestWorld();
  const [ownerId, stranger] = [world.join(), world.join()];
  world.ok(spawn("bones", 1, { protectionTicks: 50 }), spawn("shark", 1, { ownerId, protectionTicks: 0 }));
  expect(world.pile(TOWN, stranger).items).toHaveLength(2);
});

describe("a pickup", () => {
  test("takes what fits and leaves the rest", () => {
    const world = new TestWorld();
    const playerId = world.join({ coins: 2_147_483_640 });
    const pickup = { type: "item.pickup", playerId, entityId: world.ok(spawn("coins", 100)).entityIds[0] };
    expect(world.ok(pickup).quantity).toBe(7);
    expect(world.eventsOf("ITEM_PICKUP")).toMatchObject([{ playerId, itemId: "coins", quantity: 7, remaining: 93 }]);
    expect(world.refusal(pickup)).toBe("inventory_full");
  });

  test("goes to the first of two players who reach for it in one tick", () => {
    const world = new TestWorld();
    const players = [world.join(), world.join()];
    const [entityId] = world.ok(spawn("shark", 1)).entityIds;
    const { results } = world.tick(players.map((playerId) => ({ type: "item.pickup", playerId, entityId })));
    expect(results.map((result) => result.code)).toEqual([undefined, "not_found"]);
  });

  test("of a death's item makes it recovered by the owner or taken by another, and ends its tie to the death", () => {
    const world = new TestWorld({ rules: { lootProtectionTicks: 0 } });
    const [playerId, thief] = [world.join({ shark: 2 }, WILDERNESS), world.join({}, WILDERNESS)];
    const deathId = world.kill(playerId);
    world.advance(5);
    for (const taker of [playerId, thief])
      world.ok({ type: "item.pickup", playerId: taker, entityId: world.stackOf("shark", WILDERNESS) });
    world.ok({ type: "item.drop", playerId: thief, itemId: "shark", quantity: 1 });
    world.advance(200);
    expect(world.death(deathId).fates).toMatchObject([{ fate: "recovered" }, { fate: "taken", by: thief }]);
  });
});
