import { describe, expect, test } from "vitest";
import { DROPPED, KEPT, LOADOUT, STAFF, TestWorld, tally } from "../testing/index.ts";

const staff = (type, deathId) => ({ type: `staff.${type}`, deathId, ...STAFF });

describe("a reclaim", () => {
  test("takes back what is still held of a restore, and no more", () => {
    const world = new TestWorld();
    const { playerId, deathId } = world.bury();
    expect(world.refusal(staff("reclaim", deathId))).toBe("not_held");
    world.ok(staff("restore", deathId));
    world.ok({ type: "item.consume", playerId, itemId: "coins", quantity: 20_000 });
    expect(tally(world.ok(staff("reclaim", deathId)).items)).toEqual({ shark: 9, coins: 30_000 });
    expect(world.refusal(staff("reclaim", deathId))).toBe("not_held");
    expect(world.owned(playerId)).toEqual(KEPT);
    expect(tally(world.death(deathId).fates.filter((fate) => fate.cause === "reclaimed"))).toEqual({
      shark: 9,
      coins: 30_000,
    });
  });

  test("takes from the delivery, then the inventory, then equipment", () => {
    const world = new TestWorld({ rules: { itemsKeptOnDeath: 0, inventorySlots: 3 } });
    const { playerId, deathId } = world.bury({ bronze_sword: 3 });
    world.ok({ type: "item.grant", playerId, itemId: "bones", quantity: 2 }, staff("restore", deathId));
    world.ok({ type: "item.equip", playerId, itemId: "bronze_sword" });
    expect(world.tick([staff("reclaim", deathId)]).ledger.map((entry) => entry.fromKind)).toEqual([
      "delivery",
      "inventory",
      "weapon",
    ]);
  });

  test("can itself be undone by another restore", () => {
    const world = new TestWorld();
    const { playerId, deathId } = world.bury();
    const { recreated } = world.ok(staff("restore", deathId), staff("reclaim", deathId), staff("restore", deathId));
    expect([tally(recreated), world.owned(playerId)]).toEqual([DROPPED, LOADOUT]);
  });
});
