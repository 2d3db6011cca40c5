import { blob, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** One row for each tick that had any input. */
export const commandLog = sqliteTable("command_log", {
  tick: integer().primaryKey(),
  /** A `TickInput` and its `Result[]`, each as gzipped JSON. */
  input: blob({ mode: "buffer" }).notNull(),
  results: blob({ mode: "buffer" }).notNull(),
});

/** Where in the command log each command that carried an id is. */
export const commandIds = sqliteTable("command_ids", {
  serial: integer().primaryKey(),
  id: text().notNull().unique(),
  tick: integer().notNull(),
  position: integer().notNull(),
});

/** A run of one tick's events. */
export const eventPages = sqliteTable("event_pages", {
  lastSeq: integer().primaryKey(),
  firstSeq: integer().notNull(),
  tick: integer().notNull(),
  /** Gzipped, one event's JSON a line, so that they are served without being parsed. */
  events: blob({ mode: "buffer" }).notNull(),
});
