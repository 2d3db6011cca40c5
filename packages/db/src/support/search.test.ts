import { TOWN } from "@sexton/sim/testing";
import { expect, test } from "vitest";
import { findNamesakes } from "../audit-log/index.ts";
import { checkNameSearch } from "../verify/name-search.ts";
import { listPlayers } from "./player-list.ts";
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
  expect(find("ro")).toEqual(["Rob", "Roberta", "Big Rob"]);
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

test("search and the list find a name whatever its case, accents and apostrophes, and by any part", () => {
  const world = new StoredWorld();
  const names = ["Éowyn", "ДРАКОН", "D’Arcy", "O'Neil", "山田太郎"];
  world.tick(names.map((name, index) => ({ type: "player.join", playerId: `p${index}`, name })));
  for (const [index, text] of ["EOWY", "ракон", "d'arc", "o’neil", "太郎"].entries()) {
    expect(searchPlayers(world.db, text, 8)).toMatchObject([{ playerId: `p${index}` }]);
    expect(listPlayers(world.db, { name: text, limit: 8 }).rows).toMatchObject([{ playerId: `p${index}` }]);
    expect(findNamesakes(world.db, text)).toEqual([`p${index}`]);
  }
});

test("a former name finds its player, and many of one player's don't crowd out another", () => {
  const { world, find } = worldOf("a", "b");
  const rename = (playerId, name) => ({ type: "player.rename", playerId, name });
  world.ok(rename("a", "Old Çrow"), { type: "player.join", playerId: "a", name: "Ann" });
  expect(searchPlayers(world.db, "crow", 8)).toMatchObject([{ name: "Ann", formerly: "Old Çrow" }]);
  world.ok(...Array.from({ length: 20 }, (_, n) => rename("b", `A crow ${n}`)));
  expect(find("crow").sort()).toEqual(["a", "b"]);
  expect(find("ld")).toEqual(["a"]);
  expect(checkNameSearch(world.db)).toEqual([]);
});

test("a name is found by its words when nothing matches as typed", () => {
  const { find } = worldOf("xLazyBaronx", "salty_crab", "Lazy Fox");
  expect(find("lazy baron")).toEqual(["xLazyBaronx"]);
  expect(find("Salty Crab")).toEqual(["salty_crab"]);
  expect(find("lazy_fox")).toEqual(["Lazy Fox"]);
});

test("a long text finds what a short one would: by part of an id, or by its words in any order", () => {
  const uuid = "0B7E1D52-9C4A-4F0E-8A31-5D2C6E7F9A10";
  const { find } = worldOf(uuid, "a b c d e f g h i j k l", "xCopperPilgrimHeronx");
  expect(find(uuid.slice(3).toLowerCase())).toEqual([uuid]);
  expect(find("b c d e f g h i j k l")).toEqual(["a b c d e f g h i j k l"]);
  expect(find("pilgrim copper heron")).toEqual(["xCopperPilgrimHeronx"]);
  expect(find(uuid.replace("9A10", "9A11"))).toEqual([]);
});

test("every part of a name finds its player, however long the part", () => {
  const names = ["Sir Ironwren3", "copper_pilgrim 12", "a b cd efg h", "Ða Çrøw-of Sorrøw", "xx yy zz ww"];
  const { find } = worldOf(...names);
  for (const name of names) {
    for (let start = 0; start < name.length; start++) {
      for (let end = start + 1; end <= name.length; end++) {
        const part = name.slice(start, end).trim();
        if (part) expect(find(part), part).toContain(name);
      }
    }
  }
});

test("wildcards and search syntax are only text", () => {
  const { find } = worldOf("100% pure", "a_b", "axb", "one OR two", "one", "unknown");
  expect(find("%")).toEqual(["100% pure"]);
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
