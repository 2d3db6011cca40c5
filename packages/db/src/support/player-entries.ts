// A player's ledger entries, newest first. They are indexed by span, so they are read a span at a time.
import { and, desc, eq, gte, lt, sql } from "drizzle-orm";
import type { Db } from "../connection/connect.ts";
import { perConnection } from "../connection/statements.ts";
import { LEDGER_SPAN, ledger } from "../schema/index.ts";
import { spanOf } from "../world/holdings.ts";

export type Entry = typeof ledger.$inferSelect;

const BATCH_ENTRIES = 200;

const statements = perConnection((db) => {
  const [span, playerId, itemIds] = [sql.placeholder("span"), sql.placeholder("playerId"), sql.placeholder("itemIds")];
  const isWanted = sql`(${itemIds} is null or ${ledger.itemId} in (select value from json_each(${itemIds})))`;
  const before = lt(ledger.id, sql.placeholder("before"));
  const entriesOf = (player: typeof ledger.playerId | typeof ledger.receiverId) =>
    db
      .select()
      .from(ledger)
      .where(and(eq(ledger.span, span), eq(player, playerId), before, isWanted));
  const place = () => db.select({ id: ledger.id, timeMs: ledger.timeMs }).from(ledger);
  return {
    batch: entriesOf(ledger.playerId)
      .union(entriesOf(ledger.receiverId))
      .orderBy(desc(ledger.id))
      .limit(BATCH_ENTRIES)
      .prepare(),
    lastBefore: place().where(before).orderBy(desc(ledger.id)).limit(1).prepare(),
    firstFrom: place()
      .where(gte(ledger.id, sql.placeholder("from")))
      .orderBy(ledger.id)
      .limit(1)
      .prepare(),
  };
});

/** When the oldest entry from `from` on was written. */
export function timeOfEntryFrom(db: Db, from: number): number | null {
  return statements(db).firstFrom.get({ from })?.timeMs ?? null;
}

/** The id below which every entry is older than `timeMs`. Time has no index, but it rises with the id. */
export function firstEntrySince(db: Db, timeMs: number, lastId: number): number {
  let [low, high] = [1, lastId + 1];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if ((timeOfEntryFrom(db, middle) ?? timeMs) < timeMs) low = middle + 1;
    else high = middle;
  }
  return low;
}

export interface EntryRange {
  playerId: string;
  itemIds?: string[];
  /** The ids to read: from `from`, up to but not including `before`. */
  from: number;
  before: number;
}

/** Yields batches, which may be empty, each with the id that the search has then gone back to. */
export function* entriesNewestFirst(db: Db, range: EntryRange): Generator<{ entries: Entry[]; backTo: number }> {
  const { batch, lastBefore } = statements(db);
  const { playerId, from } = range;
  const itemIds = range.itemIds ? JSON.stringify(range.itemIds) : null;
  let { before } = range;
  // Asking for the entry before steps over spans that pruning has emptied.
  for (let next = lastBefore.get({ before }); next && next.id >= from; next = lastBefore.get({ before })) {
    const span = spanOf(next.id);
    const entries = batch.all({ span, playerId, itemIds, before });
    before = entries[BATCH_ENTRIES - 1]?.id ?? span * LEDGER_SPAN;
    yield { entries: entries.filter(({ id }) => id >= from), backTo: before };
  }
}
