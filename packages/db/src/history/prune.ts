// Pruning, in steps small enough to run between two ticks.
import { and, desc, eq, gt, inArray, isNull, lt, lte, min, type SQLWrapper, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { type Db, writeTogether } from "../connection/connect.ts";
import { perConnection } from "../connection/statements.ts";
import {
  catalogs,
  checkpoints,
  commandIds,
  commandLog,
  eventPages,
  ledger,
  openingBalances,
  tickMinutes,
  tickTimings,
  world,
} from "../schema/index.ts";
import { Balances } from "../verify/balances.ts";
import { readMeta } from "../world/meta.ts";

const SMALL_ROWS_PER_STEP = 2000;
/** For tables whose rows hold a whole tick. */
const LARGE_ROWS_PER_STEP = 20;
const ENTRIES_PER_STEP = 1000;

/** What is older than these times may go. */
export interface Cutoffs {
  logBeforeMs: number;
  ledgerBeforeMs: number;
}

/** Does one step, and says whether it found anything to do. */
export function pruneStep(db: Db, { logBeforeMs, ledgerBeforeMs }: Cutoffs): boolean {
  return writeTogether(db, () => {
    const keptFrom = oldestCheckpointKept(db, logBeforeMs);
    if (!keptFrom) return false;
    const prunedLog = pruneLog(db, keptFrom);
    // Replay compares the ledger too, so no entry goes while its tick is still in the log.
    return pruneLedger(db, ledgerBeforeMs, keptFrom.tick) || prunedLog;
  });
}

/** The log is cut at a checkpoint, so that all of what is kept can be replayed. */
function oldestCheckpointKept(db: Db, beforeMs: number) {
  const { id, tick, timeMs } = checkpoints;
  return db.select({ id, tick }).from(checkpoints).where(lt(timeMs, beforeMs)).orderBy(desc(id)).limit(1).get();
}

const deletions = perConnection((db) => {
  /** Looks at only the oldest rows, so that a step costs the same whether or not there is anything to prune. */
  const oldest = (key: SQLiteColumn, tick: SQLWrapper, rows: number) => {
    const first = db.select({ key }).from(key.table).orderBy(key).limit(rows);
    return db
      .delete(key.table)
      .where(and(inArray(key, first), sql`+${tick} <= ${sql.placeholder("tick")}`))
      .prepare();
  };
  // A minute is summarised from its timings, and only once a later minute has begun.
  const ifSummarised = sql`iif(${tickTimings.tick} <= (select max(${tickMinutes.lastTick}) from ${tickMinutes}), ${tickTimings.tick}, null)`;
  return {
    ids: oldest(commandIds.serial, commandIds.tick, SMALL_ROWS_PER_STEP),
    rest: [
      oldest(commandLog.tick, commandLog.tick, LARGE_ROWS_PER_STEP),
      // A start's events carry its checkpoint's tick, and are replayed from it.
      oldest(eventPages.lastSeq, sql`${eventPages.tick} + 1`, LARGE_ROWS_PER_STEP),
      oldest(tickTimings.tick, ifSummarised, SMALL_ROWS_PER_STEP),
    ],
  };
});

/** Whatever refers to the log goes before the log does: checkpoints that would replay it, and command ids. */
function pruneLog(db: Db, keptFrom: { id: number; tick: number }): boolean {
  const oldest =
    db
      .select({ id: min(checkpoints.id) })
      .from(checkpoints)
      .get()?.id ?? keptFrom.id;
  if (oldest < keptFrom.id) {
    db.delete(checkpoints).where(eq(checkpoints.id, oldest)).run();
    db.delete(catalogs)
      .where(lt(catalogs.id, sql`(select min(${checkpoints.catalogId}) from ${checkpoints})`))
      .run();
    return true;
  }
  const { ids, rest } = deletions(db);
  if (ids.run(keptFrom).changes > 0) return true;
  return rest.map((deletion) => deletion.run(keptFrom).changes).some((changes) => changes > 0);
}

const balanceStatements = perConnection((db) => {
  const [kind, accountId, itemId] = [sql.placeholder("kind"), sql.placeholder("accountId"), sql.placeholder("itemId")];
  return {
    add: db
      .insert(openingBalances)
      .values({ kind, accountId, itemId, quantity: sql.placeholder("quantity") })
      .onConflictDoUpdate({
        target: [openingBalances.accountId, openingBalances.kind, openingBalances.itemId],
        set: { quantity: sql`quantity + excluded.quantity` },
      })
      .returning({ quantity: openingBalances.quantity })
      .prepare(),
    drop: db
      .delete(openingBalances)
      .where(
        and(
          eq(openingBalances.accountId, accountId),
          eq(openingBalances.kind, kind),
          eq(openingBalances.itemId, itemId),
        ),
      )
      .prepare(),
  };
});

/** Adds the oldest entries to the opening balances. Those of a death are added too, but stay. */
function pruneLedger(db: Db, beforeMs: number, throughTick: number): boolean {
  const { prunedThroughEntry, savedThroughEntry } = readMeta(db);
  // An entry that some player's saved row doesn't yet reflect is part of their holdings.
  const prunable = and(gt(ledger.id, prunedThroughEntry), lte(ledger.id, savedThroughEntry));
  const next = (limit: number) => db.select().from(ledger).where(prunable).orderBy(ledger.id).limit(limit).all();
  const isOld = (entry: { timeMs: number; tick: number }) => entry.timeMs < beforeMs && entry.tick <= throughTick;
  if (!next(1).some(isOld)) return false;

  const folded = new Balances();
  let through = prunedThroughEntry;
  for (const entry of next(ENTRIES_PER_STEP)) {
    if (!isOld(entry)) break;
    folded.apply(entry);
    through = entry.id;
  }
  const { add, drop } = balanceStatements(db);
  for (const balance of folded) if (add.get({ ...balance })?.quantity === 0) drop.run({ ...balance });
  db.delete(ledger)
    .where(and(gt(ledger.id, prunedThroughEntry), lte(ledger.id, through), isNull(ledger.deathId)))
    .run();
  db.update(world).set({ prunedThroughEntry: through }).run();
  return true;
}
