import { json } from "@sexton/sqlite";
import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";

/** A copy of each world's erasures, so that names stay masked while that world can't be read. */
export const erasures = sqliteTable(
  "erasures",
  {
    id: integer().primaryKey(),
    worldId: text().notNull(),
    playerId: text().notNull(),
    tick: integer().notNull(),
    timeMs: integer().notNull(),
    digests: json<string[]>().notNull(),
    mostWords: integer().notNull(),
    /** Whether the world's notes, requests and incidents have lost the names. */
    applied: integer({ mode: "boolean" }).notNull(),
  },
  (table) => [
    uniqueIndex("erasures_by_player").on(table.playerId, table.worldId, table.tick, table.timeMs),
    index("erasures_unapplied").on(table.id).where(sql`applied = 0`),
  ],
);

/** An admin's order to erase a player, as a row for each world. */
export const erasureOrders = sqliteTable(
  "erasure_orders",
  {
    id: integer().primaryKey(),
    /** The browser's id for the form that gave the order. */
    intentId: text().notNull(),
    worldId: text().notNull(),
    playerId: text().notNull(),
    /** `absent` where the world has no such player. */
    state: text({ enum: ["pending", "erased", "absent"] }).notNull(),
    orderedBy: text().notNull(),
    orderedAtMs: integer().notNull(),
    /** It may name the player, so it is emptied, with the ticket, once no world is pending. */
    reason: text().notNull(),
    ticket: text(),
    /** Counts the world's refusals. The command's id follows from it. */
    refusals: integer().notNull().default(0),
    /** Why it is still pending. */
    problem: text(),
  },
  (table) => [
    uniqueIndex("erasure_orders_by_intent").on(table.intentId, table.worldId),
    index("erasure_orders_pending").on(table.worldId).where(sql`state = 'pending'`),
  ],
);
