import { flag, json } from "@sexton/sqlite";
import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** Permanent, and chained: each row's hash covers the row and the hash before it. */
export const audit = sqliteTable(
  "audit",
  {
    id: integer().primaryKey(),
    tick: integer().notNull(),
    timeMs: integer().notNull(),
    action: text().notNull(),
    success: flag(),
    failureReason: text(),
    playerId: text(),
    deathId: text(),
    actor: text(),
    reason: text(),
    ticket: text(),
    approvedBy: text(),
    /** For a staff command, `{command, result}`. */
    details: json<Record<string, unknown>>().notNull(),
    hash: text().notNull(),
  },
  (table) => [
    index("audit_by_time").on(table.timeMs),
    index("audit_by_action").on(table.action, table.timeMs),
    index("audit_by_player").on(table.playerId, table.timeMs).where(sql`player_id is not null`),
    index("audit_by_ticket").on(sql`ticket collate nocase`, table.timeMs).where(sql`ticket is not null`),
    index("audit_by_actor").on(table.actor, table.timeMs).where(sql`actor is not null`),
    index("audit_by_death").on(table.deathId).where(sql`death_id is not null`),
    index("audit_by_staff").on(table.timeMs).where(sql`actor is not null`),
    index("audit_by_outcome").on(table.action, table.success, table.timeMs),
    index("audit_failures").on(table.timeMs).where(sql`success = 0`),
  ],
);
