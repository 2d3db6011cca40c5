import { expect, test } from "vitest";
import { kindOfPage, needsWorld, splitWorld, worldHref } from "./world-paths";

test.each([
  ["/", "/w/north"],
  ["/?page=2", "/w/north?page=2"],
  ["/players/w%2Fsouth", "/w/north/players/w%2Fsouth"],
  ["/approvals/12", "/w/north/approvals/12"],
  ["/audit?player=/w/south", "/w/north/audit?player=/w/south"],
  ["/api/ledger.csv?item=coins", "/w/north/api/ledger.csv?item=coins"],
])("%s is put in a world, and taken out again", (bare, placed) => {
  expect(worldHref("north", bare)).toBe(placed);
  expect(splitWorld(placed)).toEqual({ worldId: "north", rest: bare });
  expect(splitWorld(bare).worldId).toBeUndefined();
});

test.each(["/w/south/deaths/d1", "/approvals?tab=decided", "/worlds", "#main", "https://example.com/"])(
  "%s is left as it is",
  (href) => expect(worldHref("north", href)).toBe(href),
);

test("a numbered record needs a world, and the lists of every world don't", () => {
  expect(["/approvals/12", "/deaths", "/approvals", "/audit?x=1"].map(needsWorld)).toEqual([true, true, false, false]);
});

test("another world is entered at the list, never at a record of the same number", () => {
  const paths = ["/w/a/deaths/d1", "/w/a/units/u1", "/w/a/approvals/12", "/w/a", "/audit"];
  expect(paths.map(kindOfPage)).toEqual(["/deaths", "/ledger", "/", "/", "/audit"]);
});
