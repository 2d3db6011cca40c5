// Summaries for the Economy and Item pages. docs/storage.md gives their format, and only ../economy uses them.
import { blob, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** What the ledger adds up to in each hour, in parts, so that a page unpacks only what it shows. */
export const economyHours = sqliteTable(
  "economy_hours",
  {
    /** Since 1970. */
    hour: integer().notNull(),
    part: text().notNull(),
    body: blob({ mode: "buffer" }).notNull(),
  },
  (table) => [primaryKey({ columns: [table.hour, table.part] })],
);

/** Where the units of each item were at the last count. */
export const itemCounts = sqliteTable("item_counts", {
  itemId: text().primaryKey(),
  body: blob({ mode: "buffer" }).notNull(),
});

/** How far each of the tables above has got: the hours through a ledger entry, and the counts at a tick. */
export const economyProgress = sqliteTable("economy_progress", {
  summary: text({ enum: ["hours", "counts"] }).primaryKey(),
  position: integer().notNull(),
  timeMs: integer().notNull(),
});
