import { describe, expect, test } from "vitest";
import { ARENA, LOADOUT, STAFF, TestWorld, WILDERNESS } from "../testing/index.ts";

function lostDuel() {
  const world = new TestWorld({ rules: { staleLockTicks: 10 } });
  const [playerId, rival] = [world.join(LOADOUT, WILDERNESS), world.join()];
  world.ok({ type: "duel.start", playerIds: [playerId, rival] });
  return { world, playerId, rival, deathId: world.kill(playerId) };
}

describe("a player who dies in a duel", () => {
  test("keeps everything and has no lock, wherever the duel is", () => {
    const { world, playerId, deathId } = lostDuel();
    expect([world.owned(playerId), world.death(deathId).lock, world.lying(WILDERNESS)]).toEqual([LOADOUT, null, {}]);
  });

  test("can't respawn by timer, request, reconnect or force, and each attempt is audited", () => {
    const { world, playerId } = lostDuel();
    expect(world.refusal({ type: "player.respawn", playerId })).toBe("in_duel");
    expect(world.refusal({ type: "staff.forceRespawn", playerId, ...STAFF })).toBe("in_duel");
    world.ok({ type: "player.leave", playerId });
    world.advance(20);
    world.ok({ type: "player.join", playerId });
    world.advance(20);
    expect(world.player(playerId).dead).toBe(true);
    expect(world.auditOf("RESPAWN_BLOCKED_IN_DUEL")).toHaveLength(3);
  });

  test.each([{ type: "duel.end" }, { type: "staff.endDuel", ...STAFF }])(
    "respawns where $type says, even offline, and the winner stays put",
    (end) => {
      const { world, playerId, rival } = lostDuel();
      const { position } = world.player(rival);
      world.ok({ type: "player.leave", playerId }, { ...end, playerId: rival, position: ARENA });
      expect(world.player(playerId)).toMatchObject({ dead: false, online: false, position: ARENA });
      expect(world.player(rival).position).toEqual(position);
      expect(world.refusal({ ...end, playerId })).toBe("not_found");
    },
  );

  test("respawns with a rival who died too", () => {
    const { world, playerId, rival } = lostDuel();
    world.kill(rival);
    world.ok({ type: "duel.end", playerId });
    expect([playerId, rival].map((id) => world.player(id).dead)).toEqual([false, false]);
  });

  test("respawns when everyone is disconnected", () => {
    const { world, playerId, rival } = lostDuel();
    world.ok({ type: "world.disconnectAll" });
    expect(world.player(playerId)).toMatchObject({ dead: false, online: false });
    expect(world.refusal({ type: "duel.end", playerId: rival })).toBe("not_found");
  });
});

test("a duel needs two different, living players who are in no other", () => {
  const world = new TestWorld({ rules: { deathAnimationTicks: 100 } });
  const [free, dead, one, other] = [world.join(), world.join(), world.join(), world.join()];
  world.ok({ type: "player.kill", playerId: dead }, { type: "duel.start", playerIds: [one, other] });
  const against = (rival) => world.refusal({ type: "duel.start", playerIds: [free, rival] });
  expect([free, dead, one, "nobody"].map(against)).toEqual(["invalid_command", "player_dead", "in_duel", "not_found"]);
});
