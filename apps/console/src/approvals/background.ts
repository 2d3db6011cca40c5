// Finishes, unasked, what the staff file says is under way. It keeps nothing in memory, so a crash costs it nothing.
import { writeTogether } from "@sexton/staff";
import { changeRequest, type ItemRequest, listRequests } from "@sexton/staff/requests";
import type { Services } from "../server/services";
import { allowanceOf } from "./payments";
import { approvalReasons, itemsOf, valueOfPlan } from "./plan";
import { auditRequest, type Facts, requireRequest, withFacts } from "./requests";
import { markSending, recheck, send, settleIfPaid } from "./sending";

/** Restores in one tick: few enough that the world doesn't feel an incident. */
const BATCH_SIZE = 50;
const LOOK_AHEAD = 4 * BATCH_SIZE;

/** In one world, sends what is unanswered, or else the next batch of an incident. Gives false if it is idle or got no answer. */
export async function sendNext(services: Services): Promise<boolean> {
  const unanswered = listRequests(services.staffDb, services.worldId, "sending", BATCH_SIZE);
  if (unanswered.length > 0) return send(services, unanswered);
  const next = nextInLine(services);
  if (next.length === 0) return false;
  const read = await withFacts(services, next);
  const batch = writeTogether(services.staffDb, () =>
    read.flatMap(([{ id }, facts]) => {
      const request = requireRequest(services, id);
      if (request.state !== "queued") return [];
      return settleIfPaid(services, request, facts) ?? releaseOrHold(services, request, facts);
    }),
  );
  return send(services, batch);
}

/** One death a player, so that what then waits in a delivery can be put down to one restore. */
function nextInLine({ staffDb, worldId }: Services): ItemRequest[] {
  return listRequests(staffDb, worldId, "queued", LOOK_AHEAD)
    .filter((request, index, all) => all.findIndex(({ playerId }) => playerId === request.playerId) === index)
    .slice(0, BATCH_SIZE);
}

/** An incident is no way round approval: a death that needs it waits for a second admin. */
function releaseOrHold(services: Services, request: ItemRequest, facts: Facts): ItemRequest {
  const plan = recheck(services, request, facts);
  if (request.approvedBy !== null || itemsOf(plan).length === 0) return markSending(services, request, facts, plan);
  const grounds = approvalReasons(plan, allowanceOf(services, facts.payments, facts.requests()), facts.death);
  if (grounds.length === 0) return markSending(services, request, facts, plan);
  const held = changeRequest(services.staffDb, request.id, {
    state: "waiting",
    grounds,
    asked: plan,
    value: valueOfPlan(plan),
  });
  auditRequest(services, held, { action: "approval.request", actor: held.requestedBy, reason: held.reason });
  return held;
}
