// Adds the ledger to the hourly summaries. Any connection can work out an update, and the writer only stores it.
import { isDeepStrictEqual } from "node:util";
import { groupBy, type LedgerEntry } from "@sexton/sim";
import { DamagedBlock, type Db, perConnection, writeUnflushed } from "@sexton/sqlite";
import { and, desc, eq, gte, lt, sql } from "drizzle-orm";
import { streamEntries } from "../ledger/read.ts";
import { serialIn } from "../ledger/rows.ts";
import { deaths, economyHours } from "../schema/index.ts";
import { readCatalog, readMeta } from "../world/meta.ts";
import { isEconomic } from "./flows.ts";
import { HourSums, type PartReader } from "./hour.ts";
import { type Created, HOURS_COMPARED, marksOf } from "./marks.ts";
import { DAY_HOURS, firstHourOfDay, hourOf, labelOf, type Part, readPart } from "./parts.ts";
import { packSummary, readProgress, saveProgress } from "./stored.ts";
import { Sums } from "./sums.ts";

/** These bound an update's memory, and the time that the writer takes to store it. */
const MOST = { entries: 100_000, hours: 6 };
const LOOK_BACK_HOURS = 7 * DAY_HOURS;

export interface HoursUpdate {
  /** The stored position that it follows from. */
  afterEntry: number;
  throughEntry: number;
  timeMs: number;
  /** Whether it reached the end of the ledger. */
  complete: boolean;
  /** Each replaces the stored one. */
  parts: { hour: number; part: string; body: Uint8Array }[];
}

/** The last entry that the summaries reflect. Pruning must not pass it. */
export const summarisedThrough = (db: Db): number => readProgress(db, "hours")?.position ?? 0;

/** Undefined if there is nothing new. It remembers nothing, so an update that is lost is simply made again. */
export function foldHours(db: Db): HoursUpdate | undefined {
  const afterEntry = summarisedThrough(db);
  const { prunedThroughEntry, counters, catalogId } = readMeta(db);
  const from = Math.max(afterEntry, prunedThroughEntry) + 1;
  const [prices, isTestDeath] = [pricesOf(db, catalogId), testDeathsOf(db)];
  const hours = new Map<number, HourSums>();
  let last: LedgerEntry | undefined;
  for (const entry of entriesOf(db, from, counters.ledgerEntry + 1)) {
    const hour = hourOf(entry.timeMs);
    const isFull = entry.id - from >= MOST.entries || (hours.size >= MOST.hours && !hours.has(hour));
    if (isFull && (entry.transaction ?? entry.id) === entry.id) break;
    last = entry;
    if (!isEconomic(entry, isTestDeath)) continue;
    const sums = hours.get(hour) ?? new HourSums(storedParts(db, hour));
    hours.set(hour, sums);
    sums.add(entry, entry.quantity * (prices.get(entry.itemId) ?? 0));
  }
  if (!last) return undefined;
  const parts = [...packDays(db, hours), ...packHours(db, hours)];
  return { afterEntry, throughEntry: last.id, timeMs: last.timeMs, complete: last.id === counters.ledgerEntry, parts };
}

/** Stores an update with its position, unless it follows from another position. So no entry is ever counted twice. */
export function saveHours(db: Db, { afterEntry, throughEntry, timeMs, parts }: HoursUpdate): void {
  writeUnflushed(db, () => {
    if (summarisedThrough(db) !== afterEntry) return;
    for (const part of parts) upsertPart(db).run({ ...part, body: Buffer.from(part.body) });
    saveProgress(db, { summary: "hours", position: throughEntry, timeMs });
  });
}

/** Deletes the days that were over by then. */
export function pruneHours(db: Db, beforeMs: number): void {
  db.delete(economyHours)
    .where(lt(economyHours.hour, firstHourOfDay(hourOf(beforeMs))))
    .run();
}

