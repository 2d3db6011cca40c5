import { describe, expect, test } from "vitest";
import { DROPPED, KEPT, LOADOUT, TestWorld, TOWN, tally, WILDERNESS } from "../testing/index.ts";
import { rulesSchema } from "./rules.ts";

const spawn = (itemId, quantity, position = TOWN) => ({ type: "ground.spawn", itemId, quantity, position });

test("no more items can be kept on death than an inventory has slots", () => {
  expect([28, 29].map((itemsKeptOnDeath) => rulesSchema.safeParse({ itemsKeptOnDeath }).success)).toEqual([
    true,
    false,
  ]);
});

describe("when the rules shrink between runs", () => {
  test("an inventory over the limit loses nothing, and can trade but not grow", () => {
    const world = new TestWorld();
    const playerId = world.join({ bones: 10 });
    world.restartWith({ rules: { inventorySlots: 4 } });
    const buy = (quantity) => ({
      type: "item.exchange",
      reason: "shop",
      moves: [
        { from: playerId, itemId: "bones", quantity: 1 },
        { to: playerId, itemId: "shark", quantity },
      ],
    });
    expect(world.refusal({ type: "item.grant", playerId, itemId: "coins", quantity: 1 })).toBe("inventory_full");
    expect(world.refusal(buy(2))).toBe("inventory_full");
    world.ok(buy(1));
    expect(world.owned(playerId)).toEqual({ bones: 9, shark: 1 });
  });

  test("kept items that no longer fit at respawn go to the delivery, and are still kept", () => {
    const world = new TestWorld();
    const playerId = world.join(LOADOUT);
    const deathId = world.kill(playerId);
    world.restartWith({ rules: { inventorySlots: 1, itemsKeptOnDeath: 1 } });
    world.advance(5);
    expect(tally(world.player(playerId).delivery)).toEqual({ rune_platebody: 1, shark: 1 });
    expect(world.fates(deathId)).toEqual({ kept: KEPT, gravestone: DROPPED });
  });

  test("a pile over the limit loses one stack for each new one, and no more", () => {
    const world = new TestWorld();
    world.ok(spawn("bones", 10));
    world.restartWith({ rules: { maxPileSize: 2 } });
    world.ok(spawn("shark", 1));
    expect(world.lying(TOWN)).toEqual({ bones: 9, shark: 1 });
  });

  test("a ground over the limit keeps its stacks, and takes merges but no new ones", () => {
    const world = new TestWorld();
    world.ok(spawn("bones", 10), spawn("coins", 1));
    world.restartWith({ rules: { maxGroundItems: 2 } });
    expect(world.refusal(spawn("coins", 1, WILDERNESS))).toBe("ground_full");
    world.ok(spawn("coins", 1));
    expect(world.lying(TOWN)).toEqual({ bones: 10, coins: 2 });
  });

  test("deadlines that are already set stay", () => {
    const world = new TestWorld();
    const { expiresAtTick } = world.bury();
    world.restartWith({ rules: { gravestoneTicks: 1 } });
    world.advanceTo(expiresAtTick);
    expect(world.eventsOf("DEATH_HEADSTONE_EXPIRED")).toMatchObject([{ tick: expiresAtTick }]);
  });
});
