// A request's way to the worker: its command is written down, then sent until its outcome is known.
import { randomUUID } from "node:crypto";
import { SextonError } from "@sexton/client";
import { readDeath, writeTogether } from "@sexton/db";
import { findOutcome, type Outcome } from "@sexton/db/incidents";
import { changeRequest, type ItemRequest, type Obstacle, type Plan } from "@sexton/db/staff/desk";
import {
  type CatalogIndex,
  type CommandOf,
  countUnits,
  type ItemStack,
  MAX_STACK,
  type Player,
  type Refusal,
  zoneAt,
} from "@sexton/sim";
import { auditRequest, type Desk, requirePlayer, requireRequest, restorable } from "./desk";
import { EMPTY_PLAN, itemsOf, planWithin, pricedPlan, sameItems, valueOfPlan } from "./plan";

/** What the world now allows of a request. Never more than was asked. */
export function recheck({ worldFile }: Desk, { deathId, asked }: ItemRequest): Plan {
  const { db, catalog } = worldFile.open();
  if (deathId === null) return { ...asked, minted: asked.minted.filter(({ itemId }) => catalog.items.has(itemId)) };
  const death = readDeath(db, deathId);
  return death ? planWithin(restorable(catalog, death), itemsOf(asked), asked.minted) : EMPTY_PLAN;
}

/** Fixes the command that will be sent, or closes a request of which nothing is left. */
export function markSending(desk: Desk, request: ItemRequest, plan: Plan): ItemRequest {
  if (itemsOf(plan).length > 0) {
    const command = { commandId: randomUUID(), sent: plan, sentAtMs: Date.now(), value: valueOfPlan(plan) };
    return changeRequest(desk.staffDb, request.id, { state: "sending", ...command });
  }
  auditRequest(desk, request, { action: "approval.lapse", failureReason: "nothing_to_restore" });
  return markFailed(desk, request, { code: "nothing_to_restore", message: "Nothing was left to deliver" });
}

function markFailed({ staffDb }: Desk, { id }: ItemRequest, { code, message }: Omit<Refusal, "ok">): ItemRequest {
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
export async function send(desk: Desk, requests: ItemRequest[]): Promise<boolean> {
  const answers = await Promise.all(
    requests.filter(isSending).map(async (request) => ({ request, outcome: await learnOutcome(desk, request) })),
  );
  const answered = answers.flatMap(({ request, outcome }) => (outcome ? [{ request, outcome }] : []));
  if (answered.length > 0) {
    writeTogether(desk.staffDb, () => {
      for (const { request, outcome } of answered) record(desk, request, outcome);
    });
  }
  return answered.length === answers.length;
}

async function learnOutcome({ worldFile, worker }: Desk, request: Sending): Promise<Outcome | undefined> {
  // The worker forgets a command's id in time, and would then run it again. The audit log never does.
  const audited = findOutcome(worldFile.open().db, request.playerId, request.commandId);
  if (audited) return audited;
  try {
    const outcome = await worker.send<"staff.restore" | "staff.compensate">(commandOf(request));
    // That id has run, so the audit log will have its outcome at the next try.
    return !outcome.ok && outcome.code === "id_conflict" ? undefined : outcome;
  } catch (error) {
    if (error instanceof SextonError) return undefined;
    throw error;
  }
}

function commandOf(request: Sending): CommandOf<"staff.restore" | "staff.compensate"> {
  const { commandId, playerId, deathId, sent, requestedBy, reason, ticket, approvedBy } = request;
  const shared = {
    id: commandId,
    items: asStacks(itemsOf(sent)),
    actor: requestedBy,
    reason,
    ticket: ticket ?? undefined,
    approvedBy: approvedBy ?? undefined,
  };
  if (deathId === null) return { type: "staff.compensate", playerId, ...shared };
  const minting = { includeTaken: sent.minted.length > 0, maxMinted: asStacks(sent.minted) };
  return { type: "staff.restore", deathId, ...minting, ...shared };
}

/** A full stack worn and another carried come to more than one entry of a command may hold. */
function asStacks(items: readonly ItemStack[]): ItemStack[] {
  return items.flatMap(({ itemId, quantity }) =>
    Array.from({ length: Math.ceil(quantity / MAX_STACK) }, (_, index) => ({
      itemId,
      quantity: Math.min(MAX_STACK, quantity - index * MAX_STACK),
    })),
  );
}

function record(desk: Desk, request: Sending, outcome: Outcome): void {
  const current = requireRequest(desk, request.id);
  const recordedAlready = !isSending(current) || current.commandId !== request.commandId;
  if (recordedAlready) return;
  if (outcome.ok) {
    markDelivered(desk, request, "moved" in outcome ? pricedPlan(outcome, itemsOf(request.sent)) : request.sent);
    return;
  }
  // A player can pick something up between the check and the tick. What was approved, or is part of an incident, goes
  // on with the rest. Whoever sent a restore directly is told, and chooses again.
  const goesOn = request.approvedBy !== null || request.incidentId !== null;
  const rest = goesOn ? recheck(desk, request) : request.sent;
  if (sameItems(itemsOf(rest), itemsOf(request.sent))) markFailed(desk, request, outcome);
  else markSending(desk, request, rest);
}

function markDelivered(desk: Desk, { id, playerId }: ItemRequest, sent: Plan): void {
  const player = requirePlayer(desk, playerId);
  // A delivery gives its oldest units first, so those of this request are the last to leave it.
  const items = itemsOf(sent)
    .map((item) => ({ ...item, quantity: Math.min(item.quantity, countUnits(player.holdings.delivery, item.itemId)) }))
    .filter(({ quantity }) => quantity > 0);
  const obstacle = obstacleFor(desk.worldFile.open().catalog, player) ?? "full";
  const heldUp = items.length > 0 ? { items, obstacle } : null;
  changeRequest(desk.staffDb, id, { state: "delivered", sent, heldUp, closedAtMs: Date.now() });
}

/** What would keep any item from reaching the player's inventory now, however much room it has. */
export function obstacleFor(catalog: CatalogIndex, player: Player): Obstacle | undefined {
  if (!player.online) return "offline";
  if (player.deathId !== null) return "dead";
  if (player.duelOpponentId !== null) return "duel";
  return zoneAt(catalog, player.position) === "WILDERNESS" ? "wilderness" : undefined;
}
