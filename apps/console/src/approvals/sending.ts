// A request's way to the worker: its command is written down, then sent until its outcome is known.
import type { CommandOf, ItemStack, Refusal } from "@sexton/protocol";
import type { Outcome } from "@sexton/reader";
import { countAlike, type DeliveryHold } from "@sexton/sim";
import { writeTogether } from "@sexton/staff";
import { changeRequest, type ItemRequest, type Obstacle, type Plan } from "@sexton/staff/requests";
import type { Services } from "../server/services";
import { attemptsAt, outcomeOf, type Payments, readPayments } from "./payments";
import {
  EMPTY_PLAN,
  itemsOf,
  planWithin,
  pricedPlan,
  sameItems,
  type Takings,
  takesBack,
  takingsWithin,
  valueOfPlan,
} from "./plan";
import {
  answerTo,
  asStacks,
  auditRequest,
  type Facts,
  readFacts,
  requirePlayer,
  requireRequest,
  signatureOf,
  withFacts,
} from "./requests";
import { recheckTakings, runTakings, takenSoFar } from "./taking-back";

/** What the world now allows of a request. Never more than was asked, nor more from any player than was `shown`. */
export function recheck(services: Services, request: ItemRequest, facts: Facts, shown?: Takings): Plan {
  if (takesBack(request)) return recheckTakings(services, request, facts, shown);
  const { deathId, asked } = request;
  if (deathId === null) return asked;
  if (!facts.death) return EMPTY_PLAN;
  const held = takingsWithin(asked.takers ?? [], facts.death.returnable);
  return planWithin(facts.death, itemsOf(asked), asked.minted, shown ? takingsWithin(held, shown) : held);
}

/** What the world has done of a request, if anything. One that takes from several players can be less than `whole`. */
export function paidOf(services: Services, request: ItemRequest, facts: Facts) {
  if (takesBack(request)) return takenSoFar(services, request, facts);
  const { payment } = attemptsAt(services, request, facts.payments);
  return payment && { ...payment, plan: deliveredBy(payment.outcome, request), whole: true };
}

const LOST_NOTE = "Read from the world's audit log. The approver's note is not in the backup that was restored.";

/**
 * Records as delivered a request that the world has paid without the staff file knowing. Otherwise gives undefined,
 * as it does for one that is only partly done, unless `evenInPart`.
 */
export function settleIfPaid(
  services: Services,
  request: ItemRequest,
  facts: Facts,
  { evenInPart = false } = {},
): ItemRequest | undefined {
  const paid = paidOf(services, request, facts);
  if (!paid || !(paid.whole || evenInPart)) return undefined;
  const { commandId, approvedBy, timeMs, plan: sent } = paid;
  const approval =
    approvedBy === null
      ? { approvedAtMs: null, approvalNote: null }
      : { approvedAtMs: timeMs, approvalNote: LOST_NOTE };
  changeRequest(services.staffDb, request.id, {
    commandId,
    sentAtMs: timeMs,
    ...(approvedBy !== request.approvedBy && { approvedBy, ...approval }),
  });
  auditRequest(services, request, { action: "approval.settle" });
  return markDelivered(services, request, facts, sent, timeMs);
}

/** What a command that succeeded gave the player. A compensation is all or nothing. */
function deliveredBy(outcome: Outcome, { asked }: ItemRequest): Plan {
  return "moved" in outcome ? pricedPlan(outcome, itemsOf(asked)) : asked;
}

/** Fixes the command that will be sent, or closes a request of which nothing is left. */
export function markSending(services: Services, request: ItemRequest, facts: Facts, plan: Plan): ItemRequest {
  if (itemsOf(plan).length > 0) {
    const commandId = plan.takers?.[0]?.commandId ?? attemptsAt(services, request, facts.payments).commandId;
    const command = { commandId, sent: plan, sentAtMs: Date.now(), value: valueOfPlan(plan) };
    return changeRequest(services.staffDb, request.id, { state: "sending", ...command });
  }
  auditRequest(services, request, { action: "approval.lapse", failureReason: "nothing_to_restore" });
  if (takesBack(request)) return markNothingTaken(services, request, plan);
  return markFailed(services, request, { code: "nothing_to_restore", message: "Nothing was left to deliver" });
}

function markNothingTaken(services: Services, request: ItemRequest, sent: Plan): ItemRequest {
  changeRequest(services.staffDb, request.id, { sent, value: 0 });
  return markFailed(services, request, { code: "not_held", message: "Nobody held all that was to be taken from them" });
}

function markFailed({ staffDb }: Services, { id }: ItemRequest, { code, message }: Omit<Refusal, "ok">): ItemRequest {
  return changeRequest(staffDb, id, {
    state: "failed",
    refusalCode: code,
    closingNote: message,
    closedAtMs: Date.now(),
  });
}

type Sending = ItemRequest & { commandId: string; sent: Plan };

const isSending = (request: ItemRequest): request is Sending => request.state === "sending";