const upsertPart = perConnection((db) =>
  db
    .insert(economyHours)
    .values({ hour: sql.placeholder("hour"), part: sql.placeholder("part"), body: sql.placeholder("body") })
    .onConflictDoUpdate({ target: [economyHours.hour, economyHours.part], set: { body: sql`excluded.body` } })
    .prepare(),
);

function* entriesOf(db: Db, from: number, before: number): Generator<LedgerEntry> {
  if (from < before) for (const { entries } of streamEntries(db, { from, before })) yield* entries;
}

const lastPrices = perConnection((): { catalogId?: number; prices?: Map<string, number> } => ({}));

function pricesOf(db: Db, catalogId: number): Map<string, number> {
  const last = lastPrices(db);
  if (last.prices && last.catalogId === catalogId) return last.prices;
  const prices = new Map(readCatalog(db, catalogId).items.map(({ id, value }) => [id, value]));
  return Object.assign(last, { catalogId, prices }).prices;
}

function testDeathsOf(db: Db): (deathId: string) => boolean {
  const select = db
    .select({ test: deaths.test })
    .from(deaths)
    .where(eq(deaths.number, sql.placeholder("number")))
    .prepare();
  const known = new Map<string, boolean>();
  return (deathId) => {
    const test = known.get(deathId) ?? select.get({ number: serialIn(deathId, "death") })?.test ?? false;
    known.set(deathId, test);
    return test;
  };
}

/** A damaged part is begun again, since to stop here would stop pruning too. */
function storedParts(db: Db, hour: number): PartReader {
  return (part) => {
    try {
      return readPart(db, hour, part);
    } catch (error) {
      if (error instanceof DamagedBlock) return [];
      throw error;
    }
  };
}

function packChanged(db: Db, hour: number, parts: Partial<Record<Part, unknown[]>>): HoursUpdate["parts"] {
  const stored = storedParts(db, hour);
  return Object.entries(parts)
    .filter(([part, rows]) => !isDeepStrictEqual(rows, stored(part as Part)))
    .map(([part, rows]) => ({ hour, part, body: packSummary(rows, labelOf(hour, part)) }));
}

function packDays(db: Db, hours: Map<number, HourSums>): HoursUpdate["parts"] {
  return [...groupBy([...hours], ([hour]) => firstHourOfDay(hour))].flatMap(([first, added]) => {
    const stored = storedParts(db, first);
    const [items, players] = [new Sums(1, stored("day's items")), new Sums(1, stored("day's players"))];
    for (const [, sums] of added) {
      for (const row of sums.items.rows) items.add([...row]);
      for (const row of sums.players.rows) players.add([...row]);
    }
    return packChanged(db, first, { "day's items": items.rows, "day's players": players.rows });
  });
}

function packHours(db: Db, hours: Map<number, HourSums>): HoursUpdate["parts"] {
  const totals = new Map([...hours].map(([hour, sums]) => [hour, sums.total()]));
  const createdIn = (hour: number): Created => {
    const stored = storedParts(db, hour);
    return totals.get(hour) ?? { flows: stored("flows"), items: stored("items") };
  };
  return [...totals].flatMap(([hour, total]) => {
    const earlier = [...new Set([...activeHoursBefore(db, hour), ...totals.keys()])]
      .filter((other) => other < hour && other >= hour - LOOK_BACK_HOURS)
      .sort((a, b) => b - a)
      .slice(0, HOURS_COMPARED);
    return packChanged(db, hour, { ...total, marks: marksOf(total, earlier.map(createdIn), total.rewards) });
  });
}

/** The latest in which anything was created or destroyed, so that an outage doesn't lower what is usual. */
export function activeHoursBefore(db: Db, before: number): number[] {
  const { hour, part } = economyHours;
  const isActive = and(gte(hour, before - LOOK_BACK_HOURS), lt(hour, before), eq(part, "flows"));
  const rows = db.select({ hour }).from(economyHours).where(isActive).orderBy(desc(hour)).limit(HOURS_COMPARED).all();
  return rows.map((row) => row.hour);
}
