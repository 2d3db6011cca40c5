import { describe, expect, test } from "vitest";
import { TestWorld, TOWN, WILDERNESS } from "../testing/index.ts";

const spawn = (itemId, quantity, rest = {}) => ({ type: "ground.spawn", itemId, quantity, position: TOWN, ...rest });
const quantities = (world) => world.pile(TOWN).items.map((stack) => stack.quantity);

describe("a pile", () => {
  test("is keyed by the floor of x and z, and its items lie at the tile's centre", () => {
    const world = new TestWorld();
    const position = { x: -0.25, y: 3, z: 7.99 };
    world.ok(spawn("bones", 1, { position }));
    expect(world.pile(position)).toMatchObject({ tileKey: "-1_7", items: [{ position: { x: -0.5, y: 3, z: 7.5 } }] });
  });

  test("lists its stacks newest first, with the newest that a viewer may see on top", () => {
    const world = new TestWorld();
    const [ownerId, stranger] = [world.join(), world.join()];
    const [older, newer, secret] = [spawn("bones", 1), spawn("shark", 1), spawn("coins", 1, { ownerId })].map(
      (command) => world.ok(command).entityIds[0],
    );
    expect(world.pile(TOWN).items.map((stack) => stack.entityId)).toEqual([secret, newer, older]);
    expect([ownerId, stranger].map((viewer) => world.pile(TOWN, viewer).topItemEntityId)).toEqual([secret, newer]);
    world.ok({ type: "item.pickup", playerId: stranger, entityId: newer });
    expect(world.pile(TOWN, stranger).topItemEntityId).toBe(older);
  });

  test("holds an unstackable item as one stack a unit, and a spawn makes at most 128", () => {
    const world = new TestWorld();
    expect(world.refusal(spawn("bones", 129))).toBe("invalid_command");
    world.ok(spawn("bones", 128));
    expect(quantities(world)).toEqual(Array(128).fill(1));
  });

  test("of 128 evicts its oldest stack for a new one, announced and entered like a despawn", () => {
    const world = new TestWorld();
    const [oldest] = world.ok(spawn("shark", 1)).entityIds;
    world.ok(spawn("bones", 127));
    const { ledger } = world.tick([spawn("coins", 5)]);
    expect(world.lying(TOWN)).toEqual({ bones: 127, coins: 5 });
    expect(world.eventsOf("ITEM_DESPAWNED")).toMatchObject([
      { itemId: oldest, itemType: "shark", quantity: 1, cause: "evicted" },
    ]);
    expect(ledger[0]).toMatchObject({ itemId: "shark", fromId: oldest, toKind: "sink", toId: "evicted" });
  });

  test("that is full tries merging first, and evicts nothing for it", () => {
    const world = new TestWorld({ rules: { maxPileSize: 2 } });
    world.ok(spawn("shark", 1), spawn("coins", 1), spawn("coins", 1));
    expect(world.lying(TOWN)).toEqual({ shark: 1, coins: 2 });
  });

  test("that evicts a death's item records the fate", () => {
    const world = new TestWorld({ rules: { maxPileSize: 1 } });
    const deathId = world.kill(world.join({ shark: 1, bones: 1 }, WILDERNESS));
    expect(world.death(deathId).fates).toMatchObject([
      { itemId: "shark", fate: "destroyed", cause: "evicted" },
      { itemId: "bones", fate: "ground" },
    ]);
  });
});

describe("a stackable", () => {
  test("merges into a public stack, which keeps its id and its place and takes the later despawn tick", () => {
    const world = new TestWorld();
    const [entityId] = world.ok(spawn("coins", 100)).entityIds;
    world.ok(spawn("bones", 1));
    expect(world.ok(spawn("coins", 25)).entityIds).toEqual([entityId]);
    const despawnTick = world.now + 200;
    expect(world.eventsOf("ITEM_DROPPED").at(-1)).toMatchObject({
      entityId,
      quantity: 25,
      remaining: 125,
      despawnTick,
    });
    world.ok(spawn("coins", 1, { despawnTicks: 3 }));
    world.advanceTo(despawnTick - 2);
    expect(world.pile(TOWN).items).toMatchObject([{ itemId: "bones" }, { entityId, quantity: 126, despawnTick }]);
  });

  test("merges into a stack protected for the same player, and takes the later end of protection", () => {
    const world = new TestWorld();
    const ownerId = world.join();
    world.ok(spawn("coins", 1, { ownerId }));
    world.advance(50);
    world.ok(spawn("coins", 2, { ownerId }));
    const revealTick = world.now + 100;
    world.ok(spawn("coins", 3, { ownerId, protectionTicks: 1 }));
    world.advance(120);
    expect(world.eventsOf("ITEM_REVEALED")).toMatchObject([{ tick: revealTick, quantity: 6 }]);
  });

  test("never merges between public and protected, or between two owners", () => {
    const world = new TestWorld();
    const [one, other] = [world.join(), world.join()];
    world.ok(
      spawn("coins", 1),
      spawn("coins", 2, { ownerId: one }),
      spawn("coins", 3, { ownerId: other }),
      spawn("coins", 10),
    );
    expect(quantities(world)).toEqual([3, 2, 11]);
  });

  test("makes a new stack when the sum wouldn't fit in one", () => {
    const world = new TestWorld();
    world.ok(spawn("coins", 2_147_483_640), spawn("coins", 7), spawn("coins", 1));
    expect(quantities(world)).toEqual([1, 2_147_483_647]);
  });

  test("gives up the oldest death's units first when part of a merged stack is taken", () => {
    const world = new TestWorld();
    const killerId = world.join({ coins: 2_147_483_647 - 35 });
    const [first, second] = [30, 12].map((coins) => world.kill(world.join({ coins }, WILDERNESS), { killerId }));
    world.ok({ type: "item.pickup", playerId: killerId, entityId: world.stackOf("coins", WILDERNESS) });
    expect([world.fates(first), world.fates(second)]).toEqual([
      { taken: { coins: 30 } },
      { taken: { coins: 5 }, ground: { coins: 7 } },
    ]);
  });
});

describe("at the limit on ground items", () => {
  test("a drop or spawn that would pass it is refused whole, and the player keeps the item", () => {
    const world = new TestWorld({ rules: { maxGroundItems: 3 } });
    const playerId = world.join({ shark: 2 }, WILDERNESS);
    world.ok(spawn("bones", 2));
    expect(world.refusal({ type: "item.drop", playerId, itemId: "shark", quantity: 2 })).toBe("ground_full");
    expect(world.refusal(spawn("bones", 2))).toBe("ground_full");
    expect(world.send({ type: "item.drop", playerId, itemId: "shark", quantity: 1 }).ok).toBe(true);
  });

  test("a merge or an eviction adds no stack, and so is allowed", () => {
    const world = new TestWorld({ rules: { maxGroundItems: 2, maxPileSize: 2 } });
    world.ok(spawn("bones", 1), spawn("coins", 1), spawn("coins", 1), spawn("shark", 1));
    expect(world.lying(TOWN)).toEqual({ coins: 2, shark: 1 });
  });

  test("which is 65,536 by default, one more is refused", () => {
    const world = new TestWorld();
    world.ok(...Array.from({ length: 512 }, (_, x) => spawn("bones", 128, { position: { x, y: 0, z: 0 } })));
    expect(world.send(spawn("bones", 1)).code).toBe("ground_full");
  });
});
