import { describe, expect, test } from "vitest";
import { DROPPED, itemsOf, KEPT, LOADOUT, STAFF, TestWorld, tally, WILDERNESS } from "../testing/index.ts";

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

describe("reclaiming a minted copy", () => {
  /** A wilderness death of three sharks, of which the killer took `taken`. */
  function robbed(taken) {
    const world = new TestWorld();
    const [playerId, killerId] = [world.join({ shark: 3 }, WILDERNESS), world.join({}, WILDERNESS)];
    const deathId = world.kill(playerId, { killerId });
    for (const { entityId } of world.pile(WILDERNESS).items.slice(0, taken)) {
      world.ok({ type: "item.pickup", playerId: killerId, entityId });
    }
    world.advance(5);
    world.ok({ ...staff("restore", deathId), includeTaken: true });
    return { world, playerId, killerId, deathId };
  }

  test("leaves the unit taken, so that only another approved restore can make it again", () => {
    const { world, killerId, deathId } = robbed(3);
    world.ok(staff("reclaim", deathId));
    expect(world.death(deathId).fates).toMatchObject([{ fate: "taken", by: killerId, quantity: 3 }]);
    expect(world.refusal(staff("restore", deathId))).toBe("nothing_to_restore");
    expect(tally(world.ok({ ...staff("restore", deathId), includeTaken: true }).minted)).toEqual({ shark: 3 });
  });

  test("comes before the units that were moved", () => {
    const { world, playerId, deathId } = robbed(1);
    world.ok({ type: "item.consume", playerId, itemId: "shark", quantity: 1 }, staff("reclaim", deathId));
    expect(world.fates(deathId)).toEqual({ taken: { shark: 1 }, destroyed: { shark: 1 }, restored: { shark: 1 } });
  });
});

describe("undoing one restore", () => {
  function restoredTwice() {
    const world = new TestWorld();
    const { playerId, deathId } = world.bury();
    const restore = (coins) => world.ok({ ...staff("restore", deathId), items: itemsOf({ coins }) }).restoreId;
    const reclaim = (rest) => ({ ...staff("reclaim", deathId), ...rest });
    return { world, playerId, older: restore(40), newer: restore(500), reclaim };
  }

  test("leaves the other, and works in parts until nothing of it is left", () => {
    const { world, playerId, older, reclaim } = restoredTwice();
    expect(world.refusal(reclaim({ restoreId: older, items: itemsOf({ coins: 41 }) }))).toBe("not_held");
    world.ok(reclaim({ restoreId: older, items: itemsOf({ coins: 10 }) }));
    expect(tally(world.ok(reclaim({ restoreId: older })).items)).toEqual({ coins: 30 });
    expect(world.refusal(reclaim({ restoreId: older }))).toBe("not_held");
    expect(world.owned(playerId)).toEqual({ ...KEPT, coins: 500 });
  });

  test("starts with the newest when none is named", () => {
    const { world, older, newer, reclaim } = restoredTwice();
    world.ok(reclaim({ items: itemsOf({ coins: 510 }) }));
    expect(world.refusal(reclaim({ restoreId: newer }))).toBe("not_held");
    expect(tally(world.ok(reclaim({ restoreId: older })).items)).toEqual({ coins: 30 });
  });
});
