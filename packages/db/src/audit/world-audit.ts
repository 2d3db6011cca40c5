import type { AuditEntry } from "@sexton/protocol";
import type { Db } from "@sexton/sqlite";
import { chainHash, prepareInsert } from "@sexton/sqlite";
import { and, desc, eq, max } from "drizzle-orm";
import { maskAudit } from "../personal/masking.ts";
import { audit } from "../schema/index.ts";

export type AuditRow = typeof audit.$inferSelect;

/** The order is part of the stored format. */
const HASHED_FIELDS = [
  "id",
  "tick",
  "timeMs",
  "action",
  "success",
  "failureReason",
  "playerId",
  "deathId",
  "actor",
  "reason",
  "ticket",
  "approvedBy",
  "details",
] as const;

export function hashedFields(row: Omit<AuditRow, "hash">): unknown[] {
  return HASHED_FIELDS.map((field) => row[field]);
}

/** Gives a function that adds rows to the chain that ends in `endHash`, and returns its new end. */
export function auditAppender(db: Db) {
  const insert = prepareInsert(db, audit);
  const lastId = db
    .select({ id: max(audit.id) })
    .from(audit)
    .prepare();
  return (entries: readonly AuditEntry[], when: { tick: number; timeMs: number }, endHash: string): string => {
    let id = lastId.get()?.id ?? 0;
    let hash = endHash;
    const rows = entries.map((entry) => {
      const row = {
        id: ++id,
        tick: when.tick,
        timeMs: when.timeMs,
        action: entry.action,
        success: entry.success,
        failureReason: entry.failureReason ?? null,
        playerId: entry.playerId ?? null,
        deathId: entry.deathId ?? null,
        actor: entry.actor ?? null,
        reason: entry.reason ?? null,
        ticket: entry.ticket ?? null,
        approvedBy: entry.approvedBy ?? null,
        details: entry.details ?? {},
      };
      hash = chainHash(hash, hashedFields(row));
      return { hash, ...row };
    });
    insert(rows);
    return hash;
  };
}

/** Newest first. */
export function readAudit(
  db: Db,
  { playerId, action, limit }: { playerId?: string; action?: string; limit: number },
): AuditRow[] {
  const rows = db
    .select()
    .from(audit)
    .where(
      and(
        playerId === undefined ? undefined : eq(audit.playerId, playerId),
        action === undefined ? undefined : eq(audit.action, action),
      ),
    )
    .orderBy(desc(audit.timeMs), desc(audit.id))
    .limit(limit)
    .all();
  return maskAudit(db, rows);
}
