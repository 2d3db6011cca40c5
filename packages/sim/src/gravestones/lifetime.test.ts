import { describe, expect, test } from "vitest";
import { DROPPED, KEPT, STAFF, TestWorld, TOWN, tally } from "../testing/index.ts";

describe("a gravestone", () => {
  test("appears where the player died, and shows everyone only its number of stacks", () => {
    const world = new TestWorld();
    const { playerId, deathId, gravestoneId } = world.bury();
    const view = { gravestoneId, deathId, playerId, position: TOWN, lootItemCount: 10, expiresAtTick: world.now + 500 };
    expect(world.snapshot().gravestones).toEqual([view]);
    expect(world.eventsOf("GRAVESTONE_SPAWNED")).toEqual([
      { ...view, type: "GRAVESTONE_SPAWNED", audience: "all", tick: world.now, seq: expect.any(Number) },
    ]);
  });

  test("warns its owner 100 ticks before the end", () => {
    const world = new TestWorld();
    const { playerId, expiresAtTick } = world.bury();
    world.advanceTo(expiresAtTick);
    expect(world.eventsOf("GRAVESTONE_WARNING")).toMatchObject([
      { audience: "player", to: playerId, tick: expiresAtTick - 100, expiresAtTick },
    ]);
  });

  test("that lasts less than the warning time warns at once", () => {
    const world = new TestWorld({ rules: { gravestoneTicks: 10 } });
    world.bury();
    expect(world.eventsOf("GRAVESTONE_WARNING")).toMatchObject([{ tick: world.now }]);
  });

  test("drops what is left at expiry, public, for 200 ticks more", () => {
    const world = new TestWorld();
    const { playerId, deathId, gravestoneId, expiresAtTick } = world.bury();
    const stranger = world.join();
    world.advanceTo(expiresAtTick - 1);
    expect(world.lying(TOWN)).toEqual({});
    world.advance(1);
    expect(tally(world.pile(TOWN, stranger).items)).toEqual(DROPPED);
    expect(world.eventsOf("DEATH_HEADSTONE_EXPIRED")).toMatchObject([{ headstoneId: gravestoneId, playerId, deathId }]);
    expect(world.eventsOf("GRAVESTONE_REMOVED")).toMatchObject([{ gravestoneId, cause: "expired" }]);
    world.advance(199);
    expect(world.lying(TOWN)).toEqual(DROPPED);
    world.advance(1);
    expect(world.fates(deathId)).toEqual({ kept: KEPT, destroyed: DROPPED });
  });

  test("can still be looted by a command of the tick in which it expires", () => {
    const world = new TestWorld();
    const { playerId, gravestoneId, expiresAtTick } = world.bury();
    world.advanceTo(expiresAtTick - 1);
    expect(tally(world.ok({ type: "gravestone.loot", playerId, gravestoneId }).items)).toEqual(DROPPED);
    expect(world.eventsOf("DEATH_HEADSTONE_EXPIRED")).toEqual([]);
  });

  test("that staff extend expires at its new tick, after a new warning", () => {
    const world = new TestWorld();
    const { gravestoneId, expiresAtTick } = world.bury();
    world.advanceTo(expiresAtTick - 10);
    expect(world.ok({ type: "staff.extendGravestone", gravestoneId, ticks: 300, ...STAFF }).expiresAtTick).toBe(
      expiresAtTick + 300,
    );
    world.advance(400);
    expect(world.eventsOf("GRAVESTONE_UPDATED")).toMatchObject([{ expiresAtTick: expiresAtTick + 300 }]);
    expect(world.eventsOf("GRAVESTONE_WARNING").map((event) => event.tick)).toEqual([
      expiresAtTick - 100,
      expiresAtTick + 200,
    ]);
    expect(world.eventsOf("GRAVESTONE_REMOVED")).toMatchObject([{ tick: expiresAtTick + 300 }]);
  });
});
