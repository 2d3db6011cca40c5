import { expect, test } from "vitest";
import { STAFF, TestWorld } from "../testing/index.ts";
import { ERASED_NAME } from "./names.ts";

const erase = (playerId) => ({ type: "staff.erasePlayer", playerId, ...STAFF });

test("each name that a player gives up is reported, by a rename or by a join", () => {
  const world = new TestWorld();
  const { formerNames } = world.tick([
    { type: "player.join", playerId: "p", name: "First" },
    { type: "player.join", playerId: "p", name: "Second" },
    { type: "player.leave", playerId: "p" },
    { type: "player.rename", playerId: "p", name: "Third" },
    { type: "player.rename", playerId: "p", name: "Third" },
  ]);
  expect(formerNames.map(({ name }) => name)).toEqual(["First", "Second"]);
  expect(world.player("p")).toMatchObject({ name: "Third", online: false });
  expect(world.refusal({ type: "player.rename", playerId: "nobody", name: "Any" })).toBe("not_found");
});

test("an erased player is nameless as a killer, in open deaths and in settled ones", () => {
  const world = new TestWorld();
  const [killerId, early, late] = [world.join(), world.join(), world.join({ shark: 9 })];
  const settled = world.kill(early, { killerId });
  world.advance(10);
  const open = world.kill(late, { killerId });
  expect(world.refusal(erase(killerId))).toBe("player_online");

  const { formerNames } = world.tick([
    { type: "player.leave", playerId: killerId },
    { type: "player.rename", playerId: killerId, name: "Hidden" },
    erase(killerId),
  ]);
  expect(formerNames).toEqual([]);
  const names = [world.player(killerId).name, world.death(settled).killedBy, world.death(open).killedBy];
  expect(names).toEqual([ERASED_NAME, ERASED_NAME, ERASED_NAME]);
});
