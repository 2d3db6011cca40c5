// The ledger's tables. docs/storage.md gives the format of their blobs, and only ../ledger reads or writes them.
import type { AccountKind } from "@sexton/sim";
import { flag } from "@sexton/sqlite";
import { blob, index, integer, primaryKey, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";

const blocks = (name: string) =>
  sqliteTable(
    name,
    {
      /** Rises from 0 without gaps. */
      number: integer().primaryKey(),
      firstEntry: integer().notNull(),
      lastEntry: integer().notNull(),
      /** Of the columns above, so that a reader can pass over a block without unpacking it. */
      checksum: integer().notNull(),
      entries: blob({ mode: "buffer" }).notNull(),
    },
    (table) => [index(`${name}_by_entry`).on(table.firstEntry)],
  );

export const ledgerOrdinary = blocks("ledger_ordinary");
/** Entries that belong to a death or have an `instanceId`. Never pruned. */
export const ledgerPermanent = blocks("ledger_permanent");

/** Which blocks of a span mention each key. A span's pages of one kind cover every key between them. */
export const ledgerIndex = sqliteTable(
  "ledger_index",
  {
    permanent: flag(),
    span: integer().notNull(),
    kind: text().notNull(),
    lowKey: integer().notNull(),
    highKey: integer().notNull(),
    page: blob({ mode: "buffer" }).notNull(),
  },
  (table) => [uniqueIndex("ledger_index_by_key").on(table.permanent, table.span, table.kind, table.highKey)],
);

/** Which spans mention a group of keys, for the kinds of key that rise with time and so are in few spans. */
export const ledgerSpans = sqliteTable(
  "ledger_spans",
  { permanent: flag(), kind: text().notNull(), keyGroup: integer().notNull(), span: integer().notNull() },
  (table) => [
    primaryKey({ columns: [table.permanent, table.kind, table.keyGroup, table.span] }),
    index("ledger_spans_by_span").on(table.permanent, table.span),
  ],
);

/** At most one row: how many of each item the ledger gave when the running recount last found it to balance. */
export const ledgerRecount = sqliteTable("ledger_recount", {
  throughEntry: integer().primaryKey(),
  totals: blob({ mode: "buffer" }).notNull(),
});

/** What the pruned part of the ledger added up to, by account. Sources and sinks are left out. */
export const openingBalances = sqliteTable(
  "opening_balances",
  {
    kind: text().$type<AccountKind>().notNull(),
    accountId: text().notNull(),
    itemId: text().notNull(),
    /** Empty for units that have none. */
    instanceId: text().notNull().default(""),
    quantity: integer().notNull(),
    /** The data of a unit with an id, as JSON. */
    data: text(),
  },
  (table) => [primaryKey({ columns: [table.accountId, table.kind, table.itemId, table.instanceId] })],
);
