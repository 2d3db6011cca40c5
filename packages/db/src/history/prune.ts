// Pruning, in steps small enough to run between two ticks.

import { DamagedBlock, type Db, perConnection, writeTogether } from "@sexton/sqlite";
import { and, desc, eq, inArray, lt, lte, min, type SQLWrapper, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { pruneLedger } from "../ledger/prune.ts";
import { pruneCommands } from "../log/prune.ts";
import { catalogs, checkpoints, eventPages, tickMinutes, tickTimings } from "../schema/index.ts";

const SMALL_ROWS_PER_STEP = 2000;
/** Several ticks' worth, even in the busiest world. */
const EVENT_PAGES_PER_STEP = 60;

/** A row may go once it is old by both measures. The wall clock can jump, and a manual clock's ticks can race. */
export interface Cutoffs {
  logBeforeMs: number;
  logThroughTick: number;
  ledgerBeforeMs: number;
  ledgerThroughTick: number;
  /** Later entries stay however old they are, for whatever has yet to read them. */
  ledgerThroughEntry?: number;
}

/** Does one step, and says whether it found anything to do. */
export function pruneStep(db: Db, cutoffs: Cutoffs): boolean {
  return writeTogether(db, () => {
    const keptFrom = oldestCheckpointKept(db, cutoffs);
    if (!keptFrom) return false;
    const prunedLog = pruneLog(db, keptFrom);
    try {
      // Replay compares the ledger too, so no entry goes while its tick is still in the log.
      const throughTick = Math.min(cutoffs.ledgerThroughTick, keptFrom.tick);
      return pruneLedger(db, cutoffs.ledgerBeforeMs, throughTick, cutoffs.ledgerThroughEntry) || prunedLog;
    } catch (error) {
      // A damaged block holds the ledger back, but must not also let the log fill the disk.
      if (prunedLog && error instanceof DamagedBlock) return true;
      throw error;
    }
  });
}

/** The log is cut at a checkpoint, so that all of what is kept can be replayed. */
function oldestCheckpointKept(db: Db, { logBeforeMs, logThroughTick }: Cutoffs) {
  const { id, tick, timeMs } = checkpoints;
  const isOld = and(lt(timeMs, logBeforeMs), lte(tick, logThroughTick));
  return db.select({ id, tick }).from(checkpoints).where(isOld).orderBy(desc(id)).limit(1).get();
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
  return [
    // A start's events carry its checkpoint's tick, and are replayed from it.
    oldest(eventPages.lastSeq, sql`${eventPages.tick} + 1`, EVENT_PAGES_PER_STEP),
    oldest(tickTimings.tick, ifSummarised, SMALL_ROWS_PER_STEP),
  ];
});

/** The checkpoints that would replay the log go before the log does. */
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
  const deleted = deletions(db).map((deletion) => deletion.run(keptFrom).changes);
  return pruneCommands(db, keptFrom.tick) || deleted.some((rows) => rows > 0);
}
