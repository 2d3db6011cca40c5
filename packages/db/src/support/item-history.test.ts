import { STAFF, TOWN, tally, WILDERNESS } from "@sexton/sim/testing";
import { expect, test } from "vitest";
import { packCheckpoint, saveCheckpoint } from "../history/checkpoints.ts";
import { pruneStep } from "../history/prune.ts";
import { FULL_WEIGHT } from "../ledger/series.ts";
import { saveHoldings } from "../world/holdings.ts";
import { readMeta } from "../world/meta.ts";
import { readState } from "../world/reads.ts";
import { type HistoryRequest, readItemHistory } from "./item-history.ts";
import { allPages, StoredWorld } from "./stored-world.fixture.ts";

const history = ({ db }: StoredWorld, playerId: string, rest: Partial<HistoryRequest> = {}) =>
  readItemHistory(db, { playerId, limit: 50, budgetMs: Infinity, ...rest });

test("a life reads as one line an activity, newest first", () => {
  const world = new StoredWorld();
  const [playerId, friend] = [world.join({ shark: 6, bronze_sword: 1 }), world.join({ coins: 9 })];
  world.ok({ type: "item.equip", playerId, itemId: "bronze_sword" });
  world.ok({ type: "item.consume", playerId, itemId: "shark", quantity: 1, reason: "eaten" });
  const moves = [
    { from: playerId, to: friend, itemId: "shark", quantity: 1 },
    { from: friend, to: playerId, itemId: "coins", quantity: 9 },
  ];
  world.ok({ type: "item.exchange", moves, reason: "trade" });
  const deathId = world.kill(playerId);
  world.ok({ type: "player.respawn", playerId });
  world.ok({ type: "staff.restore", deathId, items: [{ itemId: "coins", quantity: 9 }], ...STAFF });
  world.ok({ type: "gravestone.loot", playerId, gravestoneId: "gravestone_1" });

  expect(
    history(world, playerId).rows.map(({ activity, items, other }) => [activity, tally(items), other?.playerId]),
  ).toEqual([
    ["looted", { shark: 1, bronze_sword: 1 }, undefined],
    ["delivered", { coins: 9 }, undefined],
    ["restored", { coins: 9 }, undefined],
    ["kept", { shark: 3 }, undefined],
    ["died", { shark: 4, bronze_sword: 1, coins: 9 }, undefined],
    ["received", { coins: 9 }, friend],
    ["gave", { shark: 1 }, friend],
    ["consumed", { shark: 1 }, undefined],
    ["equipped", { bronze_sword: 1 }, undefined],
    ["granted", { shark: 6, bronze_sword: 1 }, undefined],
  ]);
  expect(history(world, playerId, { lossesOnly: true }).rows.map(({ activity }) => activity)).toEqual([
    "died",
    "gave",
    "consumed",
  ]);
});

test("a drop says where it lay and what became of each unit", () => {
  const world = new StoredWorld({ rules: { lootProtectionTicks: 0, groundDespawnTicks: 5 } });
  const [playerId, bob] = [world.join({ shark: 3 }), world.join()];
  world.ok({ type: "item.drop", playerId, itemId: "shark", quantity: 3 });
  const despawnTick = world.now + 5;
  world.ok({ type: "item.pickup", playerId: bob, entityId: world.stackOf("shark", TOWN) });
  const picked = { end: "picked_up", by: { playerId: bob }, quantity: 1 };
  expect(history(world, playerId).rows[0]).toMatchObject({
    activity: "dropped",
    tileKey: "10_10",
    outcome: { merged: false, ends: [{ end: "lying", despawnTick, quantity: 2 }, picked] },
  });
  world.advance(5);
  const ends = [{ end: "destroyed", cause: "despawned", quantity: 2 }, picked];
  expect(history(world, playerId).rows[0]?.outcome).toMatchObject({ ends });
});

test("a drop that merged says so, since its units can no longer be told from the others", () => {
  const world = new StoredWorld();
  const playerId = world.join({ coins: 30 });
  for (const quantity of [10, 20]) world.ok({ type: "item.drop", playerId, itemId: "coins", quantity });
  expect(history(world, playerId).rows[0]?.outcome).toMatchObject({ merged: true, ends: [{ quantity: 30 }] });
});

