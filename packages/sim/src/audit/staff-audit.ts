import type { Result } from "@sexton/protocol";
import type { StaffAttempt } from "../commands/validate.ts";
import { addressOf, withoutSealed } from "../hops/address.ts";
import type { World } from "../world/world.ts";
import { audit } from "./audit.ts";

type Subject = Pick<StaffAttempt, "playerId" | "deathId">;

/** Runs a staff command, or its refusal, and audits it whatever the outcome. A dry run is only a question. */
export function withStaffAudit(world: World, attempt: StaffAttempt, run: () => Result): Result {
  // Found first, because the command may remove the gravestone or the death that leads to the player.
  const subject: Subject = addressOf(attempt) ?? subjectOf(world, attempt);
  const opponentId = attempt.type === "staff.endDuel" && world.players.get(attempt.playerId ?? "")?.duelOpponentId;
  const opponentsDeathId = (opponentId && world.players.get(opponentId)?.deathId) || undefined;
  const result = run();
  if (attempt.type === "staff.restore" && attempt.dryRun) return result;

  const { type, actor, reason, ticket, approvedBy, ...command } = withoutSealed(attempt);
  const row = {
    action: type,
    success: result.ok,
    failureReason: result.ok ? undefined : result.code,
    playerId: "playerId" in result ? result.playerId : subject.playerId,
    deathId: "deathId" in result ? result.deathId : subject.deathId,
    actor,
    reason,
    ticket,
    approvedBy,
    details: { command, result: withoutSealed(result), ...(opponentId && { opponentId }) },
  };
  audit(world, row);
  if (!result.ok) return result;

  const takers = "takers" in result ? (result.takers ?? []).map(({ playerId }) => playerId) : [];
  for (const playerId of new Set([opponentId, attempt.toPlayerId, ...takers])) {
    if (!playerId || playerId === row.playerId) continue;
    const details = { command, result, mainPlayerId: row.playerId };
    audit(world, { ...row, playerId, deathId: opponentsDeathId, details });
  }
  return result;
}

/** The commands that name a player and act on the death that has them dead. */
const RESPAWNING: readonly string[] = ["staff.forceRespawn", "staff.endDuel"];

function subjectOf(world: World, { type, playerId, deathId, gravestoneId }: StaffAttempt): Subject {
  if (gravestoneId !== undefined) return world.gravestones.get(gravestoneId) ?? {};
  if (deathId !== undefined) return { deathId, playerId: playerId ?? world.deaths.get(deathId)?.playerId };
  if (playerId === undefined || !RESPAWNING.includes(type)) return { playerId };
  return { playerId, deathId: world.players.get(playerId)?.deathId ?? undefined };
}
