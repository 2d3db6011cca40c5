import { describe, expect, test } from "vitest";
import { DROPPED, itemsOf, KEPT, LOADOUT, STAFF, TestWorld, tally, WILDERNESS } from "../testing/index.ts";

const restore = (deathId, rest = {}) => ({ type: "staff.restore", deathId, ...STAFF, ...rest });
const ways = ({ moved, recreated, minted }) => ({
  moved: tally(moved),
  recreated: tally(recreated),
  minted: tally(minted),
});

/** A death of six sharks, of which three were evicted, one was taken and two lie on the ground. */
function scattered() {
  const world = new TestWorld({ rules: { maxPileSize: 3 } });
  const [playerId, killerId] = [world.join({ shark: 6 }, WILDERNESS), world.join()];
  const deathId = world.kill(playerId, { killerId });
  world.ok(
    { type: "item.pickup", playerId: killerId, entityId: world.stackOf("shark", WILDERNESS) },
    { type: "player.respawn", playerId },
  );
  return { world, playerId, killerId, deathId };
}

describe("a restore", () => {
  test("moves what a gravestone holds, so that looting it gives nothing more", () => {
    const world = new TestWorld();
    const { playerId, deathId, gravestoneId } = world.bury();
    const { results } = world.tick([
      restore(deathId),
      restore(deathId),
      { type: "gravestone.loot", playerId, gravestoneId },
    ]);
    expect(ways(results[0])).toEqual({ moved: DROPPED, recreated: {}, minted: {} });
    expect(results.slice(1).map((result) => result.code)).toEqual(["nothing_to_restore", "not_found"]);
    expect([world.owned(playerId), world.fates(deathId)]).toEqual([LOADOUT, { kept: KEPT, restored: DROPPED }]);
  });

  test("moves what a lock holds, so that the respawn raises no gravestone", () => {
    const world = new TestWorld();
    const playerId = world.join(LOADOUT);
    world.ok(restore(world.kill(playerId)));
    world.advance(5);
    expect([world.owned(playerId), world.eventsOf("GRAVESTONE_SPAWNED")]).toEqual([LOADOUT, []]);
  });

  test("of part of a gravestone leaves the rest standing", () => {
    const world = new TestWorld();
    const { deathId } = world.bury();
    world.ok(restore(deathId, { items: itemsOf({ shark: 4 }) }));
    expect(world.fates(deathId)).toEqual({
      kept: KEPT,
      restored: { shark: 4 },
      gravestone: { shark: 5, coins: 50_000 },
    });
    expect(world.eventsOf("GRAVESTONE_UPDATED")).toMatchObject([{ lootItemCount: 6 }]);
  });

  test("takes only its own death's units from a merged stack", () => {
    const world = new TestWorld();
    const killerId = world.join();
    const [first, second] = [30, 12].map((coins) => world.kill(world.join({ coins }, WILDERNESS), { killerId }));
    world.ok(restore(second));
    expect(world.eventsOf("ITEM_REMOVED")).toMatchObject([{ to: killerId, quantity: 12, remaining: 30 }]);
    expect([world.fates(first), world.fates(second)]).toEqual([{ ground: { coins: 30 } }, { restored: { coins: 12 } }]);
  });

  test("leaves what was taken, and mints a copy only with includeTaken", () => {
    const { world, playerId, killerId, deathId } = scattered();
    expect(ways(world.ok(restore(deathId)))).toEqual({ moved: { shark: 2 }, recreated: { shark: 3 }, minted: {} });
    expect(ways(world.ok(restore(deathId, { includeTaken: true }))).minted).toEqual({ shark: 1 });
    expect(world.refusal(restore(deathId, { includeTaken: true }))).toBe("nothing_to_restore");
    expect([world.owned(playerId), world.owned(killerId)]).toEqual([{ shark: 6 }, { shark: 1 }]);
  });

  test.each([
    [1, { moved: { shark: 1 }, recreated: {}, minted: {} }],
    [4, { moved: { shark: 2 }, recreated: { shark: 2 }, minted: {} }],
    [6, { moved: { shark: 2 }, recreated: { shark: 3 }, minted: { shark: 1 } }],
  ])("of %i units moves first, then recreates, then mints", (shark, expected) => {
    const { world, playerId, deathId } = scattered();
    expect(ways(world.ok(restore(deathId, { items: itemsOf({ shark }), includeTaken: true })))).toEqual(expected);
    expect(world.owned(playerId)).toEqual({ shark });
  });

  test("of more than is restorable is refused, also when the request is split into entries", () => {
    const { world, deathId } = scattered();
    const three = { itemId: "shark", quantity: 3 };
    for (const items of [itemsOf({ shark: 6 }), [three, three], itemsOf({ shark: 1, coins: 1 })]) {
      expect(world.refusal(restore(deathId, { items }))).toBe("nothing_to_restore");
    }
  });

  test("that would mint beyond maxMinted is refused", () => {
    const { world, deathId } = scattered();
    expect(world.refusal(restore(deathId, { includeTaken: true, maxMinted: [] }))).toBe("preview_changed");
    expect(world.send(restore(deathId, { includeTaken: true, maxMinted: itemsOf({ shark: 1 }) })).ok).toBe(true);
  });

  test("leaves what was kept or recovered", () => {
    const world = new TestWorld();
    const { playerId, deathId, gravestoneId } = world.bury();
    world.ok({ type: "gravestone.loot", playerId, gravestoneId });
    expect(world.refusal(restore(deathId, { includeTaken: true }))).toBe("nothing_to_restore");
  });

  test("as a dry run gives the same answer, moves nothing and is not audited", () => {
    const { world, deathId } = scattered();
    const dry = world.tick([restore(deathId, { includeTaken: true, dryRun: true })]);
    expect([dry.ledger, dry.audit, dry.events]).toEqual([[], [], []]);
    expect(world.ok(restore(deathId, { includeTaken: true }))).toEqual({
      ...dry.results[0],
      restoreId: expect.any(String),
    });
  });

  test("of a settled death, sent twice in one tick for a long-absent player, delivers once", () => {
    const world = new TestWorld();
    const { playerId, deathId } = world.bury();
    world.ok({ type: "player.leave", playerId });
    world.advance(800);
    const { results } = world.tick([restore(deathId), restore(deathId), { type: "player.join", playerId }]);
    expect(results.map((result) => result.code)).toEqual([undefined, "nothing_to_restore", undefined]);
    expect(tally(world.player(playerId).inventory)).toEqual(LOADOUT);
  });
});
