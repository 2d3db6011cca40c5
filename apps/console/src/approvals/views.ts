// What the restore panel and a request's page show.
import { priced } from "@sexton/sim";
import { findOpenRequest, type ItemRequest } from "@sexton/staff/requests";
import type { Services } from "../server/services";
import { allowanceOf } from "./payments";
import { kindOf } from "./plan";
import { type Facts, keyMakerOf, readFacts, requireDeath, requirePlayer, requireRequest } from "./requests";
import { obstacleFor, paidOf, recheck } from "./sending";

export async function readRestoreOptions(services: Services, deathId: string) {
  const playerId = await services.reader.restores.ownerOfDeath({ deathId });
  const facts = await readFacts(services, { playerId, deathId });
  const player = requirePlayer(facts);
  const { takers, returnable, restores, ...death } = requireDeath(facts, deathId);
  return {
    deathId,
    playerId,
    playerName: player.name,
    death,
    takers,
    returnable,
    restores,
    allowance: allowanceOf(services, facts.payments, facts.requests()),
    obstacle: obstacleFor(player),
    openRequest: findOpenRequest(services.staffDb, services.worldId, deathId) ?? null,
  };
}

/** While a request waits, `review` is what an approver should know of the world as it is now. */
export async function viewRequest(services: Services, asked: ItemRequest) {
  const isUndoable = asked.state === "delivered" && kindOf(asked) === "Restore";
  if (asked.state !== "waiting" && !asked.asked.takers && !isUndoable)
    return { ...asked, holders: [], reclaims: [], review: null };
  // The owner is read as a holder too, for what has been taken back from them.
  const owner = isUndoable ? [{ playerId: asked.playerId, items: [] }] : [];
  const facts = await readFacts(services, { ...asked, asked: { takers: [...owner, ...(asked.asked.takers ?? [])] } });
  // Had it been approved meanwhile, its payment would look like one from before a backup.
  const request = requireRequest(services, asked.id);
  return {
    ...request,
    holders: facts.holders.map(({ playerId, name }) => ({ playerId, name })),
    reclaims: isUndoable ? reclaimsOf(request, facts) : [],
    review: request.state === "waiting" ? reviewOf(services, request, facts) : null,
  };
}

function reviewOf(services: Services, request: ItemRequest, facts: Facts) {
  const paid = paidOf(services, request, facts);
  return {
    /** Only in a world restored from a backup. `plan` is then what was delivered, and is in the allowance. */
    paid: paid?.whole ? { approvedBy: paid.approvedBy, timeMs: paid.timeMs } : null,
    /** Likewise: those of several holders who have already lost their part. */
    takenAlready: (paid && !paid.whole && paid.plan.takers) || [],
    plan: paid?.whole ? paid.plan : recheck(services, request, facts),
    allowance: allowanceOf(services, facts.payments, facts.requests()),
    takers: request.asked.minted.length > 0 ? (facts.death?.takers ?? []) : [],
    keyMaker: keyMakerOf(services, request),
  };
}

/** Those that named this restore, and later ones of its death that named none and so may have undone it. */
function reclaimsOf({ playerId, deathId, commandId }: ItemRequest, facts: Facts) {
  const payment = facts.payments.attempts.find((attempt) => attempt.commandId === commandId);
  if (!payment) return [];
  const ownId = "restoreId" in payment.outcome ? payment.outcome.restoreId : undefined;
  const takeBacks = facts.holders.find((holder) => holder.playerId === playerId)?.takeBacks ?? [];
  return takeBacks.flatMap(({ outcome, restoreId, timeMs, actor, reason, ...reclaim }) => {
    const undoes = restoreId === null ? timeMs >= payment.timeMs : restoreId === ownId;
    if (!outcome.ok || reclaim.deathId !== deathId || !undoes) return [];
    return [
      { timeMs, actor, reason, named: restoreId !== null, items: priced(outcome.items, facts.death?.carried ?? []) },
    ];
  });
}
