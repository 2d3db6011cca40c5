import { REAL, tellServer } from "../events/emit.ts";
import type { World } from "../world/world.ts";

/** What the worker reports when a player's holdings could not be saved after a death. */
export const PERSIST_ACTIONS = [
  "DEATH_PERSIST_DESYNC",
  "DEATH_PERSIST_RETRY_QUEUE_FULL",
  "DEATH_PERSIST_RETRY_UNAVAILABLE",
] as const;
export type PersistAction = (typeof PERSIST_ACTIONS)[number];

/** The audit actions that are not `staff.*` commands. */
export const SYSTEM_ACTIONS = [
  ...PERSIST_ACTIONS,
  "DEATH_LOCK_STALE",
  "DEATH_POSITION_CLAMPED",
  "RESPAWN_BLOCKED_IN_DUEL",
  "GROUND_FULL",
  "LOOT_SUCCESS",
  "LOOT_FAILED",
] as const;
export type AuditAction = (typeof SYSTEM_ACTIONS)[number] | `staff.${string}`;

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
  /** For a staff command: its `command` fields and its `result`. Otherwise whatever explains the row. */
  details?: Record<string, unknown>;
}

export function audit(world: World, entry: AuditEntry): void {
  world.journal.audit.push(entry);
  const { action, playerId, deathId, success, failureReason } = entry;
  const player = playerId === undefined ? undefined : world.players.get(playerId);
  tellServer(world, player ?? REAL, { type: "AUDIT_LOG", action, playerId, deathId, success, failureReason });
}
