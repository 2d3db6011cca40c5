import { describe, expect, test } from "vitest";
import { DROPPED, itemsOf, KEPT, LOADOUT, STAFF, TestWorld, tally, WILDERNESS } from "../testing/index.ts";

const clearLock = (deathId) => ({ type: "staff.clearLock", deathId, ...STAFF });

describe("clearing a lock", () => {
  test("sends the gravestone's contents to the delivery", () => {
    const world = new TestWorld();
    const { playerId, deathId } = world.bury();
    expect(tally(world.ok(clearLock(deathId)).items)).toEqual(DROPPED);
    expect(world.death(deathId)).toMatchObject({ lock: null, gravestone: null });
    expect(world.owned(playerId)).toEqual(LOADOUT);
    expect(world.refusal(clearLock(deathId))).toBe("not_found");
  });

  test("respawns a player whom that death still has dead, with the kept items as kept", () => {
    const world = new TestWorld();
    const playerId = world.join(LOADOUT);
    const deathId = world.kill(playerId);
    world.ok(clearLock(deathId));
    expect([world.player(playerId).dead, world.fates(deathId)]).toEqual([false, { kept: KEPT, restored: DROPPED }]);
  });

  test("doesn't respawn a player whom a newer death has dead", () => {
    const world = new TestWorld();
    const { playerId, deathId } = world.bury();
    const newer = world.kill(playerId);
    world.ok(clearLock(deathId));
    expect(world.player(playerId)).toMatchObject({ dead: true, locks: [newer] });
  });

  test("leaves ground items where they lie, and still tracks their fates", () => {
    const world = new TestWorld();
    const deathId = world.kill(world.join(LOADOUT, WILDERNESS));
    world.ok(clearLock(deathId));
    expect([world.death(deathId).lock, world.lying(WILDERNESS)]).toEqual([null, LOADOUT]);
    world.restart();
    world.advance(200);
    expect(world.fates(deathId)).toEqual({ destroyed: LOADOUT });
  });
});

test("a compensation mints into the delivery, all of it or none", () => {
  const world = new TestWorld();
  const playerId = world.join();
  const compensate = (units) => ({ type: "staff.compensate", playerId, items: itemsOf(units), ...STAFF });
  world.ok({ type: "player.leave", playerId });
  expect(world.refusal(compensate({ shark: 40, hat: 1 }))).toBe("not_found");
  expect(world.tick([compensate({ shark: 40 })]).ledger).toMatchObject([
    { fromId: "compensation", toKind: "delivery", quantity: 40, deathId: null },
  ]);
});

test("a forced respawn that names an earlier death leaves the player dead", () => {
  const world = new TestWorld();
  const { playerId, deathId: earlier } = world.bury();
  world.advance(30);
  const deathId = world.kill(playerId);
  const forceRespawn = { type: "staff.forceRespawn", playerId, ...STAFF };
  expect(world.refusal({ ...forceRespawn, deathId: earlier })).toBe("preview_changed");
  world.ok({ ...forceRespawn, deathId });
});

test("ending a duel needs the opponent who was shown, and is audited under both", () => {
  const world = new TestWorld();
  const playerIds = [world.join(), world.join()];
  world.ok({ type: "duel.start", playerIds });
  const end = { type: "staff.endDuel", playerId: playerIds[0], ...STAFF };
  expect(world.refusal({ ...end, opponentId: "another" })).toBe("preview_changed");
  world.ok({ ...end, opponentId: playerIds[1] });
  const done = world.auditOf("staff.endDuel").filter(({ success }) => success);
  expect(done.map(({ playerId }) => playerId)).toEqual(playerIds);
});

test("a compensation is no part of a death that happens to be open", () => {
  const world = new TestWorld();
  const playerId = world.join();
  world.kill(playerId);
  world.ok({ type: "staff.compensate", playerId, items: [{ itemId: "coins", quantity: 1 }], ...STAFF });
  expect(world.auditOf("staff.compensate")).toMatchObject([{ playerId, deathId: undefined }]);
});
