import type { LedgerEntry } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import { readEntries, readFirstEntry, scanEntries } from "../ledger/read.ts";

/** The ends of the life of a unit with an id. */
export interface Unit {
  first: LedgerEntry;
  last: LedgerEntry;
  /** The minting of each copy of it. */
  copies: LedgerEntry[];
}

/** Call inside `readTogether`. */
export function readUnit(db: Db, instanceId: string): Unit | undefined {
  const first = readFirstEntry(db, { instanceId });
  if (!first) return undefined;
  for (const { entries } of scanEntries(db, { instanceId, newestFirst: true })) {
    const last = entries.find((entry) => entry.instanceId === instanceId);
    if (!last) continue;
    // Only a restore mints copies, so the unit's thousands of changes of data needn't be read.
    const copies = readEntries(db, { instanceId, reason: "restore" }).filter(({ copyOf }) => copyOf === instanceId);
    return { first, last, copies };
  }
  return undefined;
}
