import { describe, expect, test } from "vitest";
import { ARENA, DROPPED, KEPT, LOADOUT, STAFF, TestWorld, TOWN, tally, WILDERNESS } from "../testing/index.ts";

function deadPlayer({ units = LOADOUT, position = TOWN, offline = false, rules = {} } = {}) {
  const world = new TestWorld({ rules });
  const playerId = world.join(units, position);
  if (offline) world.ok({ type: "player.leave", playerId });
  return { world, playerId, deathId: world.kill(playerId), diedAt: world.now };
}

describe("an online player", () => {
  test("respawns five ticks after dying, in Central Haven, with the kept items and a gravestone for the rest", () => {
    const { world, playerId, deathId, diedAt } = deadPlayer();
    world.advanceTo(diedAt + 4);
    expect(world.player(playerId).dead).toBe(true);
    world.advance(1);
    const spawnPosition = { x: 0, y: 10, z: 0 };
    expect(world.player(playerId)).toMatchObject({ dead: false, position: spawnPosition });
    expect(world.owned(playerId)).toEqual(KEPT);
    expect(world.fates(deathId)).toEqual({ kept: KEPT, gravestone: DROPPED });
    expect(world.eventsOf("PLAYER_RESPAWNED")).toMatchObject([
      { playerId, deathId, spawnPosition, townName: "Central Haven", deathLocation: TOWN },
    ]);
    expect(world.eventsOf("PLAYER_SET_DEAD").map((event) => event.isDead)).toEqual([true, false]);
  });

  test("respawns at once on request, where the request says, and not again by the timer", () => {
    const { world, playerId } = deadPlayer();
    world.ok({ type: "player.respawn", playerId, position: ARENA });
    world.advance(10);
    expect(world.eventsOf("PLAYER_RESPAWNED")).toMatchObject([{ spawnPosition: ARENA }]);
    expect(world.refusal({ type: "player.respawn", playerId })).toBe("player_alive");
  });

  test("respawns in the tick of death when there is no animation", () => {
    const { world, playerId } = deadPlayer({ rules: { deathAnimationTicks: 0 } });
    expect(world.player(playerId).dead).toBe(false);
  });

  test("who died with three items or fewer gets no gravestone, and the lock clears", () => {
    const { world, playerId, deathId } = deadPlayer({ units: { shark: 3 } });
    world.advance(5);
    expect(world.death(deathId)).toMatchObject({ lock: null, gravestone: null });
    expect(world.owned(playerId)).toEqual({ shark: 3 });
  });

  test("can't hasten the respawn by joining again", () => {
    const { world, playerId, diedAt } = deadPlayer();
    world.ok({ type: "player.join", playerId });
    world.advance(10);
    expect(world.eventsOf("PLAYER_RESPAWNED")).toMatchObject([{ tick: diedAt + 5 }]);
  });
});

describe("an offline player", () => {
  test("stays dead, and respawns two ticks after joining, whatever position the join gives", () => {
    const { world, playerId, deathId } = deadPlayer();
    world.ok({ type: "player.leave", playerId });
    world.advance(50);
    world.ok({ type: "player.join", playerId, position: WILDERNESS });
    world.advance(1);
    expect(world.player(playerId)).toMatchObject({ dead: true, position: TOWN });
    world.advance(1);
    expect(world.fates(deathId)).toEqual({ kept: KEPT, gravestone: DROPPED });
  });

  test("can't ask to respawn", () => {
    const { world, playerId } = deadPlayer({ offline: true });
    expect(world.refusal({ type: "player.respawn", playerId })).toBe("player_offline");
  });

  test("is respawned 1,000 ticks after dying, audited, with the gravestone's share in the delivery", () => {
    const { world, playerId, deathId, diedAt } = deadPlayer({ offline: true });
    world.advanceTo(diedAt + 999);
    expect(world.player(playerId).dead).toBe(true);
    world.advance(1);
    const { dead, inventory, delivery, locks } = world.player(playerId);
    expect([dead, tally(inventory), tally(delivery), locks]).toEqual([false, KEPT, DROPPED, []]);
    expect(world.fates(deathId)).toEqual({ kept: KEPT, restored: DROPPED });
    expect(world.auditOf("DEATH_LOCK_STALE")).toMatchObject([{ playerId, deathId }]);
  });

  test("has the stale lock counted from the death, not from the last logout", () => {
    const { world, playerId, diedAt } = deadPlayer({ offline: true, rules: { staleLockTicks: 10 } });
    world.advanceTo(diedAt + 9);
    world.ok({ type: "player.join", playerId });
    world.ok({ type: "player.leave", playerId });
    expect(world.eventsOf("PLAYER_RESPAWNED")).toMatchObject([{ tick: diedAt + 11 }]);
  });

  test("who died in the arena has no lock to go stale, and respawns on joining", () => {
    const { world, playerId } = deadPlayer({ offline: true, position: ARENA, rules: { staleLockTicks: 10 } });
    world.advance(20);
    expect(world.player(playerId).dead).toBe(true);
    world.ok({ type: "player.join", playerId });
    world.advance(2);
    expect([world.player(playerId).dead, world.owned(playerId)]).toEqual([false, LOADOUT]);
  });

  test("whom staff respawn gets a delivery in place of a gravestone", () => {
    const { world, playerId } = deadPlayer({ offline: true });
    world.ok({ type: "staff.forceRespawn", playerId, ...STAFF });
    expect([tally(world.player(playerId).delivery), world.eventsOf("GRAVESTONE_SPAWNED")]).toEqual([DROPPED, []]);
  });
});
