import { isHoldingKind, type LedgerEntry } from "@sexton/sim";
import { closingAfter, connect, type Db, writeTogether } from "@sexton/sqlite";
import { expect, test } from "vitest";
import { world } from "../schema/index.ts";
import { StoredWorld } from "../support/stored-world.fixture.ts";
import { checkLedgerBlocks } from "../verify/ledger-blocks.ts";
import { appendEntries } from "./append.ts";
import { appendInTicks, forgetLedger, seeded, variedEntries } from "./ledger.fixture.ts";
import { pruneLedger } from "./prune.ts";
import { type EntryQuery, type PageLimits, readEntries, readEntryPage } from "./read.ts";
import { seriesOf } from "./series.ts";

const ENTRIES = variedEntries(80_000, 14);

function meets(entry: LedgerEntry, query: EntryQuery): boolean {
  const is = <T>(wanted: T | undefined, ...found: unknown[]) => wanted === undefined || found.includes(wanted);
  const within = (value: number, low = Number.NEGATIVE_INFINITY, high = Number.POSITIVE_INFINITY) =>
    value >= low && value <= high;
  return (
    within(entry.id, query.from, query.before && query.before - 1) &&
    within(entry.timeMs, query.fromMs, query.toMs) &&
    within(entry.tick, query.fromTick, query.toTick) &&
    is(query.playerId, isHoldingKind(entry.fromKind) && entry.fromId, isHoldingKind(entry.toKind) && entry.toId) &&
    is(query.entityId, entry.fromId, entry.toId) &&
    is(query.instanceId, entry.instanceId, entry.copyOf) &&
    is(query.deathId, entry.deathId) &&
    is(query.tileKey, entry.tileKey) &&
    is(query.reason, entry.reason) &&
    (query.itemIds?.includes(entry.itemId) ?? true)
  );
}

function queries(seed: number, count: number): EntryQuery[] {
  const below = seeded(seed);
  const filters: (() => EntryQuery)[] = [
    () => ({ playerId: `p${below(950)}` }),
    () => ({ itemIds: [`item${below(750)}`, `item${below(750)}`] }),
    () => ({ deathId: `death_${below(280)}` }),
    () => ({ instanceId: `unit-${below(320)}` }),
    () => ({ entityId: `ground_${below(10_500)}` }),
    () => ({ tileKey: `${below(40) - 20}_0${below(2) ? "" : "@cellar"}` }),
    () => ({ reason: "quest" }),
    (fromMs = 1e12 + below(9_600_000)) => ({ fromMs, toMs: fromMs + below(100_000) }),
    (fromTick = below(1600)) => ({ fromTick, toTick: fromTick + below(20) }),
    (from = below(80_000)) => ({ from, before: from + 1 + below(3000) }),
  ];
  const further = [
    {},
    { playerId: "p0" },
    { from: 35_000 },
    { before: 50_000 },
    { fromMs: 1e12 + 5e6 },
    { toTick: 900 },
  ];
  return Array.from({ length: count }, (_, index) => ({
    ...further[below(further.length)],
    ...filters[index % filters.length]?.(),
    newestFirst: below(2) === 0,
  }));
}

function paged(db: Db, query: EntryQuery, limits: PageLimits): LedgerEntry[] {
  const found: LedgerEntry[] = [];
  for (let rest: EntryQuery | null = query; rest; ) {
    const page = readEntryPage(db, rest, limits);
    expect(page.entries.length).toBeLessThanOrEqual(limits.limit);
    found.push(...page.entries);
    rest = page.rest;
  }
  return found;
}

function expectAnswers(db: Db, kept: readonly LedgerEntry[], asked: EntryQuery[]): void {
  for (const [index, query] of asked.entries()) {
    const expected = kept.filter((entry) => meets(entry, query));
    if (query.newestFirst) expected.reverse();
    const found = index % 3 ? readEntries(db, query) : paged(db, query, { limit: 97, budgetMs: index % 2 ? 0 : 1e6 });
    expect(JSON.stringify(found) === JSON.stringify(expected), JSON.stringify(query)).toBe(true);
  }
}

test("every query gives what a filter of all entries would, whole or paged, before and after pruning", () => {
  const { db } = new StoredWorld();
  appendInTicks(db, ENTRIES, 570);
  const { ordinary, permanent } = seriesOf(db);
  expect(Math.min(ordinary.extent()?.last ?? 0, permanent.extent()?.last ?? 0)).toBeGreaterThan(64);
  closingAfter(connect(db.$client.name, { readonly: true }), (reader) => {
    expectAnswers(reader, ENTRIES, queries(1, 80));

    db.update(world).set({ savedThroughEntry: ENTRIES.length }).run();
    while (writeTogether(db, () => pruneLedger(db, Number.POSITIVE_INFINITY, 899)));
    const kept = ENTRIES.filter(({ tick, deathId, instanceId }) => tick > 899 || deathId || instanceId);
    expectAnswers(reader, kept, queries(2, 40));
  });
  expect(ordinary.extent()?.first).toBeGreaterThan(32);
  expect(db.$client.prepare("select min(span) from ledger_index where not permanent").pluck().get()).toBe(1);
  expect(checkLedgerBlocks(db, () => {})).toEqual([]);
});

test("a reader sees the newest block grow, and nothing of a commit that failed", () => {
  const { db } = new StoredWorld();
  closingAfter(connect(db.$client.name, { readonly: true }), (reader) => {
    for (let at = 0; at < 1500; at += 300) {
      const failing = () => {
        appendEntries(
          db,
          ENTRIES.slice(at, at + 300).map((entry) => ({ ...entry, itemId: `lost${entry.id}` })),
        );
        readEntries(db, { playerId: "p0" });
        throw new Error("the disk is full");
      };
      expect(() => writeTogether(db, failing)).toThrow("the disk is full");
      appendInTicks(db, ENTRIES.slice(at, at + 300), 300);
      for (const connection of [db, reader])
        expectAnswers(connection, ENTRIES.slice(0, at + 300), [{}, { playerId: "p0" }]);
    }
  });
});

test("a quiet world's entries share blocks, across restarts too", () => {
  const { db } = new StoredWorld();
  const entries = ENTRIES.filter(({ deathId, instanceId }) => !deathId && !instanceId).slice(0, 1100);
  appendInTicks(db, entries.slice(0, 100), 2);
  forgetLedger(db);
  appendInTicks(db, entries.slice(100), 2);
  expect(seriesOf(db).ordinary.extent()).toEqual({ first: 0, last: 1 });
  expect(readEntries(db, {})).toEqual(entries);
});

test("a step of pruning takes three ticks' entries, however busy they were", () => {
  const { db } = new StoredWorld();
  const entries = ENTRIES.slice(0, 20_000).map((entry, index) => ({ ...entry, tick: Math.floor(index / 4000) }));
  appendInTicks(db, entries, 4000);
  db.update(world).set({ savedThroughEntry: entries.length }).run();
  writeTogether(db, () => pruneLedger(db, Number.POSITIVE_INFINITY, 100));
  expect(db.select().from(world).get()?.prunedThroughEntry).toBe(12_000);
});
