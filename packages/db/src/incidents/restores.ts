// What the world's audit log, which is never pruned, knows of staff commands.
import type { CarriedItem, Refusal, Success } from "@sexton/sim";
import { and, eq, gt, sql } from "drizzle-orm";
import type { Db } from "../connection/connect.ts";
import { perConnection } from "../connection/statements.ts";
import { audit, deaths } from "../schema/index.ts";

export type Outcome = Success<"staff.restore" | "staff.compensate"> | Refusal;

const commandId = sql<string | null>`${audit.details} ->> '$.command.id'`;
const result = <Shape>() => sql`${audit.details} -> '$.result'`.mapWith((text: string): Shape => JSON.parse(text));
const ofPlayer = eq(audit.playerId, sql.placeholder("playerId"));

const statements = perConnection((db) => ({
  outcome: db
    .select({ result: result<Outcome>() })
    .from(audit)
    .where(and(ofPlayer, eq(commandId, sql.placeholder("commandId")), sql`${audit.failureReason} is not 'id_conflict'`))
    .prepare(),
  restores: db
    .select({ commandId, result: result<Success<"staff.restore">>(), carried: deaths.carried })
    .from(audit)
    .innerJoin(deaths, eq(deaths.deathId, audit.deathId))
    // The `+` keeps SQLite on the player's index, and off that of every restore.
    .where(and(ofPlayer, gt(audit.timeMs, sql.placeholder("sinceMs")), sql`+action = 'staff.restore' and success`))
    .prepare(),
}));

/** What a restore or compensation of this player answered, if it ever ran. */
export function findOutcome(db: Db, playerId: string, commandId: string): Outcome | undefined {
  return statements(db).outcome.get({ playerId, commandId })?.result;
}

export interface PastRestore {
  commandId: string | null;
  result: Success<"staff.restore">;
  /** Of its death, for the values. */
  carried: CarriedItem[];
}

/** A player's successful restores, through the console or the API. */
export function listRestoresSince(db: Db, playerId: string, sinceMs: number): PastRestore[] {
  return statements(db).restores.all({ playerId, sinceMs });
}
