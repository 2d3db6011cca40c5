// What the pruned part of the ledger added up to.
import { type Db, inPages, perConnection } from "@sexton/sqlite";
import { and, eq, gt, sql } from "drizzle-orm";
import { openingBalances } from "../schema/index.ts";
import { type Balance, Balances, type Movement } from "../verify/balances.ts";

const PAGE_ROWS = 5000;

const statements = perConnection((db) => {
  const fields = ["accountId", "kind", "itemId", "instanceId"] as const;
  const given = (field: keyof Balance) => sql.placeholder(field);
  const rowid = sql<number>`rowid`;
  return {
    add: db
      .insert(openingBalances)
      .values({
        kind: given("kind"),
        accountId: given("accountId"),
        itemId: given("itemId"),
        instanceId: given("instanceId"),
        quantity: given("quantity"),
        data: given("data"),
      })
      .onConflictDoUpdate({
        target: fields.map((field) => openingBalances[field]),
        set: { quantity: sql`quantity + excluded.quantity`, data: sql`excluded.data` },
      })
      .returning({ quantity: openingBalances.quantity })
      .prepare(),
    drop: db
      .delete(openingBalances)
      .where(and(...fields.map((field) => eq(openingBalances[field], given(field)))))
      .prepare(),
    page: db
      .select({ rowid, balance: openingBalances })
      .from(openingBalances)
      .where(gt(rowid, sql.placeholder("after")))
      .orderBy(rowid)
      .limit(PAGE_ROWS)
      .prepare(),
  };
});

export function addToOpeningBalances(db: Db, entries: readonly Movement[]): void {
  const { add, drop } = statements(db);
  const change = (balance: Balance) => {
    const row = { ...balance, instanceId: balance.instanceId ?? "", data: JSON.stringify(balance.data) ?? null };
    if (add.get(row)?.quantity === 0) drop.run(row);
  };
  const folded = new Balances();
  for (const entry of entries) {
    folded.apply(entry);
    // An entry that changes only a unit's data adds up to nothing.
    const { toKind: kind, toId: accountId, itemId, instanceId, data } = entry;
    if (instanceId === undefined || kind === "sink") continue;
    change({ kind, accountId, itemId, instanceId, data, quantity: 0 });
  }
  for (const balance of folded) change(balance);
}

/** Use it within one `readTogether`. */
export function* allOpeningBalances(db: Db): Generator<Balance> {
  const rows = inPages<{ rowid: number; balance: typeof openingBalances.$inferSelect }>((last) =>
    statements(db).page.all({ after: last?.rowid ?? 0 }),
  );
  for (const { balance } of rows) {
    const { instanceId, data, ...units } = balance;
    yield instanceId === "" ? units : { ...units, instanceId, data: data === null ? undefined : JSON.parse(data) };
  }
}
