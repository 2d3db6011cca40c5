import { writeTogether } from "@sexton/sqlite";
import { expect, test } from "vitest";
import { StoredWorld } from "../support/stored-world.fixture.ts";
import { Names, namesOf } from "./names.ts";

test("a name from a commit that failed is forgotten, and its number goes to the next", () => {
  const { db } = new StoredWorld();
  const names = namesOf(db);
  let lost = 0;
  const failing = () => {
    lost = names.intern("lost");
    throw new Error("the disk is full");
  };
  expect(() => writeTogether(db, failing)).toThrow("the disk is full");
  expect(names.find("lost")).toBeUndefined();
  expect(writeTogether(db, () => names.intern("kept"))).toBe(lost);
  expect(names.nameOf(lost)).toBe("kept");
});

test("a name is added only where a failed commit would be noticed", () => {
  const { db } = new StoredWorld();
  expect(() => db.transaction(() => namesOf(db).intern("ann"))).toThrow("inside writeTogether");
});

test("any text keeps its own number, and a changed name is not believed", () => {
  const { db } = new StoredWorld();
  const texts = ["", "1", "01", "1.0", "a", "A", "a\0b", "a\0c", "\uFEFFa", "é", "e\u0301", "😀"];
  const ids = writeTogether(db, () => texts.map((text) => namesOf(db).intern(text)));
  expect(texts.map((text) => new Names(db).find(text))).toEqual(ids);
  expect(ids.map((id) => new Names(db).nameOf(id))).toEqual(texts);

  db.$client.exec("update names set name = 'b' where name = 'a'");
  expect(() => new Names(db).find("b")).toThrow(/name \d+ fails its checksum/);
});

test("a player's record doesn't keep its number from a commit that failed", () => {
  const { db } = new StoredWorld();
  const [names, ann] = [namesOf(db), { playerId: "ann" }];
  const failing = () => {
    names.internPlayer(ann);
    throw new Error("the disk is full");
  };
  expect(() => writeTogether(db, failing)).toThrow("the disk is full");
  const numbers = writeTogether(db, () => [names.intern("bob"), names.internPlayer(ann), names.internPlayer(ann)]);
  expect(numbers.map((id) => names.nameOf(id))).toEqual(["bob", "ann", "ann"]);
});
