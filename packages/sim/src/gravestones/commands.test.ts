import { describe, expect, test } from "vitest";
import { DROPPED, LOADOUT, TestWorld, tally } from "../testing/index.ts";

describe("looting a gravestone", () => {
  test("empties it, removes it at once and clears the lock", () => {
    const world = new TestWorld();
    const { playerId, deathId, gravestoneId } = world.bury();
    const loot = { type: "gravestone.loot", playerId, gravestoneId };
    expect(world.tick([loot, loot]).results.map((result) => result.code)).toEqual([undefined, "not_found"]);
    expect(world.owned(playerId)).toEqual(LOADOUT);
    expect(world.death(deathId)).toMatchObject({ lock: null, gravestone: null });
    expect(world.fates(deathId).recovered).toEqual(DROPPED);
    expect(world.eventsOf("CORPSE_EMPTY")).toMatchObject([{ corpseId: gravestoneId, playerId }]);
    expect(world.auditOf("LOOT_SUCCESS")).toMatchObject([{ playerId, deathId }]);
  });

  test("is for the owner alone", () => {
    const world = new TestWorld();
    const { gravestoneId } = world.bury();
    const thief = world.join();
    expect(world.refusal({ type: "gravestone.loot", playerId: thief, gravestoneId })).toBe("not_owner");
    expect(world.auditOf("LOOT_FAILED")).toMatchObject([{ playerId: thief, failureReason: "not_owner" }]);
  });

  test("takes all that fits, passing over what doesn't, and leaves the rest", () => {
    const world = new TestWorld();
    const { playerId, deathId, gravestoneId } = world.bury();
    world.ok(
      { type: "item.grant", playerId, itemId: "coins", quantity: 1 },
      { type: "item.grant", playerId, itemId: "bones", quantity: 22 },
    );
    const loot = { type: "gravestone.loot", playerId, gravestoneId };
    expect(tally(world.ok(loot).items)).toEqual({ shark: 2, coins: 50_000 });
    expect(tally(world.death(deathId).gravestone.items)).toEqual({ shark: 7 });
    expect(world.eventsOf("GRAVESTONE_UPDATED")).toMatchObject([{ lootItemCount: 7 }]);
    expect(world.refusal(loot)).toBe("inventory_full");
  });
});

test("opening a gravestone shows its contents to that player alone, owner or not", () => {
  const world = new TestWorld();
  const { gravestoneId } = world.bury();
  const visitor = world.join();
  expect(tally(world.ok({ type: "gravestone.open", playerId: visitor, gravestoneId }).items)).toEqual(DROPPED);
  expect(world.eventsOf("CORPSE_LOOT")).toMatchObject([{ audience: "player", to: visitor, corpseId: gravestoneId }]);
  expect(JSON.stringify(world.events.filter((event) => event.audience === "all"))).not.toContain("shark");
});
