// The ledger's entries, gathered into the commands and timers that made them.

import { itemKey, type LedgerEntry } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import { budgetOf } from "../ledger/budget.ts";
import type { EntryFilter } from "../ledger/filter.ts";
import { readFirstEntry, scanEntries } from "../ledger/read.ts";
import { readMeta } from "../world/meta.ts";

/** Oldest first. */
export type Transaction = [LedgerEntry, ...LedgerEntry[]];

/** An entry from format 1 has no transaction, and stands alone under its own id. */
export const transactionIdOf = (entry: LedgerEntry): number => entry.transaction ?? entry.id;

/** Most transactions are a few entries, and a block has a thousand. */
const FIRST_READ = 16;

/** What is still stored of the transaction that starts at this entry. Call inside `readTogether`. */
export function readTransaction(db: Db, id: number): LedgerEntry[] {
  const found: LedgerEntry[] = [];
  for (const range of [{ from: id, before: id + FIRST_READ }, { from: id + FIRST_READ }]) {
    for (const { entries } of scanEntries(db, range)) {
      for (const entry of entries) {
        if (transactionIdOf(entry) !== id) return found;
        found.push(entry);
      }
    }
  }
  return found;
}

/** Takes the number of a transaction, or of any entry in it. */
export function findTransaction(db: Db, id: number): Transaction | undefined {
  const entry = readFirstEntry(db, { from: id, before: id + 1 });
  const [first, ...rest] = readTransaction(db, entry ? transactionIdOf(entry) : id);
  return first && [first, ...rest];
}

/** What its accounts gained, so that units which passed through a lock on their way count once. */
export function valueMoved(entries: readonly LedgerEntry[], valueOfItem: (itemId: string) => number): number {
  const gains = new Map<string, number>();
  const add = (account: string, value: number) => gains.set(account, (gains.get(account) ?? 0) + value);
  for (const entry of entries) {
    const value = entry.quantity * valueOfItem(entry.itemId);
    add(`${entry.fromKind}\n${entry.fromId}\n${itemKey(entry)}`, -value);
    add(`${entry.toKind}\n${entry.toId}\n${itemKey(entry)}`, value);
  }
  return [...gains.values()].reduce((sum, gain) => sum + Math.max(0, gain), 0);
}

export interface TransactionSearch extends Pick<EntryFilter, "playerId" | "itemIds" | "reason" | "fromMs" | "toMs"> {
  source?: string;
  sink?: string;
  /** A test of the whole transaction, once one of its entries has met the rest. */
  keep?: (transaction: Transaction) => boolean;
  before?: number;
  limit: number;
  budgetMs: number;
}

export interface TransactionPage {
  transactions: Transaction[];
  /** Where to go on from. Null at the end. */
  before: number | null;
  /** Set when the page was cut short by `budgetMs`: the time that it looked back to. */
  searchedBackToMs: number | null;
}

/** Newest first, and each of them whole. Call inside `readTogether`. */
export function searchTransactions(db: Db, search: TransactionSearch): TransactionPage {
  const { source, sink, keep = () => true, limit, budgetMs, ...filter } = search;
  const isSpent = budgetOf(budgetMs);
  const scansWhole = (filter.playerId ?? filter.itemIds ?? filter.reason) === undefined;
  const matches = ({ fromKind, fromId, toKind, toId }: LedgerEntry) =>
    (source === undefined || (fromKind === "source" && fromId === source)) &&
    (sink === undefined || (toKind === "sink" && toId === sink));

  const transactions: Transaction[] = [];
  let before = filter.before ?? Number.MAX_SAFE_INTEGER;
  for (const { entries, rest } of scanEntries(db, { ...filter, newestFirst: true })) {
    for (const [index, entry] of entries.entries()) {
      if (entry.id >= before || !matches(entry)) continue;
      if (transactions.length === limit) return { transactions, before: entry.id + 1, searchedBackToMs: null };
      before = transactionIdOf(entry);
      const [first = entry, ...others] = (scansWhole && runAround(entries, index)) || readTransaction(db, before);
      const transaction: Transaction = [first, ...others];
      if (keep(transaction)) transactions.push(transaction);
    }
    if (rest?.before && isSpent()) {
      before = Math.min(before, rest.before);
      return { transactions, before, searchedBackToMs: readFirstEntry(db, { from: before })?.timeMs ?? null };
    }
  }
  return { transactions, before: null, searchedBackToMs: null };
}

/** The transaction of one of a batch's entries, oldest first, unless it may run on past an end of the batch. */
function runAround(newestFirst: readonly LedgerEntry[], index: number): LedgerEntry[] | undefined {
  const idAt = (at: number) => newestFirst[at] && transactionIdOf(newestFirst[at]);
  let [start, end] = [index, index + 1];
  while (idAt(start - 1) === idAt(index)) start--;
  while (idAt(end) === idAt(index)) end++;
  return start > 0 && end < newestFirst.length ? newestFirst.slice(start, end).reverse() : undefined;
}

/** Before this time only the entries of deaths and of units with an id are kept. Null if nothing has been pruned. */
export function readPrunedBeforeMs(db: Db): number | null {
  const { prunedThroughEntry, timeMs } = readMeta(db);
  return prunedThroughEntry === 0 ? null : (readFirstEntry(db, { from: prunedThroughEntry + 1 })?.timeMs ?? timeMs);
}
