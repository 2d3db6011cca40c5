import { json } from "@sexton/sqlite";
import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { EventType, Format, WebhookEvent } from "./events.ts";

export const DELIVERY_STATES = ["pending", "delivered", "failed"] as const;

// Rows are deleted from these two while a page or an attempt still has their ids, so no id is used again.
export const endpoints = sqliteTable("webhook_endpoints", {
  id: integer().primaryKey({ autoIncrement: true }),
  name: text().notNull(),
  format: text().$type<Format>().notNull(),
  /** A secret: whoever has a chat's address can post there. Show only `hintAt(url)`. */
  url: text().notNull(),
  events: json<EventType[]>().notNull(),
  /** Null for every world. */
  worlds: json<string[]>(),
  secret: text().notNull(),
  oldSecret: text(),
  rotatedAtMs: integer(),
  /** Where the admin who last saved it had the console open, for links while it has no public address. */
  consoleUrl: text(),
  /** Why its events are kept and not sent: an admin said so, it answered 410, or this file was restored. */
  paused: text({ enum: ["admin", "gone", "restored"] }),
  /** From its last Retry-After. */
  notBeforeMs: integer().notNull().default(0),
  createdAtMs: integer().notNull(),
  createdBy: text().notNull(),
});

/** One event for one endpoint. */
export const deliveries = sqliteTable(
  "webhook_deliveries",
  {
    id: integer().primaryKey({ autoIncrement: true }),
    endpointId: integer()
      .notNull()
      .references(() => endpoints.id),
    /** Random, so that a restored file never gives a receiver an id that it has had for something else. */
    messageId: text().notNull(),
    type: text().$type<WebhookEvent["type"]>().notNull(),
    worldId: text(),
    data: json<WebhookEvent["data"]>().notNull(),
    queuedAtMs: integer().notNull(),
    state: text({ enum: DELIVERY_STATES }).notNull(),
    dueAtMs: integer().notNull(),
    attempts: integer().notNull().default(0),
    triedAtMs: integer(),
    /** Of the last attempt that ended, in our own words: an answer may quote the address or a player's name. */
    outcome: text(),
  },
  (table) => [
    index("webhook_deliveries_due").on(table.endpointId, table.state, table.dueAtMs),
    index("webhook_deliveries_by_attempt").on(table.endpointId, table.triedAtMs),
    index("webhook_deliveries_by_age").on(table.queuedAtMs),
  ],
);

/** How far a world has been read for events of one type, by its own clock. */
export const cursors = sqliteTable(
  "webhook_cursors",
  { worldId: text().notNull(), type: text().$type<EventType>().notNull(), timeMs: integer().notNull() },
  (table) => [primaryKey({ columns: [table.worldId, table.type] })],
);

/** What has been found in the worlds, since the same stretch is read more than once. */
export const findings = sqliteTable("webhook_findings", {
  digest: text().primaryKey(),
  foundAtMs: integer().notNull(),
});
