import { TOWN } from "@sexton/sim/testing";
import { expect, test } from "vitest";
import { searchPlayers, searchRecords } from "./search.ts";
import { StoredWorld } from "./stored-world.fixture.ts";

function worldOf(...names: string[]) {
  const world = new StoredWorld();
  world.joinAs(...names);
  return { world, find: (text: string) => searchPlayers(world.db, text, 8).map(({ playerId }) => playerId) };
}

test("the exact name comes first, then names that start with the text, then names that hold it", () => {
  const { find } = worldOf("Big Rob", "Roberta", "Rob", "Alice");
  expect(find(" rob ")).toEqual(["Rob", "Roberta", "Big Rob"]);
  expect(find("ro")).toEqual(["Rob", "Roberta"]);
  expect(find("  ")).toEqual([]);
});

test("an offline player is found by any part of their id or new name, with their last death", () => {
  const world = new StoredWorld();
  const playerId = world.join();
  const deathId = world.kill(playerId);
  world.ok({ type: "player.join", playerId, name: "Renamed" }, { type: "player.leave", playerId });
  for (const text of [playerId, "yer-1", "named"]) {
    expect(searchPlayers(world.db, text, 8)).toMatchObject([{ online: false, dead: true, lastDeath: { deathId } }]);
  }
});

test("a name is found as the player writes it, though it was cleaned when stored", () => {
  const world = new StoredWorld();
  world.ok({ type: "player.join", playerId: "p", name: "O'Brien" });
  expect(searchPlayers(world.db, "o'bri", 8)).toMatchObject([{ name: "OBrien" }]);
});

test("a name is found by its words when nothing matches as typed", () => {
  const { find } = worldOf("xLazyBaronx", "salty_crab", "Lazy Fox");
  expect(find("lazy baron")).toEqual(["xLazyBaronx"]);
  expect(find("Salty Crab")).toEqual(["salty_crab"]);
  expect(find("lazy_fox")).toEqual(["Lazy Fox"]);
});

test("wildcards and search syntax are only text", () => {
  const { find } = worldOf("100% pure", "a_b", "axb", "one OR two", "one", "unknown");
  expect(find("%")).toEqual([]);
  expect(find("0% p")).toEqual(["100% pure"]);
  expect(find("a_")).toEqual(["a_b"]);
  expect(find("one OR two")).toEqual(["one OR two"]);
  for (const text of ['"""', "name:one", "on*", "NEAR(one two)", "x\0yz", "<>", "\ud800ab"])
    expect(find(text)).toEqual([]);
});

test("every kind of id is found, and a gravestone or stack still is once it has gone", () => {
  const world = new StoredWorld({ rules: { gravestoneTicks: 2, groundDespawnTicks: 2 } });
  world.ok({ type: "resource.place", nodeId: "Rock/1", resourceId: "copper_rock", position: TOWN });
  const { deathId, gravestoneId } = world.bury();
  const find = (text: string) => searchRecords(world.db, text);
  expect(find("Rock/1")).toMatchObject([{ kind: "node", depleted: false }]);
  for (const text of [deathId, "1"]) expect(find(text)).toMatchObject([{ kind: "death", deathId }]);
  expect(find(gravestoneId)).toMatchObject([{ kind: "gravestone", standing: true }]);

  world.advance(2);
  const entityId = world.stackOf("coins", TOWN);
  expect(find(entityId)).toMatchObject([{ kind: "stack", itemId: "coins", tileKey: "10_10", lying: true }]);
  for (const text of ["10_10", "10, 10"]) expect(find(text)).toEqual([{ kind: "tile", tileKey: "10_10", stacks: 10 }]);

  world.advance(2);
  expect(find(gravestoneId)).toMatchObject([{ standing: false, deathId }]);
  expect(find(entityId)).toMatchObject([{ tileKey: "10_10", lying: false, deathId }]);
  expect(find("ground_999")).toEqual([]);
});
