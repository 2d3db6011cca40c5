// What the search box finds by a ticket.
import { BadgeCheck, ScrollText } from "lucide-react";
import { actionName } from "../audit/action-names";
import type { Hit } from "../support/search-hits";
import type { Outputs } from "../ui/api";
import { formatNumber, formatTime } from "../ui/format";
import { kindOf } from "./plan";
import { RequestBadge } from "./request-cells";

export function ticketHits(found: Outputs["approvals"]["ofTicket"]): { heading: string; hits: Hit[] }[] {
  const requests = found.requests.map((request) => ({
    key: `request.${request.id}`,
    href: `/approvals/${request.id}`,
    worldId: request.worldId,
    icon: BadgeCheck,
    title: `${kindOf(request)} ${request.id}`,
    badges: <RequestBadge request={request} />,
    detail: `${request.playerName} · worth ${formatNumber(request.value)} · ${formatTime(request.requestedAtMs)}`,
  }));
  const rows = found.auditRows.map(({ worldId, action, actor, timeMs, success }, index) => ({
    key: `audit.${index}`,
    href: `/audit?${new URLSearchParams({ action, from: String(timeMs), to: String(timeMs) })}`,
    worldId: worldId ?? undefined,
    icon: ScrollText,
    title: success ? actionName(action) : `${actionName(action)}, refused`,
    detail: [actor, formatTime(timeMs)].filter(Boolean).join(" · "),
  }));
  const heading = (what: string, shown: number, more: boolean) =>
    more ? `The newest ${shown} of this ticket's ${what}` : `This ticket's ${what}`;
  return [
    { heading: heading("requests", requests.length, found.moreRequests), hits: requests },
    { heading: heading("audit rows", rows.length, found.moreAuditRows), hits: rows },
  ].filter(({ hits }) => hits.length > 0);
}
