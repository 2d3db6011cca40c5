import { json } from "@sexton/sqlite";
import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { ROLES } from "./roles.ts";

// The first four tables have the shapes that better-auth expects of its user, session, account and verification.
const moment = () => integer({ mode: "timestamp_ms" });
const stamps = () => ({ createdAt: moment().notNull(), updatedAt: moment().notNull() });
const memberId = () =>
  text()
    .notNull()
    .references(() => members.id);

/** Never deleted or renamed, because audit rows name their actor. */
export const members = sqliteTable(
  "members",
  {
    id: text().primaryKey(),
    name: text().notNull(),
    email: text().notNull().unique(),
    emailVerified: integer({ mode: "boolean" }).notNull().default(false),
    image: text(),
    role: text({ enum: ROLES }).notNull(),
    /** Those in which the role holds. Null for every world. */
    worlds: json<string[]>(),
    disabled: integer({ mode: "boolean" }).notNull().default(false),
    /** At their last single sign-on, none of their groups had a role. */
    lapsed: integer({ mode: "boolean" }).notNull().default(false),
    twoFactorEnabled: integer({ mode: "boolean" }).notNull().default(false),
    lastSignInMs: integer(),
    ...stamps(),
  },
  (table) => [uniqueIndex("members_name").on(sql`lower(${table.name})`)],
);

export const sessions = sqliteTable(
  "sessions",
  {
    id: text().primaryKey(),
    userId: memberId(),
    token: text().notNull().unique(),
    expiresAt: moment().notNull(),
    ipAddress: text(),
    userAgent: text(),
    method: text({ enum: ["password", "oidc", "link"] })
      .notNull()
      .default("password"),
    ...stamps(),
  },
  (table) => [index("sessions_member").on(table.userId)],
);

/** Each member has one row for a password, which may be null, and one more once linked to single sign-on. */
export const credentials = sqliteTable(
  "credentials",
  {
    id: text().primaryKey(),
    userId: memberId(),
    accountId: text().notNull(),
    providerId: text({ enum: ["credential", "oidc"] }).notNull(),
    /** A scrypt hash. */
    password: text(),
    accessToken: text(),
    refreshToken: text(),
    idToken: text(),
    accessTokenExpiresAt: moment(),
    refreshTokenExpiresAt: moment(),
    scope: text(),
    ...stamps(),
  },
  (table) => [
    index("credentials_member").on(table.userId),
    uniqueIndex("credentials_identity").on(table.providerId, table.accountId),
  ],
);

/** What holds for minutes: sign-in links, codes that have been used, and better-auth's own challenges. */
export const verifications = sqliteTable("verifications", {
  id: text().primaryKey(),
  identifier: text().notNull(),
  value: text().notNull(),
  expiresAt: moment().notNull(),
  ...stamps(),
});

export const secrets = sqliteTable("secrets", {
  name: text({ enum: ["cookie_key", "setup_token_hash"] }).primaryKey(),
  value: text().notNull(),
});

/** Where a row was first written, if that was in another staff file. It can be checked against the hash that it had there. */
export interface AuditOrigin {
  id: number;
  /** As far as that hash covered it. */
  worldId: string | null;
  previousHash: string;
  hash: string;
  /** The numbers that the request and the incident in its details have in this file. */
  renumbered: { requestId?: number; incidentId?: number };
}

/** What happened in the console and `sexton staff`. What happened to the world is in the world's own log. */
export const staffAudit = sqliteTable(
  "audit",
  {
    id: integer().primaryKey(),
    timeMs: integer().notNull(),
    action: text().notNull(),
    actor: text(),
    playerId: text(),
    reason: text(),
    success: integer({ mode: "boolean" }).notNull(),
    failureReason: text(),
    deathId: text(),
    ticket: text(),
    details: text({ mode: "json" }).$type<Record<string, unknown>>().notNull(),
    hash: text().notNull(),
    /** Null for what concerns the whole console, such as a sign-in. */
    worldId: text(),
    origin: json<AuditOrigin>(),
  },
  (table) => [
    index("audit_by_time").on(table.timeMs),
    index("audit_by_action").on(table.action, table.timeMs),
    index("audit_by_player").on(table.playerId, table.timeMs).where(sql`player_id is not null`),
    index("audit_by_ticket").on(sql`ticket collate nocase`, table.timeMs).where(sql`ticket is not null`),
    index("audit_by_actor").on(table.actor, table.timeMs).where(sql`actor is not null`),
    index("audit_by_staff").on(table.timeMs).where(sql`actor is not null`),
    index("audit_failures").on(table.timeMs).where(sql`success = 0`),
  ],
);

/** One row: the end of the audit chain, kept apart so that rows cut from its end are missed. */
export const auditEnd = sqliteTable("audit_end", {
  id: integer().primaryKey(),
  hash: text().notNull(),
});

/** One row, in a file that has records from before they named their world. */
export const oldRecords = sqliteTable("old_records", {
  /** The hashes of the audit rows up to this one don't cover their world. */
  lastAuditId: integer().primaryKey(),
  /** Null until the file has been opened beside that world. */
  worldId: text(),
});
