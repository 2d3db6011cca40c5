import { describe, expect, test } from "vitest";
import { DROPPED, LOADOUT, TestWorld, tally, WILDERNESS } from "../testing/index.ts";

describe("a lock", () => {
  test("outlives the respawn, and follows the items from the gravestone to the ground", () => {
    const world = new TestWorld();
    const { playerId, deathId, gravestoneId, expiresAtTick } = world.bury();
    expect(world.death(deathId).lock).toMatchObject({ gravestoneId, groundItemIds: [] });
    world.advanceTo(expiresAtTick);
    const { lock } = world.death(deathId);
    expect([lock.gravestoneId, lock.groundItemIds.length, tally(lock.items)]).toEqual([undefined, 10, DROPPED]);
    expect(world.player(playerId).locks).toEqual([deathId]);
    world.advance(200);
    expect([world.death(deathId).lock, world.player(playerId).locks]).toEqual([null, []]);
  });

  test("waits for the respawn even when every item is gone", () => {
    const world = new TestWorld();
    const [playerId, killerId] = [world.join({ bones: 1 }, WILDERNESS), world.join()];
    const deathId = world.kill(playerId, { killerId });
    world.ok({ type: "item.pickup", playerId: killerId, entityId: world.stackOf("bones", WILDERNESS) });
    expect(world.player(playerId).locks).toEqual([deathId]);
    world.advance(4);
    expect(world.player(playerId).locks).toEqual([]);
  });

  test("belongs to one death, so a second death leaves the first lock and gravestone alone", () => {
    const world = new TestWorld();
    const first = world.bury();
    const before = world.death(first.deathId);
    const second = world.kill(first.playerId);
    expect(world.player(first.playerId).locks).toEqual([first.deathId, second]);
    world.advance(5);
    expect(world.death(first.deathId)).toEqual(before);
    expect(world.player(first.playerId).locks).toEqual([first.deathId]);
  });

  test("that is open is announced to the server at start-up, and nothing is created again", () => {
    const world = new TestWorld();
    const { playerId, deathId } = world.bury();
    world.kill(world.join({ bones: 1 }));
    world.advance(5);
    const { seq: _seq, ...before } = world.snapshot();
    world.restart();
    const recovered = world.eventsOf("DEATH_RECOVERED");
    expect(recovered).toMatchObject([
      { audience: "server", playerId, deathId, zoneType: "SAFE_AREA", killedBy: "unknown" },
    ]);
    expect(tally(recovered[0].items)).toEqual(DROPPED);
    expect(world.snapshot()).toMatchObject(before);
  });

  test("of a player who is still dead survives a restart with its timer", () => {
    const world = new TestWorld();
    world.kill(world.join(LOADOUT));
    const diedAt = world.now;
    world.advance(2);
    world.restart();
    world.advance(10);
    expect(world.eventsOf("GRAVESTONE_SPAWNED")).toMatchObject([{ tick: diedAt + 5 }]);
  });
});
