import { expect, test } from "vitest";
import { item } from "../testing/index.ts";
import { searchItems } from "./item-search.ts";

const definitions = [
  item("shark_noted", 900, { noteOf: "shark" }),
  item("raw_shark", 900),
  item("shark_tooth", 900),
  item("shark", 800),
  item("4151", 5, { name: "Abyssal whip" }),
];
const catalog = { items: new Map(definitions.map((definition) => [definition.id, definition])) };
const search = (query, most = 10) => searchItems(catalog, query, most).map(({ id }) => id);

test("an exact match comes first, then those that start alike, and bank notes last", () => {
  expect(search("Shark")).toEqual(["shark", "shark_tooth", "raw_shark", "shark_noted"]);
});

test("words match the name or the id, in any order", () => {
  expect([search("whip aby"), search("415"), search("raw_sh"), search("(")]).toEqual([
    ["4151"],
    ["4151"],
    ["raw_shark"],
    [],
  ]);
});

test("words typed with nothing between them match too", () => {
  expect([search("sharktooth"), search("abyssalwhip")]).toEqual([["shark_tooth"], ["4151"]]);
});

test("no query gives the dearest, up to the limit", () => {
  expect(search(" ", 2)).toEqual(["raw_shark", "shark_tooth"]);
});
