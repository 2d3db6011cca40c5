import type { Command } from "@sexton/protocol";
import { LOADOUT, TOWN, WITH_CONTAINERS } from "@sexton/sim/testing";
import { type Db, writeTogether } from "@sexton/sqlite";
import { expect, test } from "vitest";
import { seeded } from "../ledger/ledger.fixture.ts";
import { pruneLedger } from "../ledger/prune.ts";
import { StoredWorld } from "../support/stored-world.fixture.ts";
import { Recount } from "../verify/recount.ts";
import { readMeta } from "../world/meta.ts";
import { foldHours, saveHours, summarisedThrough } from "./fold.ts";
import { MOST_REASONS } from "./hour.ts";
import { ItemCounter, readItemCount, saveItemCounts } from "./item-counts.ts";
import { HOUR_MS } from "./parts.ts";
import { readEconomy, readItemFlows } from "./read.ts";

const PLAYERS = ["ann", "bob", "cy", "di", "ed"];

function newWorld(): StoredWorld {
  const game = new StoredWorld(WITH_CONTAINERS);
  game.joinAs(...PLAYERS);
  return game;
}

const coins = (playerId: string, quantity: number, reason = "quest"): Command => ({
  type: "item.grant",
  playerId,
  itemId: "coins",
  quantity,
  reason,
});

function economyOf({ db }: { db: Db }, hours = 24) {
  for (let update = foldHours(db); update; update = foldHours(db)) saveHours(db, update);
  return readEconomy(db, { untilMs: readMeta(db).timeMs, hours });
}

const totalsOf = (game: StoredWorld, hours?: number) =>
  Object.fromEntries(
    economyOf(game, hours).flows.series.map((line) => [`${line.direction} ${line.account}`, line.total]),
  );

function playHour(game: StoredWorld, payments: number, quantity = 500): void {
  game.world.timeMs += HOUR_MS;
  game.tick(Array.from({ length: payments }, () => coins("ann", quantity)));
}

test("a sale to the game destroys and creates, while a trade and a deposit do neither", () => {
  const game = newWorld();
  game.ok({ type: "item.grant", playerId: "ann", itemId: "bronze_sword", quantity: 1 });
  const sword = { itemId: "bronze_sword", quantity: 1 };
  game.ok({ type: "item.exchange", reason: "gift", moves: [{ from: "ann", to: "bob", ...sword }] });
  const sale = [
    { from: "bob", ...sword },
    { to: "bob", itemId: "coins", quantity: 60 },
  ];
  game.ok({ type: "item.exchange", reason: "shop", moves: sale });
  const deposit = { from: "bob", to: "bob", toContainer: "bank", itemId: "coins", quantity: 60 };
  game.ok({ type: "item.exchange", reason: "bank", moves: [deposit] });

  expect(totalsOf(game)).toEqual({ "created grant": 100, "destroyed exchange": 100, "created exchange": 60 });
  expect(economyOf(game)).toMatchObject({
    players: [{ playerId: "bob", gained: 60, created: 60 }],
    items: [{ itemId: "coins", created: 60, destroyed: 0 }],
  });
  expect(readItemFlows(game.db, "bronze_sword", { untilMs: 0, hours: 1 }).flows.reasons).toContainEqual({
    direction: "destroyed",
    account: "exchange",
    reason: "shop",
    total: 1,
  });
});

test("imports and test deaths create and destroy nothing, and a real death only what despawns", () => {
  const game = new StoredWorld({ rules: { gravestoneTicks: 5, groundDespawnTicks: 5, lootProtectionTicks: 1 } });
  const inventory = [{ itemId: "coins", quantity: 700 }];
  game.ok({ type: "player.import", playerId: "old", inventory });
  game.ok({
    type: "staff.testDeath",
    actor: "Dana",
    reason: "A test",
    position: TOWN,
    loadout: [{ itemId: "coins", quantity: 9000 }],
  });
  game.advanceTo(80);
  expect(economyOf(game)).toMatchObject({ flows: { series: [] }, players: [] });

  game.bury({ coins: 1000 });
  expect(Object.keys(totalsOf(game))).toEqual(["created grant"]);
  game.advanceTo(200);
  expect(totalsOf(game)).toEqual({ "created grant": 1000, "destroyed despawned": 997 });
});

test("an entry is counted once, though an update is lost, fails to commit or arrives twice", () => {
  const game = newWorld();
  const { db } = game;
  game.ok(coins("ann", 10));
  const first = foldHours(db) ?? expect.unreachable();
  const failing = () => {
    saveHours(db, first);
    throw new Error("The disk is full");
  };
  expect(() => writeTogether(db, failing)).toThrow("full");
  game.ok(coins("ann", 5));
  expect(totalsOf(game)).toEqual({ "created grant": 15 });
  saveHours(db, first);
  expect(summarisedThrough(db)).toBe(2);
  expect(totalsOf(game)).toEqual({ "created grant": 15 });
});

test("pruning stops at the last entry that was summarised", () => {
  const game = newWorld();
  game.ok(coins("ann", 10));
  economyOf(game);
  game.ok(coins("ann", 5));
  game.db.$client.exec("update world set saved_through_entry = 2");
  while (writeTogether(game.db, () => pruneLedger(game.db, 1e12, 99, summarisedThrough(game.db))));
  expect(readMeta(game.db).prunedThroughEntry).toBe(1);
  expect(totalsOf(game)).toEqual({ "created grant": 15 });
});

