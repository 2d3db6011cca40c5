import { expect, test } from "vitest";
import { DROPPED, itemsOf, LOADOUT, STAFF } from "../testing/index.ts";
import { about, arrive, leave, named } from "./worlds.fixture.ts";

const send = (playerId, parcelId, toWorld = "south") => ({
  type: "staff.sendParcel",
  ...{ playerId, parcelId, toWorld, ...STAFF },
});
const receive = (parcel) => ({ type: "staff.receiveParcel", parcel, ...STAFF });
const learn = (parcel) => ({ type: "staff.learnParcel", parcel, ...STAFF });

/** A north whose player has left for the south, and is owed some coins. */
function owing(coins = 9) {
  const north = named("north");
  const playerId = north.join();
  const transfer = leave(north, playerId, "south");
  north.ok({ type: "staff.compensate", playerId, items: itemsOf({ coins }), ...STAFF });
  return { north, playerId, transfer };
}

test("a restore for an away player waits, follows them once, and can't be made or reclaimed again", () => {
  const [north, south] = [named("north"), named("south")];
  const { playerId, deathId } = north.bury();
  south.ok(arrive(leave(north, playerId, "south")));
  north.ok({ type: "staff.restore", deathId, ...STAFF });
  expect(north.owned(playerId)).toEqual(DROPPED);

  const { parcel } = north.ok(send(playerId, "p1"));
  expect(north.ok(send(playerId, "p1")).parcel).toBe(parcel);
  expect(north.refusal(send(playerId, "p2"))).toBe("not_held");
  south.ok(receive(parcel), receive(parcel));
  expect(south.ok(receive(parcel)).items).toEqual([]);
  expect([north.owned(playerId), south.owned(playerId)]).toEqual([{}, LOADOUT]);
  expect(north.refusal({ type: "staff.restore", deathId, ...STAFF })).toBe("nothing_to_restore");
  expect(north.refusal({ type: "staff.reclaim", deathId, ...STAFF })).toBe("not_held");
  expect(JSON.stringify([north.auditOf("staff.sendParcel"), south.auditOf("staff.receiveParcel")])).not.toContain(
    parcel,
  );
});

test("what waits is simply there for a player who comes back first", () => {
  const [{ north, playerId, transfer }, south] = [owing(), named("south")];
  south.ok(arrive(transfer));
  north.ok(arrive(leave(south, playerId, "north")));
  expect(north.refusal(send(playerId, "p1"))).toBe("player_present");
  expect(north.owned(playerId)).toEqual({ coins: 9 });
});

test("a parcel is refused when damaged, misaddressed, early, or under another parcel's id", () => {
  const [{ north, playerId, transfer }, south] = [owing(), named("south")];
  const { parcel } = north.ok(send(playerId, "p1"));
  expect(south.refusal(receive(parcel.slice(1)))).toBe("invalid_command");
  expect(south.refusal(receive(transfer))).toBe("invalid_command");
  expect(north.refusal(receive(parcel))).toBe("wrong_world");
  expect(south.refusal(receive(parcel))).toBe("not_found");
  expect(north.refusal(send(playerId, "p1", "east"))).toBe("id_conflict");
  south.ok(arrive(transfer), receive(parcel));
  expect(south.refusal(receive(owing(10).north.ok(send(playerId, "p1")).parcel))).toBe("id_conflict");
});

test("a parcel that finds its player gone is carried on, even by a world that knows them only by number", () => {
  const [{ north, playerId }, south] = [owing(), named("south")];
  south.ok({ type: "staff.learnHop", ...about(playerId), expectedHop: 0, hop: 2, toWorld: "east" });
  south.ok(receive(north.ok(send(playerId, "p1")).parcel));
  expect(south.ok(send(playerId, "p2", "east")).items).toEqual(itemsOf({ coins: 9 }));
});

test("a source that is told of a forgotten parcel doesn't send its items again, and a destination doesn't take them", () => {
  const [{ north, playerId, transfer }, restored, south] = [owing(), owing(12).north, named("south")];
  const { parcel } = north.ok(send(playerId, "p1"));
  restored.ok(learn(parcel), learn(parcel));
  expect(restored.owned(playerId)).toEqual({ coins: 3 });
  south.ok(arrive(transfer), learn(parcel), receive(parcel));
  expect(south.owned(playerId)).toEqual({});
});
