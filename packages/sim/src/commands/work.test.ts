import { MAX_WORK } from "@sexton/protocol";
import { expect, test } from "vitest";
import { indexCatalog } from "../catalog/catalog.ts";
import { STAFF, TOWN, tinyCatalog } from "../testing/index.ts";
import { workOf } from "./work.ts";

const bones = (quantity) => ({ itemId: "bones", quantity });
const hoard = { itemId: "bones", minQuantity: 1, maxQuantity: 1000 };
const npcs = [
  { id: "dragon", name: "Dragon", always: [hoard], weighted: [], chanced: [] },
  { id: "imp", name: "Imp", always: [], weighted: [], chanced: [{ ...hoard, chance: 0.01 }] },
];
const work = (commands, rules = {}) => workOf(indexCatalog(tinyCatalog({ npcs, rules })), commands);
const times = (count, command) => Array(count).fill(command);
const playerId = "ann";
const kill = { type: "player.kill", playerId };

test.each([
  kill,
  { type: "gravestone.loot", playerId, gravestoneId: "gravestone_1" },
  { type: "item.drop", playerId, ...bones(1_000_000) },
  { type: "ground.spawn", itemId: "coins", quantity: 1_000_000, position: TOWN },
  { type: "mob.kill", npcId: "imp", position: TOWN },
  { type: "item.exchange", moves: [{ to: playerId, ...bones(28) }], reason: "a shop" },
])("2,000 kills fit in a request with 3,000 of $type", (command) => {
  expect(work([...times(2000, kill), ...times(3000, command)])).toBeLessThanOrEqual(MAX_WORK);
});

test.each([
  { type: "ground.spawn", ...bones(128), position: TOWN },
  { type: "mob.kill", npcId: "dragon", position: TOWN },
  { type: "world.disconnectAll" },
  { type: "item.exchange", moves: times(10, { to: playerId, ...bones(28) }), reason: "a shop" },
  { type: "staff.compensate", playerId, items: times(50, bones(1)), ...STAFF },
  { type: "staff.testDeath", loadout: times(28, bones(1)), position: TOWN, ...STAFF },
])("5,000 of a $type that multiplies don't fit", (command) => {
  expect(work(times(5000, command))).toBeGreaterThan(MAX_WORK);
});

test("a larger inventory makes no kill dearer, and the dearest command still fits alone", () => {
  const rules = { inventorySlots: 1000 };
  const moves = times(1000, { to: playerId, ...bones(1000) });
  expect([work([kill]), work([kill], rules)]).toEqual([40, 40]);
  expect(work([{ type: "item.exchange", moves, reason: "a shop" }], rules)).toBe(MAX_WORK);
});

test("unstackable units cost one each in a container with a slot for each, and on their way out of a bank", () => {
  const bank = { slots: 800, stackAll: true, onDeath: "keep" };
  const rules = { containers: { bank, chest: { ...bank, stackAll: false } } };
  const units = { playerId, ...bones(500) };
  const exchange = (places) => ({
    type: "item.exchange",
    moves: [{ from: playerId, to: playerId, ...bones(500), ...places }],
  });
  const commands = [
    { type: "item.grant", ...units, container: "bank" },
    { type: "item.grant", ...units, container: "chest" },
    { type: "item.drop", ...units, container: "bank" },
    { type: "item.consume", ...units, container: "left_the_rules" },
    exchange({ fromContainer: "bank" }),
    exchange({ fromContainer: "bank", toContainer: "chest" }),
    { type: "player.import", playerId, containers: { bank: [bones(500)], chest: [bones(500)] } },
  ];
  expect(commands.map((command) => work([command], rules))).toEqual([2, 501, 501, 501, 29, 501, 502]);
});
