import { expect, test } from "vitest";
import { TestWorld } from "../testing/index.ts";
import { formatLoadoutEntry, loadoutOf, parseLoadoutEntry } from "./loadout.ts";

test.each([
  ["shark", { itemId: "shark", quantity: 1 }],
  ["coins:50,000", { itemId: "coins", quantity: 50_000 }],
  ["coins:1,5", { itemId: "coins:1,5", quantity: 1 }],
  ["axe:worn", { itemId: "axe", quantity: 1, equipped: true }],
  ["mod:arrows:20:worn", { itemId: "mod:arrows", quantity: 20, equipped: true }],
  ["coins:5:in=looting_bag", { itemId: "coins", quantity: 5, container: "looting_bag" }],
  ['axe:worn:{"note":"a:{b:worn"}', { itemId: "axe", quantity: 1, equipped: true, data: { note: "a:{b:worn" } }],
  ["axe:in=bag:{}", { itemId: "axe", quantity: 1, container: "bag", data: {} }],
  ["axe:in=bag:{charges}", { itemId: "axe:in=bag:{charges}", quantity: 1 }],
])("%s is read as typed", (text, entry) => {
  expect(parseLoadoutEntry(text)).toEqual(entry);
});

test.each(["potion:4", "boots:worn", "4151"])("the id %s survives being written and read", (itemId) => {
  expect(parseLoadoutEntry(formatLoadoutEntry({ itemId, quantity: 1 }))).toEqual({ itemId, quantity: 1 });
});

test("a player's loadout is what they wear and then what they carry", () => {
  const world = new TestWorld();
  const playerId = world.join({ shark: 3, bronze_sword: 2 });
  world.ok({ type: "item.equip", playerId, itemId: "bronze_sword" });
  expect(loadoutOf(world.player(playerId)).map(formatLoadoutEntry)).toEqual([
    "bronze_sword:1:worn",
    "shark:3",
    "bronze_sword:1",
  ]);
});
