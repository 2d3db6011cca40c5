import type { Ground, ItemRequest, Obstacle, RequestState } from "@sexton/db/staff/desk";
import type { CarriedItem } from "@sexton/sim";
import type { Tone } from "../ui/badge";
import { formatNumber } from "../ui/format";
import { itemsOf, without } from "./plan";

export const STATES: Record<RequestState, { label: string; tone: Tone }> = {
  queued: { label: "In line", tone: "neutral" },
  waiting: { label: "Needs approval", tone: "warn" },
  sending: { label: "Sending", tone: "accent" },
  delivered: { label: "Delivered", tone: "good" },
  failed: { label: "Not delivered", tone: "bad" },
  rejected: { label: "Rejected", tone: "neutral" },
  withdrawn: { label: "Withdrawn", tone: "neutral" },
};

export const GROUND_NAMES: Record<Ground, string> = {
  mints: "Mints items",
  threshold: "Over the limit",
  compensation: "Compensation",
};

/** Each finishes "These wait in the delivery…". */
export const OBSTACLES: Record<Obstacle, string> = {
  offline: "because the player is offline, and arrive after they log in",
  dead: "because the player is dead, and arrive after they respawn",
  duel: "because the player is in a duel, and arrive after it ends",
  wilderness: "because the player is in the wilderness, and arrive once they leave it",
  full: "because the inventory is full, and arrive as the player makes room",
};

export const kindOf = ({ deathId }: Pick<ItemRequest, "deathId">) => (deathId === null ? "Compensation" : "Restore");

/** Where each unit that was asked for ended up, as of the moment of delivery. */
export function arrivalOf({ asked, sent, heldUp }: ItemRequest) {
  const delivered = sent ? itemsOf(sent) : [];
  const waiting = heldUp?.items ?? [];
  return { arrived: without(delivered, waiting), waiting, leftOut: without(itemsOf(asked), delivered) };
}

/** A delivered request as plain text, for the ticket. */
export function summaryOf(request: ItemRequest): string {
  const { id, playerName, deathId, ticket, requestedBy, approvedBy, heldUp, closedAtMs } = request;
  const { arrived, waiting, leftOut } = arrivalOf(request);
  const list = (heading: string, items: CarriedItem[]) =>
    items.length === 0 ? [] : ["", heading, ...items.map((item) => `- ${item.name} x ${formatNumber(item.quantity)}`)];
  const when =
    closedAtMs === null ? "" : ` on ${new Date(closedAtMs).toISOString().slice(0, 16).replace("T", " at ")} UTC`;
  return [
    `${kindOf(request)} ${id} for ${playerName}${deathId ? ` (${deathId})` : ""}${ticket ? `, ticket ${ticket}` : ""}`,
    `By ${requestedBy}${approvedBy ? `, approved by ${approvedBy},` : ""}${when}`,
    `Total value: ${formatNumber(request.value)}`,
    ...list("Arrived in the inventory:", arrived),
    ...(heldUp ? list(`These wait in the delivery ${OBSTACLES[heldUp.obstacle]}:`, waiting) : []),
    ...list("Left out, since they could no longer be delivered as asked:", leftOut),
  ].join("\n");
}
