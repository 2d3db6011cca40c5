import { expect, test } from "vitest";
import { ARENA, DROPPED, grant, KEPT, LOADOUT, STAFF, tally, WILDERNESS } from "../testing/index.ts";
import { about, arrive, holdingsOf, leave, named } from "./worlds.fixture.ts";

const retire = (playerId, more = {}) => ({
  type: "staff.retireCopy",
  ...about(playerId),
  ...{ expectedHop: 0, hop: 1, toWorld: "south", ...more },
});
const learn = (playerId, more = {}) => ({ ...retire(playerId, more), type: "staff.learnHop" });
const revive = (playerId, expectedHop) => ({
  type: "staff.reviveCopy",
  ...about(playerId),
  expectedHop,
  hop: expectedHop + 1,
});

test("finishing a hop names the number that it expects, can be repeated, and is audited without the transfer", () => {
  const [north, south] = [named("north"), named("south")];
  const playerId = north.join(LOADOUT);
  const finish = { type: "staff.finishHop", transfer: leave(north, playerId, "south"), expectedHop: 0, ...STAFF };
  expect(south.refusal({ ...finish, expectedHop: 3 })).toBe("preview_changed");
  south.ok(finish, finish);
  expect(south.owned(playerId)).toEqual(LOADOUT);
  const route = { playerId, home: "north", hop: 1, fromWorld: "north", toWorld: "south" };
  expect(south.auditOf("staff.finishHop").map((row) => [row.playerId, row.details.command.transfer])).toEqual(
    Array(3).fill([playerId, route]),
  );
});

test.each([
  ["online", () => {}],
  ["dead, with a lock", (world, playerId) => world.kill(playerId)],
  ["dead, with a pile", (world, playerId) => world.kill(playerId, { position: WILDERNESS })],
  [
    "beside its gravestone",
    (world, playerId) => world.ok({ type: "player.kill", playerId }, { type: "player.respawn", playerId }),
  ],
  [
    "dead in a duel",
    (world, playerId) =>
      world.ok({ type: "duel.start", playerIds: [playerId, world.join({}, ARENA)] }, { type: "player.kill", playerId }),
  ],
])("a copy that is %s is retired with all that it has, and reads as away", (_state, arrange) => {
  const north = named("north");
  const playerId = north.join(LOADOUT);
  north.ok(grant(playerId, "bones", 7, { container: "bank" }));
  arrange(north, playerId);

  expect(tally(north.ok(retire(playerId)).items)).toEqual({ ...LOADOUT, bones: 7 });
  expect(north.ok(retire(playerId)).items).toEqual([]);
  const away = { toWorld: "south", hop: 1 };
  expect(north.player(playerId)).toMatchObject({ online: false, dead: false, locks: [], away });
  expect(north.owned(playerId)).toEqual({});
  expect(north.snapshot()).toMatchObject({ gravestones: [], groundItems: [] });
  expect([...north.world.players.values()].filter(({ duelOpponentId }) => duelOpponentId)).toEqual([]);
  expect(north.eventsOf("PLAYER_RETIRED")).toMatchObject([{ playerId, ...away }]);
  expect(north.refusal({ type: "player.transferOut", playerId, toWorld: "south" })).toBe("player_away");
});

test("a retirement is refused for a copy that has hopped since, and for a namesake", () => {
  const [north, south] = [named("north"), named("south")];
  const playerId = north.join(LOADOUT);
  south.join();
  expect(south.refusal(retire(playerId, { toWorld: "east" }))).toBe("not_found");
  south.ok({ type: "player.leave", playerId }, arrive(leave(north, playerId, "south")));
  north.ok(arrive(leave(south, playerId, "north")));
  expect(north.refusal(retire(playerId))).toBe("preview_changed");
});

test("a hop can be finished where a stale copy was retired", () => {
  const [north, restored, south] = [named("north"), named("north"), named("south")];
  const playerId = north.join(LOADOUT);
  restored.join({ bones: 1 });
  south.ok(arrive(leave(north, playerId, "south")));
  const transfer = leave(south, playerId, "north");
  restored.ok(retire(playerId), { type: "staff.finishHop", transfer, expectedHop: 1, ...STAFF });
  expect(restored.owned(playerId)).toEqual(LOADOUT);
});

test("a world that learns a number refuses the hops up to it, and only a home gains a player by that", () => {
  const [north, south, emptyHome] = [named("north"), named("south"), named("north")];
  const playerId = north.join(LOADOUT);
  const transfer = leave(north, playerId, "south");
  const lesson = learn(playerId, { hop: 2, toWorld: "east" });
  for (const world of [south, emptyHome]) world.ok(lesson, lesson);

  expect(south.refusal(arrive(transfer))).toBe("already_exists");
  south.ok({ type: "player.join", playerId });
  expect(emptyHome.refusal({ type: "player.join", playerId })).toBe("player_away");
});

test("a living copy can be named as the character, and then leaves with the next number", () => {
  const north = named("north");
  const playerId = north.join(LOADOUT);
  expect(north.refusal(learn(playerId))).toBe("player_present");
  expect(north.refusal(learn("nobody", { toWorld: "north" }))).toBe("not_found");
  north.ok(learn(playerId, { hop: 4, toWorld: "north" }));
  expect(named("south").ok(arrive(leave(north, playerId, "south"))).hop).toBe(5);
});

test("a character that no world has comes back as it last left, once", () => {
  const north = named("north");
  const playerId = north.join(LOADOUT);
  const before = holdingsOf(north, playerId);
  leave(north, playerId, "south");
  north.ok(learn(playerId, { expectedHop: 1, hop: 3 }));
  north.ok(revive(playerId, 3), revive(playerId, 3));
  expect(holdingsOf(north, playerId)).toEqual(before);
  expect(north.refusal(revive(playerId, 4))).toBe("player_present");
});

test("a retired copy's gravestone comes back by a restore alone, and not again with the revived copy", () => {
  const north = named("north");
  const { playerId, deathId } = north.bury();
  north.ok(retire(playerId));
  expect(north.fates(deathId)).toEqual({ kept: KEPT, destroyed: DROPPED });
  expect(tally(north.ok(revive(playerId, 1)).items)).toEqual(KEPT);
  north.ok({ type: "staff.restore", deathId, ...STAFF });
  expect(north.owned(playerId)).toEqual(LOADOUT);
});
