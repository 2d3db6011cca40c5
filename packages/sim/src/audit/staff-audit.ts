import type { StaffAttempt } from "../commands/admit.ts";
import type { Result } from "../commands/results.ts";
import type { World } from "../world/world.ts";
import { audit } from "./audit.ts";

/** Runs a staff command, or its refusal, and audits it whatever the outcome. A dry run is only a question. */
export function withStaffAudit(world: World, attempt: StaffAttempt, run: () => Result): Result {
  // Found first, because the command may remove the gravestone or the death that leads to the player.
  const subject = subjectOf(world, attempt);
  const result = run();
  if (attempt.type === "staff.restore" && attempt.dryRun) return result;

  const { type, actor, reason, ticket, approvedBy, ...command } = attempt;
  audit(world, {
    action: type,
    success: result.ok,
    failureReason: result.ok ? undefined : result.code,
    playerId: "playerId" in result ? result.playerId : subject.playerId,
    deathId: "deathId" in result ? result.deathId : subject.deathId,
    actor,
    reason,
    ticket,
    approvedBy,
    details: { command, result },
  });
  return result;
}

function subjectOf(
  world: World,
  { playerId, deathId, gravestoneId }: StaffAttempt,
): { playerId?: string; deathId?: string } {
  if (gravestoneId !== undefined) return world.gravestones.get(gravestoneId) ?? {};
  if (deathId !== undefined) return world.deaths.get(deathId) ?? { deathId };
  if (playerId !== undefined) return { playerId, deathId: world.players.get(playerId)?.deathId ?? undefined };
  return {};
}
