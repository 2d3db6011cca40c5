import { expect, test } from "vitest";
import { LOADOUT } from "../testing/index.ts";
import { about, arrive, holdingsOf, leave, named } from "./worlds.fixture.ts";

function onTheWay() {
  const [north, south] = [named("north"), named("south")];
  const playerId = north.join(LOADOUT);
  return {
    north,
    south,
    playerId,
    before: holdingsOf(north, playerId),
    transfer: leave(north, playerId, "south"),
    voiding: { type: "staff.voidHop", ...about(playerId), hop: 1, fromWorld: "north" },
    takingBack: { type: "staff.takeBackHop", ...about(playerId), hop: 1, destination: "voided" },
  };
}

test("of a void and an arrival, whichever comes first refuses the other, in one tick too", () => {
  const voided = onTheWay();
  const [first, late] = voided.south.tick([voided.voiding, arrive(voided.transfer)]).results;
  expect([first.ok, late.code, late.arrived]).toEqual([true, "already_exists", undefined]);

  const arrived = onTheWay();
  const { results } = arrived.south.tick([arrive(arrived.transfer), arrived.voiding]);
  expect(results.map(({ code }) => code)).toEqual([undefined, "already_exists"]);
  leave(arrived.south, arrived.playerId, "east");
  expect(arrived.south.refusal(arrived.voiding)).toBe("already_exists");
});

test("a character that is called back is as it left, once, and can go to the same world later", () => {
  const { north, south, playerId, before, transfer, voiding, takingBack } = onTheWay();
  south.ok(voiding, voiding);
  expect(north.ok(takingBack, takingBack)).toEqual({ ok: true, playerId, hop: 2 });
  expect(holdingsOf(north, playerId)).toEqual(before);

  const again = leave(north, playerId, "south");
  north.ok(takingBack);
  expect(north.owned(playerId)).toEqual({});
  expect(south.ok(arrive(again), voiding)).toEqual({ ok: true });
  expect(south.refusal(arrive(transfer))).toBe("already_exists");
  expect(south.owned(playerId)).toEqual(LOADOUT);
});

test("a take-back is refused once the character has been back by itself, and for a hop that left elsewhere", () => {
  const { north, south, playerId, transfer, takingBack } = onTheWay();
  south.ok(arrive(transfer));
  expect(south.refusal(takingBack)).toBe("not_found");
  north.ok(arrive(leave(south, playerId, "north")));
  leave(north, playerId, "south");
  expect(north.refusal(takingBack)).toBe("preview_changed");
});

test("a world where a stale copy lives voids nothing, since that copy would leave with the next number", () => {
  const stale = named("north");
  const playerId = stale.join();
  expect(stale.refusal({ type: "staff.voidHop", ...about(playerId), hop: 2, fromWorld: "south" })).toBe(
    "player_present",
  );
});
