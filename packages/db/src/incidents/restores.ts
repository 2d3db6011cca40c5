// What the world's audit log, which is never pruned, knows of staff commands.

import type { ItemStack, Refusal, Success } from "@sexton/protocol";
import type { CarriedItem } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import { perConnection } from "@sexton/sqlite";
import { and, eq, gt, sql } from "drizzle-orm";
import { readErasures } from "../personal/masking.ts";
import { audit, deaths } from "../schema/index.ts";
import { toDeath } from "../world/deaths.ts";
import { deathNumberIn } from "../world/ids.ts";

export type Outcome = Success<"staff.restore" | "staff.compensate"> | Refusal;

const commandId = sql<string | null>`${audit.details} ->> '$.command.id'`;
const detail = <Shape>(path: string) =>
  sql`${audit.details} -> ${path}`.mapWith((text: string): Shape => JSON.parse(text));
// A command is audited again under each other player whom it touched, and must count only for its own.
const ofPlayer = and(eq(audit.playerId, sql.placeholder("playerId")), sql`details ->> '$.mainPlayerId' is null`);

const statements = perConnection((db) => ({
  attempts: db
    .select({
      commandId,
      action: audit.action,
      timeMs: audit.timeMs,
      deathId: audit.deathId,
      actor: audit.actor,
      reason: audit.reason,
      ticket: audit.ticket,
      approvedBy: audit.approvedBy,
      items: detail<ItemStack[] | null>("$.command.items"),
      outcome: detail<Outcome>("$.result"),
    })
    .from(audit)
    .where(and(ofPlayer, sql`+action in ('staff.restore', 'staff.compensate') and failure_reason is not 'id_conflict'`))
    .prepare(),
  takeBacks: db
    .select({
      commandId,
      timeMs: audit.timeMs,
      deathId: audit.deathId,
      restoreId: sql<string | null>`${audit.details} ->> '$.command.restoreId'`,
      actor: audit.actor,
      reason: audit.reason,
      approvedBy: audit.approvedBy,
      outcome: detail<Success<"staff.confiscate" | "staff.reclaim"> | Refusal>("$.result"),
    })
    .from(audit)
    .where(and(ofPlayer, sql`+action in ('staff.confiscate', 'staff.reclaim') and failure_reason is not 'id_conflict'`))
    .prepare(),
  restores: db
    .select({ commandId, result: detail<Success<"staff.restore">>("$.result"), death: deaths })
    .from(audit)
    .innerJoin(deaths, eq(deaths.number, deathNumberIn(audit.deathId)))
    // The `+` keeps SQLite on the player's index, and off that of every restore.
    .where(and(ofPlayer, gt(audit.timeMs, sql.placeholder("sinceMs")), sql`+action = 'staff.restore' and success`))
    .prepare(),
}));

/** A restore or compensation that ran, whether it succeeded or was refused. */
export type Attempt = ReturnType<typeof listAttempts>[number];

export function listAttempts(db: Db, playerId: string) {
  const erased = readErasures(db);
  return statements(db)
    .attempts.all({ playerId })
    .map((row) => erased.maskRow(row, { playerId, timeMs: row.timeMs }));
}

/** The confiscations and reclaims that ran against a player, whether they succeeded or were refused. */
export function listTakeBacks(db: Db, playerId: string) {
  return statements(db).takeBacks.all({ playerId });
}

export interface PastRestore {
  commandId: string | null;
  result: Success<"staff.restore">;
  /** Of its death, for the values. */
  carried: CarriedItem[];
}

/** A player's successful restores, through the console or the API. */
export function listRestoresSince(db: Db, playerId: string, sinceMs: number): PastRestore[] {
  const rows = statements(db).restores.all({ playerId, sinceMs });
  return rows.map(({ death, ...restore }) => ({ ...restore, carried: toDeath(db, death).carried }));
}