/** Sends those that are `sending`, and records what is answered. Gives false if any answer is still missing. */
export async function send(services: Services, requests: ItemRequest[]): Promise<boolean> {
  const stray = requests.find(({ worldId }) => worldId !== services.worldId);
  if (stray) throw new Error(`Request ${stray.id} of ${stray.worldId} was about to be sent to ${services.worldId}`);
  const sending = requests.filter(isSending);
  const answered = await Promise.all([
    sendPayments(
      services,
      sending.filter((request) => !takesBack(request)),
    ),
    ...sending.filter(takesBack).map((request) => sendTakings(services, request)),
  ]);
  return answered.every(Boolean);
}

async function sendTakings(services: Services, request: Sending): Promise<boolean> {
  const sent = await runTakings(services, request, await readFacts(services, request));
  if (!sent) return false;
  const facts = await readFacts(services, request);
  writeTogether(services.staffDb, () => {
    if (!isSending(requireRequest(services, request.id))) return;
    if (sent.moved.length === 0) markNothingTaken(services, request, sent);
    else markDelivered(services, request, facts, sent);
  });
  return true;
}

async function sendPayments(services: Services, sending: Sending[]): Promise<boolean> {
  if (sending.length === 0) return true;
  const paymentsTo = await readPayments(services, sending);
  const answers = await Promise.all(
    sending.map(async (request) => {
      const outcome = await learnOutcome(services, request, paymentsTo(request));
      return outcome ? [{ ...request, outcome }] : [];
    }),
  );
  const answered = answers.flat();
  if (answered.length > 0) {
    const read = await withFacts(services, answered);
    writeTogether(services.staffDb, () => {
      for (const [request, facts] of read) record(services, request, facts, request.outcome);
    });
  }
  return answered.length === sending.length;
}

async function learnOutcome(services: Services, request: Sending, payments: Payments): Promise<Outcome | undefined> {
  // The worker forgets a command's id in time, and would then run it again. The audit log never does.
  const audited = outcomeOf(payments, request.commandId);
  return audited ?? answerTo<"staff.restore" | "staff.compensate">(services, commandOf(request));
}

function commandOf(request: Sending): CommandOf<"staff.restore" | "staff.compensate"> {
  const { commandId, playerId, deathId, sent } = request;
  const shared = { id: commandId, items: asStacks(itemsOf(sent)), ...signatureOf(request) };
  if (deathId === null) return { type: "staff.compensate", playerId, ...shared };
  const minting = { includeTaken: sent.minted.length > 0, maxMinted: asStacks(sent.minted) };
  const maxFromTakers = sent.takers?.map(({ playerId, items }) => ({ playerId, items: asStacks(items) }));
  const taking = maxFromTakers && { fromTaker: true, maxFromTakers };
  return { type: "staff.restore", deathId, ...minting, ...taking, ...shared };
}

function record(services: Services, request: Sending, facts: Facts, outcome: Outcome): void {
  const current = requireRequest(services, request.id);
  const recordedAlready = !isSending(current) || current.commandId !== request.commandId;
  if (recordedAlready) return;
  if (outcome.ok) {
    markDelivered(services, request, facts, deliveredBy(outcome, request));
    return;
  }
  if (settleIfPaid(services, request, facts)) return;
  // A player can pick something up between the check and the tick. What was approved, or is part of an incident, goes
  // on with the rest. Whoever sent a restore directly is told, and chooses again.
  const mayGoOn = request.approvedBy !== null || request.incidentId !== null;
  // Only an audited refusal makes way for the next id.
  const goesOn = mayGoOn && outcomeOf(facts.payments, request.commandId) !== undefined;
  const rest = goesOn ? recheck(services, request, facts, request.sent.takers ?? []) : request.sent;
  if (sameItems(itemsOf(rest), itemsOf(request.sent))) markFailed(services, request, outcome);
  else markSending(services, request, facts, rest);
}

/** The names under which the staff file stores why a delivery waits. */
const OBSTACLE_OF: Record<DeliveryHold, Obstacle> = {
  offline: "offline",
  dead: "dead",
  duelling: "duel",
  wilderness: "wilderness",
  no_room: "full",
};

export function obstacleFor({ hold, awayTo }: NonNullable<Facts["player"]>): Obstacle | null {
  return awayTo ? "away" : hold && OBSTACLE_OF[hold];
}

function markDelivered(
  services: Services,
  { id }: ItemRequest,
  facts: Facts,
  plan: Plan,
  closedAtMs = Date.now(),
): ItemRequest {
  const player = requirePlayer(facts);
  const copyIdOf = ({ instanceId }: ItemStack) =>
    instanceId && facts.death?.fates.find(({ copyOf }) => copyOf === instanceId)?.instanceId;
  const sent = { ...plan, minted: plan.minted.map((item) => ({ ...item, copyId: copyIdOf(item) })) };
  // A delivery gives its oldest units first, so those of this request are the last to leave it.
  const items = (plan.destroys ? [] : itemsOf(sent))
    .map((item) => {
      const waiting = countAlike(player.delivery, { ...item, instanceId: copyIdOf(item) ?? item.instanceId });
      return { ...item, quantity: Math.min(item.quantity, waiting) };
    })
    .filter(({ quantity }) => quantity > 0);
  const heldUp = items.length > 0 ? { items, obstacle: obstacleFor(player) ?? "full" } : null;
  return changeRequest(services.staffDb, id, {
    state: "delivered",
    sent,
    value: valueOfPlan(sent),
    heldUp,
    closedAtMs,
  });
}
