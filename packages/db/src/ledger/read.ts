// The one way to read ledger entries. A damaged block, page of the index or name that a read needs throws DamagedBlock.
import type { LedgerEntry } from "@sexton/sim";
import { type Db, perConnection, readTogether } from "@sexton/sqlite";
import { namesOf } from "../names/names.ts";
import { world } from "../schema/index.ts";
import { budgetOf } from "./budget.ts";
import { conditionsOf, type EntryFilter } from "./filter.ts";
import type { BlockReader } from "./narrowed-blocks.ts";
import { type Row, toEntry } from "./rows.ts";
import { type FoundRows, searchSeries } from "./search-series.ts";
import { seriesOf } from "./series.ts";

export interface EntryQuery extends EntryFilter {
  newestFirst?: boolean;
}

export interface EntryBatch {
  /** In the order of the query. May be empty. */
  entries: LedgerEntry[];
  /** The query for all that follows these. Null once nothing does. */
  rest: EntryQuery | null;
}

const selectPruned = perConnection((db) => db.select({ entry: world.prunedThroughEntry }).from(world).prepare());

/** Yields after each small piece of work, so that a caller can stop when it likes. Use it within one `readTogether`. */
export function* scanEntries(db: Db, query: EntryQuery, readBlock?: BlockReader): Generator<EntryBatch> {
  const { from = 1, before = Number.MAX_SAFE_INTEGER, newestFirst = false } = query;
  const names = namesOf(db);
  const conditions = conditionsOf(query, names);
  if (conditions.some(({ ranges }) => ranges.length === 0)) return;
  const { ordinary, permanent } = seriesOf(db);
  const searches = [searchSeries(permanent, { conditions, from, before, newestFirst, readBlock })];
  if (query.deathId === undefined && query.instanceId === undefined) {
    // A block is deleted only when all of it is pruned.
    const unpruned = Math.max(from, (selectPruned(db).get()?.entry ?? 0) + 1);
    searches.push(searchSeries(ordinary, { conditions, from: unpruned, before, newestFirst, readBlock }));
  }
  for (const { rows, reached } of merged(searches, newestFirst ? -1 : 1)) {
    const isLast = newestFirst ? reached <= from : reached >= before - 1;
    yield { entries: rows.map((row) => toEntry(row, names)), rest: isLast ? null : after(query, reached) };
    if (isLast) return;
  }
}

function after(query: EntryQuery, id: number): EntryQuery {
  return query.newestFirst ? { ...query, before: id } : { ...query, from: id + 1 };
}

/** Always goes on with the search that is behind, and gives out rows as far as all of them have looked. */
function* merged(searches: Iterator<FoundRows>[], direction: 1 | -1): Generator<FoundRows> {
  const progress = searches.map((search) => ({ search, distance: Number.NEGATIVE_INFINITY }));
  const furthestBehind = () => progress.reduce((behind, other) => (other.distance < behind.distance ? other : behind));
  let waiting: Row[] = [];
  for (let given = Number.NEGATIVE_INFINITY; given < Number.POSITIVE_INFINITY; ) {
    const behind = furthestBehind();
    const { done, value } = behind.search.next();
    behind.distance = done ? Number.POSITIVE_INFINITY : direction * value.reached;
    if (!done && value.rows.length > 0) waiting = waiting.concat(value.rows).sort((a, b) => direction * (a.id - b.id));
    const { distance } = furthestBehind();
    if (distance === given) continue;
    given = distance;
    const ready = waiting.findLastIndex(({ id }) => direction * id <= distance) + 1;
    yield { rows: waiting.splice(0, ready), reached: direction * distance };
  }
}

/** All that match, so only for a query that is known to be narrow. */
export function readEntries(db: Db, query: EntryQuery): LedgerEntry[] {
  return readTogether(db, () => [...scanEntries(db, query)].flatMap(({ entries }) => entries));
}

export interface PageLimits {
  limit: number;
  /** How long to look. A page that is cut short by this has a `rest`, and may be empty. */
  budgetMs?: number;
}

/** One page, in one short read. */
export function readEntryPage(db: Db, query: EntryQuery, { limit, budgetMs }: PageLimits): EntryBatch {
  const isSpent = budgetOf(budgetMs ?? Number.POSITIVE_INFINITY);
  return readTogether(db, () => {
    const page: LedgerEntry[] = [];
    for (const { entries, rest } of scanEntries(db, query)) {
      page.push(...entries);
      const last = page[limit - 1];
      if (last && page.length > limit) return { entries: page.slice(0, limit), rest: after(query, last.id) };
      if (last || isSpent()) return { entries: page, rest };
    }
    return { entries: page, rest: null };
  });
}

export function readFirstEntry(db: Db, query: EntryQuery): LedgerEntry | undefined {
  return readEntryPage(db, query, { limit: 1 }).entries[0];
}

const STREAMED_PAGE = { limit: 8192, budgetMs: 100 };

/** Any number of entries in bounded memory. No read stays open between pages, which may be empty. */
export function* streamEntries(db: Db, query: EntryQuery): Generator<EntryBatch> {
  for (let rest: EntryQuery | null = query; rest; ) {
    const page = readEntryPage(db, rest, STREAMED_PAGE);
    yield page;
    rest = page.rest;
  }
}

/** Oldest first. */
export function readDeathEntries(db: Db, deathId: string): LedgerEntry[] {
  return readEntries(db, { deathId });
}
