import type { Scope } from "@sexton/protocol";
import { json } from "@sexton/sqlite";
import { integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** Tools' keys, and the console's record of those that workers check. Never deleted, so a revoked one stays revoked. */
export const keys = sqliteTable("keys", {
  id: integer().primaryKey(),
  hash: text().notNull().unique(),
  name: text().notNull(),
  scopes: json<Scope[]>().notNull(),
  /** Null for every world. */
  worlds: json<string[]>(),
  expiresAtMs: integer(),
  createdAtMs: integer().notNull(),
  createdBy: text().notNull(),
  revokedAtMs: integer(),
  revokedBy: text(),
  lastUsedMs: integer(),
  /** When the audit log last said that it was turned away. */
  lastRefusedMs: integer(),
  /** Set by a restore of this file, until someone confirms the key. */
  restoredAtMs: integer(),
});

/** What a world last said of a key that workers check. */
export const keyCopies = sqliteTable(
  "key_copies",
  {
    keyId: integer()
      .notNull()
      .references(() => keys.id),
    worldId: text().notNull(),
    state: text({ enum: ["installed", "restored", "revoked", "name_taken"] }).notNull(),
  },
  (table) => [primaryKey({ columns: [table.keyId, table.worldId] })],
);
