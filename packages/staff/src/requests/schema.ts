import type { RefusalCode, ZoneType } from "@sexton/protocol";
import type { CarriedItem } from "@sexton/sim";
import { json } from "@sexton/sqlite";
import { sql } from "drizzle-orm";
import { index, integer, primaryKey, real, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { worldColumn } from "../worlds.ts";

/** What is taken from one player. */
export interface Taking {
  playerId: string;
  items: CarriedItem[];
}

/** Items by how they come to exist. All of a compensation is minted, and all of a confiscation or a reclaim is moved. */
export interface Plan {
  moved: CarriedItem[];
  recreated: CarriedItem[];
  /** An `instanceId` here is the original's. `copyId` is that of its copy, once that is delivered. */
  minted: (CarriedItem & { copyId?: string })[];
  /** The part of `moved` that comes from other players. Where each has a command of their own, `sent` has its id. */
  takers?: (Taking & { commandId?: string })[];
  /** Set if `moved` is destroyed, and goes to nobody. */
  destroys?: true;
  /** The restore that a reclaim undoes. Those of format 1 have no id. */
  restoreId?: string;
  /** Those from whom nothing could be taken, and why. */
  refused?: (Taking & { code: RefusalCode; message: string })[];
}

/** Why a request needs a second person. */
export type ApprovalReason =
  "threshold" | "mints" | "compensation" | "from_taker" | "confiscation" | "reclaim" | "retired_copy";

/** What keeps a delivery from moving into the inventory. */
export type Obstacle = "offline" | "dead" | "duel" | "wilderness" | "full" | "away";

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

export const incidents = sqliteTable(
  "incidents",
  {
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
    worldId: worldColumn(),
    /** Its number in the file that it was imported from. */
    formerId: integer(),
  },
  (table) => [index("incidents_by_former_id").on(table.formerId).where(sql`former_id is not null`)],
);

/** Every restore, compensation, confiscation and reclaim made in the console, written down before the worker hears of it. */
export const requests = sqliteTable(
  "requests",
  {
    id: integer().primaryKey(),
    /** The browser's id for the form that asked, so that a form sent twice makes one row. Command ids follow from it. */
    intentId: text().unique(),
    incidentId: integer().references(() => incidents.id),
    state: text({ enum: REQUEST_STATES }).notNull(),
    /** Who gets the items or, if they are destroyed, the first who loses them. */
    playerId: text().notNull(),
    playerName: text().notNull(),
    /** Null for a compensation or a confiscation. */
    deathId: text(),
    /** The most that may be delivered. */
    asked: json<Plan>().notNull(),
    /** Of `sent`, or of `asked` until then. Real, since a sum of stacks can pass 64 bits. */
    value: real().notNull(),
    /** Why it needs approval. Empty if it does not. */
    grounds: json<ApprovalReason[]>().notNull(),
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

    /** The only world to which it is ever sent. */
    worldId: worldColumn(),
    /** The asker's name in its commands, if it was imported from a file in which they had another name. */
    signedAs: text(),
    /** Its number in that file. */
    formerId: integer(),
  },
  (table) => [
    uniqueIndex("requests_open_by_death").on(table.deathId, table.worldId).where(IS_OPEN),
    index("requests_by_state").on(table.state),
    index("requests_by_world").on(table.worldId, table.state),
    index("requests_by_former_id").on(table.formerId, table.worldId).where(sql`former_id is not null`),
    index("requests_needing_approval").on(table.id).where(NEEDED_APPROVAL),
    index("requests_by_incident").on(table.incidentId, table.playerId, table.state, table.value),
    index("requests_by_player").on(table.playerId),
    index("requests_by_death").on(table.deathId),
    index("requests_by_ticket").on(sql`ticket collate nocase`).where(sql`ticket is not null`),
  ],
);

/** The players from whom each request asks to take, so that their pages can list it. */
export const requestTakers = sqliteTable(
  "request_takers",
  { playerId: text().notNull(), requestId: integer().notNull() },
  (table) => [primaryKey({ columns: [table.playerId, table.requestId] })],
);

/** Never edited, and deleted only when their player is erased. */
export const notes = sqliteTable(
  "notes",
  {
    id: integer().primaryKey(),
    intentId: text().notNull().unique(),
    playerId: text().notNull(),
    author: text().notNull(),
    timeMs: integer().notNull(),
    text: text().notNull(),
    worldId: worldColumn(),
  },
  (table) => [index("notes_by_player").on(table.playerId)],
);

/** Transfers that an admin has called back from `toWorld`, kept until `worldId` has the character again. */
export const callBacks = sqliteTable(
  "call_backs",
  {
    worldId: text().notNull(),
    playerId: text().notNull(),
    home: text().notNull(),
    hop: integer().notNull(),
    toWorld: text().notNull(),
    actor: text().notNull(),
    reason: text().notNull(),
    askedAtMs: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.worldId, table.playerId, table.home, table.hop] })],
);
