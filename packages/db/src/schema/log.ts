// docs/storage.md gives the format of each blob.
import { blob, integer, sqliteTable } from "drizzle-orm/sqlite-core";

const bytes = () => blob({ mode: "buffer" });

/** One row for each tick that had any input. What a resend needs comes first, so that SQLite reads no further. */
export const commandLog = sqliteTable("command_log", {
  tick: integer().primaryKey(),
  /** How `commands` is divided. */
  parts: bytes().notNull(),
  /** Each command with its result, in parts that unpack separately. */
  commands: bytes().notNull(),
  /** The rest of the `TickInput`. */
  context: bytes().notNull(),
  /** The moves that `commands` leaves out, if any. */
  moves: bytes(),
});

/** Where in the command log each command that carried an id is. WITHOUT ROWID. */
export const commandIds = sqliteTable("command_ids", {
  /** 16 bytes: see `keyOfId`. */
  key: bytes().primaryKey(),
  tick: integer().notNull(),
  position: integer().notNull(),
});

/** A run of one tick's events. */
export const eventPages = sqliteTable("event_pages", {
  lastSeq: integer().primaryKey(),
  firstSeq: integer().notNull(),
  tick: integer().notNull(),
  /** One event's JSON a line, so that they are served without being parsed. */
  events: bytes().notNull(),
});
