import type { Command } from "@sexton/protocol";
import { countUnits, type LedgerEntry } from "@sexton/sim";
import { STAFF, TOWN, tally, WILDERNESS, WITH_CONTAINERS } from "@sexton/sim/testing";
import { writeTogether } from "@sexton/sqlite";
import { expect, test } from "vitest";
import { seeded } from "../ledger/ledger.fixture.ts";
import { readEntries } from "../ledger/read.ts";
import { world as worldTable } from "../schema/index.ts";
import { StoredWorld } from "../support/stored-world.fixture.ts";
import { changesHands, leaves, placeKey, placeOf } from "./places.ts";
import { readLosses, type Trace, type TraceLimits, traceEntries } from "./trace.ts";
import { findTransaction, searchTransactions, type TransactionSearch, transactionIdOf } from "./transactions.ts";
import { readUnit } from "./unit.ts";

const NO_LIMITS = { mostTransactions: Infinity, budgetMs: Infinity };

const move = (from: string | undefined, to: string | undefined, itemId: string, quantity = 1) => ({
  from,
  to,
  itemId,
  quantity,
});
const exchange = (...moves: object[]) => ({ type: "item.exchange", moves, reason: "trade" }) as Command;
const traceOf = ({ db }: StoredWorld, playerId: string, limits: Partial<TraceLimits> = {}) =>
  traceEntries(db, readLosses(db, { playerId }, NO_LIMITS).entries, { ...NO_LIMITS, ...limits });
const endsOf = ({ ends }: Trace) =>
  Object.fromEntries(ends.map(({ state, place, items }) => [`${state} ${place.id}`, tally(items)]));

test("what a holder had before leaves first, banking changes nothing, and a deal shows its other side", () => {
  const world = new StoredWorld(WITH_CONTAINERS);
  const [victim, mule, seller] = [world.join({ coins: 50 }), world.join({ coins: 100 }), world.join({ shark: 2 })];
  world.ok(exchange(move(victim, mule, "coins", 50)));
  world.ok(exchange({ ...move(mule, mule, "coins", 30), toContainer: "bank" }));
  world.ok(exchange(move(mule, seller, "coins", 120), move(seller, mule, "shark", 2)));
  world.ok(exchange(move(seller, undefined, "coins", 105), move(undefined, seller, "bronze_sword")));
  const trace = traceOf(world, victim);
  expect(endsOf(trace)).toEqual({
    [`held ${mule}`]: { coins: 30 },
    [`held ${seller}`]: { coins: 15 },
    "gone exchange": { coins: 5 },
  });
  expect(trace.flows.map(({ inReturn }) => tally(inReturn ?? []))).toEqual([{}, { shark: 2 }, { bronze_sword: 1 }]);
});

test("units that come back and leave again are counted once", () => {
  const world = new StoredWorld();
  const [victim, mule] = [world.join({ coins: 10 }), world.join()];
  world.ok(exchange(move(victim, mule, "coins", 10)), exchange(move(mule, victim, "coins", 10)));
  world.ok(exchange(move(victim, mule, "coins", 4)));
  const trace = traceOf(world, victim);
  expect(tally(trace.items)).toEqual({ coins: 10 });
  expect(endsOf(trace)).toEqual({ [`held ${victim}`]: { coins: 6 }, [`held ${mule}`]: { coins: 4 } });
});

test("a trace that is cut short, or runs into pruned history, says where it last saw the units", () => {
  const world = new StoredWorld();
  const [victim, first, second] = [world.join({ coins: 10 }), world.join(), world.join()];
  world.ok({ type: "item.grant", playerId: victim, itemId: "bronze_sword", quantity: 1, data: { charges: 1 } });
  world.ok(exchange(move(victim, first, "coins", 10), move(victim, first, "bronze_sword")));
  world.ok(exchange(move(first, second, "coins", 10), move(first, second, "bronze_sword")));
  const all = { coins: 10, bronze_sword: 1 };
  expect(endsOf(traceOf(world, victim, { mostTransactions: 1 }))).toEqual({ [`limit ${first}`]: all });
  expect(endsOf(traceOf(world, victim, { budgetMs: 0 }))).toEqual({ [`limit ${victim}`]: all });

  const { entries } = readLosses(world.db, { playerId: victim }, NO_LIMITS);
  writeTogether(world.db, () => world.db.update(worldTable).set({ prunedThroughEntry: 4 }).run());
  expect(endsOf(traceEntries(world.db, entries, NO_LIMITS))).toEqual({
    [`pruned ${first}`]: { coins: 10 },
    [`held ${second}`]: { bronze_sword: 1 },
  });
});

test("a unit's life names the copies that were minted of it", () => {
  const world = new StoredWorld({ rules: { itemsKeptOnDeath: 0 } });
  const [victim, killer] = [world.join({}, WILDERNESS), world.join({}, WILDERNESS)];
  world.ok({ type: "item.grant", playerId: victim, itemId: "bronze_sword", quantity: 1, data: { charges: 1 } });
  const instanceId = world.player(victim).inventory[0]?.instanceId ?? "";
  const deathId = world.kill(victim, { killerId: killer });
  world.ok({ type: "player.respawn", playerId: victim });
  world.ok({ type: "item.pickup", playerId: killer, entityId: world.stackOf("bronze_sword", WILDERNESS) });
  world.ok({ type: "staff.restore", deathId, includeTaken: true, ...STAFF });
  expect(readUnit(world.db, instanceId)).toMatchObject({ last: { toId: killer }, copies: [{ toId: victim }] });
});

const ITEMS = ["coins", "shark", "bronze_sword"];

