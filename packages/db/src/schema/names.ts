import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** Text that recurs, such as players' and items' ids, which blocks and rows hold by its number. Never deleted. */
export const names = sqliteTable("names", {
  id: integer().primaryKey(),
  name: text().notNull().unique("names_by_name"),
  /** A changed name would change every entry that uses it. */
  checksum: integer().notNull(),
});
