import type { ApprovalReason, ItemRequest, Obstacle, RequestState } from "@sexton/staff/requests";
import type { Tone } from "../ui/badge";
import { formatNumber } from "../ui/format";
import { formatData } from "../ui/item";
import { type Allowance, EMPTY_PLAN, itemsOf, kindOf, type ListedItem, takesBack, withCopies, without } from "./plan";

export const STATES: Record<RequestState, { label: string; tone: Tone }> = {
  queued: { label: "In line", tone: "neutral" },
  waiting: { label: "Needs approval", tone: "warn" },
  sending: { label: "Sending", tone: "accent" },
  delivered: { label: "Delivered", tone: "good" },
  failed: { label: "Not delivered", tone: "bad" },
  rejected: { label: "Rejected", tone: "neutral" },
  withdrawn: { label: "Withdrawn", tone: "neutral" },
};

export const REASON_NAMES: Record<ApprovalReason, string> = {
  mints: "Mints items",
  threshold: "Over the limit",
  compensation: "Compensation",
  from_taker: "Takes from a player",
  confiscation: "Confiscation",
  reclaim: "Reclaim",
  retired_copy: "Retired copy",
};

/** Finishes "This needs approval because…". */
export function explainReasons(reasons: ApprovalReason[], value: number, { used, threshold }: Allowance): string {
  const explanations: Record<ApprovalReason, string> = {
    mints: "it mints items",
    compensation: "every compensation does",
    from_taker: "it takes items from another player",
    confiscation: "every confiscation does",
    reclaim: "every reclaim does",
    retired_copy: "this is the death of a retired copy, whose character may still hold the items in another world",
    threshold: `it takes the player's restores in 24 hours to ${formatNumber(used + value)}, over the limit of ${formatNumber(threshold)}`,
  };
  return reasons.map((reason) => explanations[reason]).join(", and ");
}

/** Each finishes "These wait in the delivery…". */
export const OBSTACLES: Record<Obstacle, string> = {
  offline: "because the player is offline, and arrive after they log in",
  dead: "because the player is dead, and arrive after they respawn",
  duel: "because the player is in a duel, and arrive after it ends",
  wilderness: "because the player is in the wilderness, and arrive once they leave it",
  full: "because the inventory is full, and arrive as the player makes room",
  away: "because the player has left for another world, until the console carries them on as a parcel",
};

/** "Delivered" would be wrong of items that were taken away. */
export function stateOf(request: ItemRequest) {
  const { state, asked, sent } = request;
  const isPartial = takesBack(request) && sent?.takers?.length !== asked.takers?.length;
  if (state === "delivered" && isPartial) return { label: "Done in part", tone: "warn" } as const;
  if (!asked.destroys) return STATES[state];
  const label = state === "delivered" ? "Taken back" : state === "failed" ? "Not taken" : STATES[state].label;
  return { ...STATES[state], label };
}

/** Where each unit that was asked for ended up, as of the moment of delivery. */
export function arrivalOf({ asked, sent, heldUp }: ItemRequest) {
  const plan = sent ?? EMPTY_PLAN;
  const [delivered, waiting] = [itemsOf(plan), heldUp?.items ?? []];
  return {
    arrived: withCopies(without(delivered, waiting), plan),
    waiting: withCopies(waiting, plan),
    leftOut: without(itemsOf(asked), delivered),
  };
}

function lineOf({ name, quantity, instanceId, data, copyOf }: ListedItem): string {
  if (data === undefined) return `- ${name} x ${formatNumber(quantity)}`;
  const notes = [formatData(data), instanceId && `id ${instanceId}`, copyOf && `a copy of ${copyOf}`];
  return `- ${name} (${notes.filter(Boolean).join(", ")})`;
}

/** A delivered request as plain text, for the ticket. */
export function summaryOf(request: ItemRequest): string {
  const { id, playerName, deathId, ticket, requestedBy, approvedBy, heldUp, closedAtMs } = request;
  const { arrived, waiting, leftOut } = arrivalOf(request);
  const list = (heading: string, items: ListedItem[]) =>
    items.length === 0 ? [] : ["", heading, ...items.map(lineOf)];
  const when =
    closedAtMs === null ? "" : ` on ${new Date(closedAtMs).toISOString().slice(0, 16).replace("T", " at ")} UTC`;
  return [
    `${kindOf(request)} ${id} ${request.asked.destroys ? "from" : "for"} ${playerName}${deathId ? ` (${deathId})` : ""}${ticket ? `, ticket ${ticket}` : ""}`,
    `By ${requestedBy}${approvedBy ? `, approved by ${approvedBy},` : ""}${when}`,
    `Total value: ${formatNumber(request.value)}`,
    ...list(request.asked.destroys ? "Taken and destroyed:" : "Arrived in the inventory:", arrived),
    ...(heldUp ? list(`These wait in the delivery ${OBSTACLES[heldUp.obstacle]}:`, waiting) : []),
    ...list("Left out, since they could no longer be delivered as asked:", leftOut),
  ].join("\n");
}