test("a pickup names the player whose death left it", () => {
  const world = new StoredWorld();
  const [victim, killerId] = [world.join({ shark: 1 }, WILDERNESS), world.join()];
  const deathId = world.kill(victim, { killerId });
  world.ok({ type: "item.pickup", playerId: killerId, entityId: world.stackOf("shark", WILDERNESS) });
  expect(history(world, killerId).rows).toMatchObject([
    { activity: "picked_up", deathId, other: { playerId: victim } },
  ]);
});

/** Grants 1, 2, 3… units, of bones and then of coins, with each grant in a later block of the ledger. */
function grantAcrossBlocks(world: StoredWorld, playerId: string): number[] {
  const filler = { type: "item.grant", playerId: world.join(), itemId: "coins", quantity: 1 } as const;
  return ["bones", "coins", "coins", "coins", "coins"].map((itemId, index) => {
    world.tick(Array(FULL_WEIGHT).fill(filler));
    world.ok({ type: "item.grant", playerId, itemId, quantity: index + 1 });
    return world.world.timeMs;
  });
}

test("history pages across blocks, and filters by item and time", () => {
  const world = new StoredWorld();
  const playerId = world.join();
  const times = grantAcrossBlocks(world, playerId);
  const quantities = (filter: Partial<HistoryRequest>) =>
    allPages((cursor) => history(world, playerId, { ...filter, cursor, limit: 2 })).map((page) =>
      page.map(({ items }) => items[0]?.quantity),
    );
  expect(quantities({})).toEqual([[5, 4], [3, 2], [1]]);
  expect(quantities({ itemIds: ["bones"] })).toEqual([[1]]);
  expect(quantities({ itemIds: [] })).toEqual([[]]);
  expect(quantities({ fromMs: times[1], toMs: times[3] })).toEqual([[4, 3], [2]]);
});

test("a search that runs out of time says how far it got, and the next page goes on from there", () => {
  const world = new StoredWorld();
  const playerId = world.join();
  const times = grantAcrossBlocks(world, playerId);
  const hurried = (cursor?: number) => history(world, playerId, { itemIds: ["bones"], budgetMs: 0, cursor });
  expect(hurried()).toMatchObject({ rows: [], searchedBackToMs: times[4] });
  expect(allPages(hurried).flat()).toMatchObject([{ items: [{ itemId: "bones" }] }]);
});

test("a line of more entries than a block holds is read whole", () => {
  const world = new StoredWorld();
  const playerId = world.join();
  world.tick(Array.from({ length: 2500 }, () => ({ type: "item.grant", playerId, itemId: "coins", quantity: 1 })));
  expect(history(world, playerId).rows).toMatchObject([{ items: [{ quantity: 2500 }] }]);
});

test("pruned history says since when it is whole, and still has its deaths", () => {
  const world = new StoredWorld();
  const { db } = world;
  const { playerId } = world.bury();
  expect(history(world, playerId).prunedBeforeMs).toBeNull();

  const { counters, timeMs, catalogId } = readMeta(db);
  saveHoldings(db, { players: [], throughEntry: counters.ledgerEntry, savedThroughEntry: counters.ledgerEntry });
  saveCheckpoint(db, packCheckpoint(readState(db), { reason: "hourly", timeMs, catalogId }));
  world.ok({ type: "item.grant", playerId, itemId: "bones", quantity: 1 });
  pruneStep(db, {
    logBeforeMs: timeMs + 1,
    logThroughTick: Infinity,
    ledgerBeforeMs: timeMs + 1,
    ledgerThroughTick: Infinity,
  });
  const { rows, prunedBeforeMs } = history(world, playerId);
  expect(rows.map(({ activity }) => activity)).toEqual(["granted", "kept", "died"]);
  expect(prunedBeforeMs).toBe(world.world.timeMs);
});

test("running out of time never cuts a long line in two", () => {
  const world = new StoredWorld({ rules: { containers: { bank: { slots: 500, stackAll: false, onDeath: "keep" } } } });
  const bank = Array.from({ length: 450 }, () => ({ itemId: "shark", quantity: 1 }));
  world.ok({
    type: "player.import",
    playerId: "ann",
    inventory: [{ itemId: "bones", quantity: 1 }],
    containers: { bank },
  });
  const pages = allPages((cursor) => history(world, "ann", { cursor, budgetMs: 0 }));
  expect(pages.flat().map(({ items }) => tally(items))).toEqual([{ shark: 450 }, { bones: 1 }]);
});
