import { describe, expect, test } from "vitest";
import { TestWorld, tally } from "../testing/index.ts";

const grant = (playerId, itemId, quantity, rest = {}) => ({ type: "item.grant", playerId, itemId, quantity, ...rest });

describe("an inventory", () => {
  test("lists items in order of arrival, a stackable in one slot and any other in a slot a unit", () => {
    const world = new TestWorld();
    const playerId = world.join({ coins: 5, bones: 1, shark: 1 });
    world.ok(grant(playerId, "bones", 1), grant(playerId, "coins", 2));
    expect(world.player(playerId).inventory.map(({ itemId, quantity }) => `${quantity} ${itemId}`)).toEqual([
      "7 coins",
      "1 bones",
      "1 shark",
      "1 bones",
    ]);
  });

  test("has 28 slots, and when they are full still adds to a stack", () => {
    const world = new TestWorld();
    const playerId = world.join({ coins: 1, bones: 27 });
    expect(world.refusal(grant(playerId, "arrows", 1))).toBe("inventory_full");
    expect(world.send(grant(playerId, "coins", 1)).ok).toBe(true);
  });

  test("holds at most 2,147,483,647 of a stackable, and starts no second stack", () => {
    const world = new TestWorld();
    expect(world.refusal(grant(world.join({ coins: 2_147_483_647 }), "coins", 1))).toBe("inventory_full");
  });
});

describe("a grant", () => {
  test("is all or nothing", () => {
    const world = new TestWorld();
    expect(world.refusal(grant(world.join({ bones: 26 }), "shark", 3))).toBe("inventory_full");
  });

  test("that may overflow sends what can't be taken to the delivery, however much it is", () => {
    const world = new TestWorld();
    const playerId = world.join({ bones: 26 });
    world.ok(grant(playerId, "shark", 2_147_483_647, { overflow: "deliver" }));
    const { inventory, delivery } = world.player(playerId);
    expect([tally(inventory), tally(delivery)]).toEqual([{ bones: 26, shark: 2 }, { shark: 2_147_483_645 }]);
  });

  test("and a consumption work offline, but not for the dead, who can only be owed", () => {
    const world = new TestWorld();
    const playerId = world.join();
    const consume = { type: "item.consume", playerId, itemId: "coins", quantity: 2 };
    world.ok({ type: "player.leave", playerId });
    world.ok(grant(playerId, "coins", 5), consume);
    expect(world.owned(playerId)).toEqual({ coins: 3 });
    world.kill(playerId);
    expect([world.refusal(grant(playerId, "coins", 1)), world.refusal(consume)]).toEqual([
      "player_dead",
      "player_dead",
    ]);
    world.ok(grant(playerId, "shark", 1, { overflow: "deliver" }));
    expect(tally(world.player(playerId).delivery)).toEqual({ shark: 1 });
  });
});

test("a consumption takes from the inventory only, and no more than is held", () => {
  const world = new TestWorld();
  const playerId = world.join({ arrows: 5, shark: 1 });
  world.ok({ type: "item.equip", playerId, itemId: "arrows" });
  expect(world.refusal({ type: "item.consume", playerId, itemId: "arrows", quantity: 1 })).toBe("not_held");
  expect(world.refusal({ type: "item.consume", playerId, itemId: "shark", quantity: 2 })).toBe("not_held");
});
