import type { AuditEntry } from "@sexton/protocol";
import { REAL, tellServer } from "../events/emit.ts";
import type { World } from "../world/world.ts";

export function audit(world: World, entry: AuditEntry): void {
  world.journal.audit.push(entry);
  const { action, playerId, deathId, success, failureReason } = entry;
  const player = playerId === undefined ? undefined : world.players.get(playerId);
  tellServer(world, player ?? REAL, { type: "AUDIT_LOG", action, playerId, deathId, success, failureReason });
}
