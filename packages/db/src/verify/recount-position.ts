// Where the running recount had got to, so that the next start needn't add up the whole ledger again.
import type { ItemStack } from "@sexton/protocol";
import { columnWriters, type Db, packColumns, unpackColumns, writeTogether } from "@sexton/sqlite";
import { ledgerRecount } from "../schema/index.ts";

export interface RecountPosition {
  throughEntry: number;
  /** The units of each item that exist, by the ledger up to there. */
  totals: ItemStack[];
}

const COLUMNS = ["itemId", "quantity"] as const;
const labelOf = (throughEntry: number) => `the recount's position at entry ${throughEntry}`;

export function saveRecountPosition(db: Db, { throughEntry, totals }: RecountPosition): void {
  const columns = columnWriters(COLUMNS);
  for (const { itemId, quantity } of totals) {
    columns.itemId.text(itemId);
    columns.quantity.float64(quantity);
  }
  writeTogether(db, () => {
    db.delete(ledgerRecount).run();
    db.insert(ledgerRecount)
      .values({ throughEntry, totals: packColumns(columns, labelOf(throughEntry)) })
      .run();
  });
}

export function readRecountPosition(db: Db): RecountPosition | undefined {
  const row = db.select().from(ledgerRecount).get();
  if (!row) return undefined;
  const { itemId, quantity } = unpackColumns(row.totals, COLUMNS, labelOf(row.throughEntry));
  const totals: ItemStack[] = [];
  while (!itemId.done) totals.push({ itemId: itemId.text(), quantity: quantity.float64() });
  return { throughEntry: row.throughEntry, totals };
}
