import type { LedgerEntry } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import { and, desc, lte, sql } from "drizzle-orm";
import { pruneHours } from "../economy/fold.ts";
import { MINUTE_MS } from "../history/timings.ts";
import { tickMinutes, world } from "../schema/index.ts";
import { readMeta } from "../world/meta.ts";
import { addToOpeningBalances } from "./opening-balances.ts";
import { scanEntries } from "./read.ts";
import { seriesOf } from "./series.ts";
import { deleteIndex, spanOf } from "./span-index.ts";

/**
 * A step takes the entries of several ticks however busy they were, so that one step in most ticks is enough to keep up.
 * Only a burst is cut short.
 */
const STEP = { leastEntries: 1000, leastTicks: 3, mostEntries: 50_000 };

/**
 * Adds the oldest entries to the opening balances, and deletes the ordinary blocks that hold no others. Says whether
 * there were any. Call inside `writeTogether`.
 */
export function pruneLedger(
  db: Db,
  beforeMs: number,
  throughTick: number,
  throughEntry = Number.POSITIVE_INFINITY,
): boolean {
  // An entry that is dated in the future would hold back all that follow it, but it is as old as any later tick.
  const knownOldTick = lastTickBefore(db, beforeMs, throughTick);
  const entries = nextToPrune(
    db,
    ({ id, timeMs, tick }) =>
      id <= throughEntry && (tick <= knownOldTick || (timeMs < beforeMs && tick <= throughTick)),
  );
  const through = entries.at(-1)?.id;
  if (through === undefined) return false;
  deleteBlocksThrough(db, through);
  addToOpeningBalances(db, entries);
  pruneHours(db, Math.min(beforeMs, entries[0]?.timeMs ?? 0));
  db.update(world).set({ prunedThroughEntry: through }).run();
  return true;
}

/** The last tick, up to `throughTick`, to end a minute that was over by `beforeMs`. -1 if there is none. */
function lastTickBefore(db: Db, beforeMs: number, throughTick: number): number {
  const { lastTick, minuteMs } = tickMinutes;
  const isOld = and(lte(lastTick, throughTick), sql`${minuteMs} + ${MINUTE_MS} <= ${beforeMs}`);
  return db.select({ lastTick }).from(tickMinutes).where(isOld).orderBy(desc(lastTick)).limit(1).get()?.lastTick ?? -1;
}

function nextToPrune(db: Db, isOld: (entry: LedgerEntry) => boolean): LedgerEntry[] {
  const { prunedThroughEntry, savedThroughEntry } = readMeta(db);
  const taken: LedgerEntry[] = [];
  // An entry that some player's saved row doesn't yet reflect is part of their holdings.
  for (const { entries } of scanEntries(db, { from: prunedThroughEntry + 1, before: savedThroughEntry + 1 })) {
    for (const entry of entries) {
      const ticks = entry.tick - (taken[0] ?? entry).tick;
      const isEnough = taken.length >= (ticks >= STEP.leastTicks ? STEP.leastEntries : STEP.mostEntries);
      if (isEnough || !isOld(entry)) return taken;
      taken.push(entry);
    }
  }
  return taken;
}

/** The newest block always stays, so that no block's number is used twice. */
function deleteBlocksThrough(db: Db, entry: number): void {
  const { ordinary } = seriesOf(db);
  const [stored, head] = [ordinary.extent(), ordinary.headAt(entry)];
  if (!stored || !head) return;
  const firstKept = Math.min(stored.last, head.lastEntry <= entry ? head.number + 1 : head.number);
  ordinary.deleteBefore(firstKept);
  deleteIndex(ordinary, 0, spanOf(firstKept) - 1);
}