/** Many of the commands are refused, which does no harm. */
function playAtRandom(seed: number) {
  const below = seeded(seed * 7919);
  const pick = <T>(list: readonly T[]) => list[below(list.length)] as T;
  const world = new StoredWorld(WITH_CONTAINERS);
  const players = [1, 2, 3, 4].map(() => world.join({ coins: 200, shark: 5, bronze_sword: 1 }));
  for (const playerId of players)
    world.ok({ type: "item.grant", playerId, itemId: "bronze_sword", quantity: 1, data: { charges: 1 } });
  const command = () => {
    const [playerId, other, itemId] = [pick(players), pick(players), pick(ITEMS)];
    const quantity = 1 + below(itemId === "coins" ? 60 : 2);
    const anyOf = <Id>(records: Map<Id, unknown>) => pick([...records.keys()]) ?? "none";
    return pick([
      exchange(move(playerId, other, itemId, quantity)),
      exchange(move(playerId, other, itemId, quantity), move(other, playerId, "coins", 3)),
      exchange(move(playerId, undefined, itemId), move(undefined, playerId, pick(ITEMS))),
      exchange({ ...move(playerId, playerId, itemId, quantity), [pick(["toContainer", "fromContainer"])]: "bank" }),
      { type: "item.drop", playerId, itemId, quantity, position: TOWN },
      { type: "item.pickup", playerId, entityId: `ground_${anyOf(world.world.groundStacks)}` },
      { type: "gravestone.loot", playerId, gravestoneId: anyOf(world.world.gravestones) },
      { type: "player.move", playerId, position: pick([TOWN, TOWN, WILDERNESS]) },
      { type: below(4) ? "player.respawn" : "player.kill", playerId },
    ]) as Command;
  };
  for (let tick = 0; tick < 60; tick++) world.tick(Array.from({ length: 8 }, command));
  return { world, players };
}

/** The same convention, a unit at a time from the start of the ledger. */
function followEachUnit(entries: LedgerEntry[], victim: string) {
  const queues = new Map<string, { place: string; itemId: string; traced: boolean[] }>();
  const queueOf = (entry: LedgerEntry, side: "from" | "to") => {
    const place = placeOf(entry, side);
    const part = place.kind === "player" ? [] : [entry[`${side}Kind`], entry.deathId];
    const key = JSON.stringify([placeKey(place), part, entry.itemId, entry.instanceId]);
    if (!queues.has(key)) queues.set(key, { place: placeKey(place), itemId: entry.itemId, traced: [] });
    return queues.get(key)?.traced ?? [];
  };
  for (const entry of entries.filter(changesHands)) {
    const units = queueOf(entry, "from").splice(0, entry.quantity);
    for (let unit = 0; unit < entry.quantity; unit++)
      queueOf(entry, "to").push(leaves(entry, victim) || units[unit] === true);
  }
  return tally(
    [...queues.values()].flatMap(({ place, itemId, traced }) =>
      traced.filter(Boolean).map(() => ({ itemId: `${place} ${itemId}`, quantity: 1 })),
    ),
  );
}

test.each([1, 2, 3, 4, 5, 6])("every traced unit ends somewhere, and with someone who has it (seed %i)", (seed) => {
  const { world, players } = playAtRandom(seed);
  for (const victim of players) {
    const trace = traceOf(world, victim);
    expect(trace.transactions).toBeGreaterThan(5);
    for (const { ends, items } of [trace, traceOf(world, victim, { mostTransactions: 5 })])
      expect(tally(ends.flatMap((end) => end.items))).toEqual(tally(items));
    for (const { place, items } of trace.ends.filter((end) => end.place.kind === "player"))
      for (const itemId of ITEMS)
        expect(countUnits(items, itemId)).toBeLessThanOrEqual(world.owned(place.id)[itemId] ?? 0);
    const byPlace = trace.ends.flatMap(({ place, items }) =>
      items.map(({ itemId, quantity }) => ({ itemId: `${placeKey(place)} ${itemId}`, quantity })),
    );
    expect(tally(byPlace)).toEqual(followEachUnit(readEntries(world.db, {}), victim));
  }
});

test("a search gives each matching transaction once and whole, however often it stops and goes on", () => {
  const { world, players } = playAtRandom(7);
  // Several blocks, with transactions across their ends.
  const buyAndSell = [move(undefined, players[0], "coins"), move(undefined, players[1], "coins")];
  world.tick(players.map((playerId) => ({ type: "player.respawn", playerId })));
  world.ok(
    ...Array.from({ length: 120 }, () => exchange(...Array(19).fill(buyAndSell).flat())),
    exchange(...buyAndSell),
  );
  const all = readEntries(world.db, {});
  const searches: [Partial<TransactionSearch>, (entry: LedgerEntry) => boolean][] = [
    [{}, () => true],
    [{ itemIds: ["shark"] }, ({ itemId }) => itemId === "shark"],
    [{ playerId: players[1] }, ({ fromId, toId }) => fromId === players[1] || toId === players[1]],
    [{ sink: "exchange" }, ({ toKind, toId }) => toKind === "sink" && toId === "exchange"],
  ];
  for (const [search, matches] of searches) {
    const found: LedgerEntry[][] = [];
    for (let before: number | null = all.length + 1; before !== null; ) {
      const page = searchTransactions(world.db, { ...search, before, limit: 40, budgetMs: 0 });
      found.push(...page.transactions);
      before = page.before;
    }
    const ids = [...new Set(all.filter(matches).map(transactionIdOf))].reverse();
    const idsIn = (entries: LedgerEntry[]) => entries.map(({ id }) => id);
    expect(found.map(idsIn)).toEqual(ids.map((id) => idsIn(all.filter(({ transaction }) => transaction === id))));
  }
  expect(findTransaction(world.db, all.length)).toEqual(all.slice(-2));
});
