import type { CarriedItem, RefusalCode, ZoneType } from "@sexton/sim";
import { sql } from "drizzle-orm";
import { index, integer, real, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { json } from "../../schema/columns.ts";

/** Items for a player, by how they come to exist. All of a compensation is minted. */
export type Plan = Record<"moved" | "recreated" | "minted", CarriedItem[]>;

/** Why a request needs a second person. */
export type Ground = "threshold" | "mints" | "compensation";

/** What keeps a delivery from moving into the inventory. */
export type Obstacle = "offline" | "dead" | "duel" | "wilderness" | "full";

export const REQUEST_STATES = [
  /** In an incident's line. */
  "queued",
  /** For approval. */
  "waiting",
  /** Its command is fixed, and may have run. */
  "sending",
  "delivered",
  /** The world no longer allowed it. */
  "failed",
  "rejected",
  "withdrawn",
] as const;
export type RequestState = (typeof REQUEST_STATES)[number];

// SQLite uses a partial index only when the query spells its condition out, with no parameter.
export const IS_OPEN = sql`state in ('queued', 'waiting', 'sending')`;
export const NEEDED_APPROVAL = sql`grounds <> '[]'`;

export const incidents = sqliteTable("incidents", {
  id: integer().primaryKey(),
  intentId: text().notNull().unique(),
  fromMs: integer().notNull(),
  toMs: integer().notNull(),
  /** Empty for every zone. */
  zones: json<ZoneType[]>().notNull(),
  reason: text().notNull(),
  ticket: text(),
  startedBy: text().notNull(),
  startedAtMs: integer().notNull(),
  stoppedBy: text(),
});

/** Every restore and compensation made in the console, written down before the worker hears of it. */
export const requests = sqliteTable(
  "requests",
  {
    id: integer().primaryKey(),
    /** The browser's id for the form that asked, so that a form sent twice makes one row. */
    intentId: text().unique(),
    incidentId: integer().references(() => incidents.id),
    state: text({ enum: REQUEST_STATES }).notNull(),
    playerId: text().notNull(),
    playerName: text().notNull(),
    /** Null for a compensation. */
    deathId: text(),
    /** The most that may be delivered. */
    asked: json<Plan>().notNull(),
    /** Of `sent`, or of `asked` until then. Real, since a sum of stacks can pass 64 bits. */
    value: real().notNull(),
    grounds: json<Ground[]>().notNull(),
    reason: text().notNull(),
    ticket: text(),
    requestedBy: text().notNull(),
    requestedAtMs: integer().notNull(),

    approvedBy: text(),
    approvedAtMs: integer(),
    approvalNote: text(),

    commandId: text(),
    /** What the command asks for and, once delivered, what it did. */
    sent: json<Plan>(),
    sentAtMs: integer(),

    closedAtMs: integer(),
    /** Who rejected or withdrew it. */
    closedBy: text(),
    /** Their reason, or why it failed. */
    closingNote: text(),
    refusalCode: text().$type<RefusalCode>(),
    /** What had not reached the inventory when it was delivered. */
    heldUp: json<{ items: CarriedItem[]; obstacle: Obstacle }>(),
  },
  (table) => [
    uniqueIndex("requests_open_by_death").on(table.deathId).where(IS_OPEN),
    index("requests_open_by_player").on(table.playerId).where(IS_OPEN),
    index("requests_by_state").on(table.state),
    index("requests_needing_approval").on(table.id).where(NEEDED_APPROVAL),
    index("requests_by_incident").on(table.incidentId, table.playerId, table.state, table.value),
  ],
);

/** Never edited or deleted. */
export const notes = sqliteTable(
  "notes",
  {
    id: integer().primaryKey(),
    intentId: text().notNull().unique(),
    playerId: text().notNull(),
    author: text().notNull(),
    timeMs: integer().notNull(),
    text: text().notNull(),
  },
  (table) => [index("notes_by_player").on(table.playerId)],
);