test("reasons that are used once share a row, and crowd out no common one", () => {
  const game = newWorld();
  for (const batch of [0, 1]) {
    game.tick(Array.from({ length: 300 }, (_, order) => coins("ann", 10, `order ${batch}.${order}`)));
    game.tick([coins("bob", 20), coins("cy", 20)]);
    economyOf(game);
  }
  const { reasons, reasonCount, series } = economyOf(game).flows;
  expect([reasonCount, series[0]?.total]).toEqual([MOST_REASONS + 1, 6080]);
  expect(reasons.slice(0, 2)).toMatchObject([{ reason: null }, { reason: "quest", total: 80 }]);
});

test("the ten who gained most are ranked by all hours together, as the last hour changes", () => {
  const game = newWorld();
  const ids = Array.from({ length: 14 }, (_, index) => `p${index}`);
  game.joinAs(...ids);
  game.tick(ids.map((playerId, index) => coins(playerId, 100 * (index + 1))));
  game.world.timeMs += HOUR_MS;
  game.tick([coins("p0", 1250), coins("ann", 1150)]);
  const ranking = () => economyOf(game).players.map(({ playerId }) => playerId);
  expect(ranking()).toEqual(["p13", "p0", "p12", "p11", "ann", "p10", "p9", "p8", "p7", "p6"]);

  const spend = (playerId: string): Command => ({ type: "item.consume", playerId, itemId: "coins", quantity: 1090 });
  game.ok(...["p13", "p12", "p11", "p10"].map(spend));
  expect(ranking()).toEqual(["p0", "ann", "p9", "p8", "p7", "p6", "p5", "p4", "p3", "p13"]);
});

test("days of a steady world with a daily peak have no mark, and a peak hour that pays double has", () => {
  const game = newWorld();
  const below = seeded(15);
  let paid = 0;
  for (let hour = 1; hour < 66; hour++) {
    const payments = Math.round(30 - 8 * Math.sin((hour * Math.PI) / 12)) + below(7);
    paid += payments * 500;
    playHour(game, payments);
  }
  expect(economyOf(game, 168)).toMatchObject({ marks: [], players: [{ gained: paid }], items: [{ created: paid }] });
  playHour(game, 82);
  const marks = economyOf(game).marks.map(({ kind, subject, hourMs }) => [kind, subject, hourMs / HOUR_MS]);
  expect(marks).toEqual([
    ["source", "grant", 66],
    ["reason", "quest", 66],
    ["item", "coins", 66],
  ]);
});

test("a young world has no usual rate to be above", () => {
  const game = newWorld();
  for (const payments of [1, 1, 1, 1, 90]) playHour(game, payments);
  expect(economyOf(game)).toMatchObject({ marks: [], hoursToLearn: 8 });
});

test("a reward that one player got twice is marked at once, unless it proves to be one that is earned again", () => {
  const game = newWorld();
  game.tick(PLAYERS.map((playerId) => coins(playerId, 5000)));
  expect(economyOf(game).marks).toEqual([]);
  game.ok(coins("di", 5000));
  expect(economyOf(game).marks).toMatchObject([
    { kind: "twice", subject: "quest", playerId: "di", value: 30_000, usual: 25_000 },
  ]);
  game.advanceTo(30);
  game.ok(coins("ann", 5000));
  expect(economyOf(game).marks).toEqual([]);
});

test("a count finds banks, offline players, graves and units with data, but no test's items", () => {
  const game = newWorld();
  const { db } = game;
  const count = () => {
    const counter = new ItemCounter();
    return counter.update(db, new Recount(db, "item").compare(undefined, counter).tick);
  };
  game.bury(LOADOUT);
  game.ok(coins("ann", 10), coins("bob", 30));
  game.ok({ type: "item.grant", playerId: "ann", container: "bank", itemId: "coins", quantity: 25 });
  game.ok({ type: "item.grant", playerId: "bob", itemId: "bronze_sword", quantity: 1, data: { charges: 3 } });
  game.ok({ type: "player.leave", playerId: "ann" });
  game.ok({
    type: "staff.testDeath",
    actor: "Dana",
    reason: "A test",
    position: TOWN,
    loadout: [{ itemId: "coins", quantity: 9000 }],
  });
  saveItemCounts(db, count() ?? expect.unreachable());

  const { places, holders } = readItemCount(db, "coins");
  const { lock = 0, gravestone = 0, ...held } = Object.fromEntries(places);
  expect([held, lock + gravestone]).toEqual([{ inventory: 40, "container:bank": 25 }, 50_000]);
  expect(holders).toEqual([
    ["ann", 35],
    ["bob", 30],
  ]);
  expect(readItemCount(db, "bronze_sword").units).toMatchObject([{ at: "bob", data: { charges: 3 } }]);
  expect(count()).toBeUndefined();

  game.ok({ type: "item.consume", playerId: "bob", itemId: "bronze_sword", quantity: 1 });
  saveItemCounts(db, count() ?? expect.unreachable());
  expect(readItemCount(db, "bronze_sword").places).toEqual([]);
});
