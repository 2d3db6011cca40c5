import { formatLoadoutEntry } from "@sexton/sim";
import { TOWN, tinyCatalog, WILDERNESS } from "@sexton/sim/testing";
import { afterAll, expect, test } from "vitest";
import { openStoredWorld } from "../frame/testing";

const app = openStoredWorld(tinyCatalog());
afterAll(() => app.close());
const { lab } = await app.callerFor("developer");

/** Swords and shields are worth the same, so their order decides which are kept. */
function join(playerId, position) {
  const carried = ["goblin_mail", "bronze_sword", "bronze_shield", "bronze_sword", "bronze_sword"];
  app.tick([
    { type: "player.join", playerId, position },
    ...carried.map((itemId) => ({ type: "item.grant", playerId, itemId, quantity: 1 })),
    { type: "item.equip", playerId, itemId: "goblin_mail" },
  ]);
}
const copy = async (playerId) => (await lab.loadoutOf({ playerId })).map(formatLoadoutEntry);

test.each([
  ["town", TOWN],
  ["the wilderness", WILDERNESS],
])("a copy of a player in %s has their items in order, alive or dead", async (playerId, position) => {
  const loadout = ["goblin_mail:1:worn", "bronze_sword:1", "bronze_shield:1", "bronze_sword:2"];
  join(playerId, position);
  expect(await copy(playerId)).toEqual(loadout);
  const { outcome } = await lab.preview({ items: loadout, itemsKept: 3 });
  expect(outcome.kept).toMatchObject([
    { itemId: "bronze_sword", quantity: 2 },
    { itemId: "bronze_shield", quantity: 1 },
  ]);
  app.tick([{ type: "player.kill", playerId }]);
  expect(await copy(playerId)).toEqual(loadout);
});

test("a value that is out of range is refused in plain words", async () => {
  expect((await lab.preview({ items: [], itemsKept: -1 })).outcome.message).toBe("Units kept: Give 0 or more.");
  expect((await lab.preview({ items: ["shark:0"] })).outcome.message).toBe("Quantity: Give 1 or more.");
  await expect(lab.players({ query: "x".repeat(201) })).rejects.toThrow("Keep it within 200 characters.");
});
