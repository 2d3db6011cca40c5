import { z } from "zod";

/** What the worker reports when a player's holdings could not be saved after a death. */
export const PERSIST_ACTIONS = [
  "DEATH_PERSIST_DESYNC",
  "DEATH_PERSIST_RETRY_QUEUE_FULL",
  "DEATH_PERSIST_RETRY_UNAVAILABLE",
] as const;

export type PersistAction = (typeof PERSIST_ACTIONS)[number];

/** The audit actions that are neither `staff.*` commands nor about keys. */
export const SYSTEM_ACTIONS = [
  ...PERSIST_ACTIONS,
  "DEATH_LOCK_STALE",
  "DEATH_POSITION_CLAMPED",
  "RESPAWN_BLOCKED_IN_DUEL",
  "GROUND_FULL",
  "LOOT_SUCCESS",
  "LOOT_FAILED",
  "COMMAND_BROKEN",
] as const;

export type AuditAction = (typeof SYSTEM_ACTIONS)[number] | `staff.${string}` | `key.${string}`;

export interface AuditEntry {
  action: AuditAction;
  success: boolean;
  failureReason?: string;
  playerId?: string;
  deathId?: string;
  actor?: string;
  reason?: string;
  ticket?: string;
  approvedBy?: string;
  /**
   * For a staff command: its `command` fields and its `result`, and `mainPlayerId` on the rows that repeat it under the
   * other players whom it touched. An ended duel's first row has `opponentId`. Otherwise whatever explains the row.
   */
  details?: Record<string, unknown>;
}

export interface AuditRecord extends AuditEntry {
  tick: number;
  timeMs: number;
}

export const auditRecordSchema: z.ZodType<AuditRecord> = z.object({
  tick: z.int(),
  timeMs: z.int(),
  action: z.custom<AuditAction>().meta({ type: "string" }),
  playerId: z.string().optional(),
  deathId: z.string().optional(),
  actor: z.string().optional(),
  reason: z.string().optional(),
  ticket: z.string().optional(),
  approvedBy: z.string().optional(),
  success: z.boolean(),
  failureReason: z.string().optional(),
  details: z.record(z.string(), z.unknown()).optional(),
});
