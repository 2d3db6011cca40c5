import type { WorkerScope } from "@sexton/protocol";
import { json } from "@sexton/sqlite";
import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** In the world's file, so that its backups and replicas have them. Never deleted, so a revoked one stays revoked. */
export const keys = sqliteTable("keys", {
  hash: text().primaryKey(),
  name: text().notNull(),
  scopes: json<WorkerScope[]>().notNull(),
  expiresAtMs: integer(),
  createdAtMs: integer().notNull(),
  createdBy: text().notNull(),
  revokedAtMs: integer(),
  revokedBy: text(),
  lastUsedMs: integer(),
  restoredAtMs: integer(),
});
