import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { ROLES } from "../roles.ts";
import { members } from "../schema.ts";

/** In the shape that better-auth's `twoFactor` plugin expects. */
export const secondFactors = sqliteTable(
  "second_factors",
  {
    id: text().primaryKey(),
    userId: text()
      .notNull()
      .references(() => members.id),
    secret: text().notNull(),
    backupCodes: text().notNull(),
    /** False until a first code has shown that the app has the secret. */
    verified: integer({ mode: "boolean" }).notNull().default(false),
    failedVerificationCount: integer().notNull().default(0),
    lockedUntil: integer({ mode: "timestamp_ms" }),
  },
  (table) => [uniqueIndex("second_factors_member").on(table.userId)],
);

/** The roles in which a password alone is not enough. */
export const secondFactorRoles = sqliteTable("second_factor_roles", {
  role: text({ enum: ROLES }).primaryKey(),
});

export const signInAttempts = sqliteTable(
  "sign_in_attempts",
  {
    /** A digest of what is counted. */
    key: text().primaryKey(),
    endsMs: integer().notNull(),
    count: integer().notNull(),
    refused: integer({ mode: "boolean" }).notNull().default(false),
  },
  (table) => [index("sign_in_attempts_by_end").on(table.endsMs)],
);
