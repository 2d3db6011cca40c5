"use client";

import type { ItemStack } from "@sexton/protocol";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { TicketField } from "../ui/action-dialog";
import { LIVE, trpc } from "../ui/api";
import { Badge } from "../ui/badge";
import { plural } from "../ui/format";
import { ItemSummary } from "../ui/item";
import { Notice } from "../ui/notice";
import { Time } from "../ui/time";
import { repeatsOf } from "./repeats";

const SHOWN = 4;
const NAMES: Record<string, string> = {
  "staff.restore": "Restore",
  "staff.compensate": "Compensation",
  "staff.confiscate": "Return",
};

interface Asked {
  playerId: string;
  items: readonly ItemStack[];
}

/** What staff have given a player before, with those that this request seems to repeat first. */
export function EarlierPayments({ playerId, ...request }: Asked & { ticket: string | null }) {
  const { data, isError } = useQuery(trpc.approvals.paidTo.queryOptions({ playerId }, LIVE));
  if (!data) return isError && <Notice tone="warn">The player's earlier payments could not be read.</Notice>;
  if (data.payments.length === 0 && data.complete) return <p className="text-muted">No earlier payments.</p>;
  const payments = data.payments
    .map((payment) => ({ ...payment, same: repeatsOf(payment, request) }))
    .sort((a, b) => Number(b.same.ticket) - Number(a.same.ticket) || Number(b.same.items) - Number(a.same.items));
  const warnings = [
    payments.some(({ same }) => same.ticket) && "This ticket has been paid before.",
    payments.some(({ same }) => same.items) && "The player has been given some of these items before.",
  ].filter(Boolean);
  const hidden = Math.max(0, payments.length - SHOWN);
  return (
    <div className="flex flex-col gap-2">
      {warnings.length > 0 && <Notice tone="warn">{warnings.join(" ")}</Notice>}
      <p className="text-muted text-xs">Staff have already given this player:</p>
      <ul aria-label="Earlier payments" className="flex flex-col gap-1.5 border-l-2 pl-2.5">
        {payments.slice(0, SHOWN).map(({ id, action, timeMs, actor, ticket, items, same }) => (
          <li key={id} className="wrap-anywhere">
            <ItemSummary items={items} most={2} /> {same.ticket && <Badge tone="warn">Same ticket</Badge>}
            <span className="block text-muted text-xs">
              {NAMES[action]} by <bdi>{actor}</bdi> · <Time timeMs={timeMs} />
              {ticket !== null && <bdi> · {ticket}</bdi>}
            </span>
          </li>
        ))}
      </ul>
      {(hidden > 0 || !data.complete) && (
        <p className="text-muted text-xs">
          The player's page has{" "}
          {data.complete ? plural(hidden, "more payment") : "more, not all of which were compared"}.
        </p>
      )}
    </div>
  );
}

/** A form's ticket, checked against the player's earlier payments as it is typed. */
export function TicketAndPayments(asked: Asked) {
  const [ticket, setTicket] = useState("");
  return (
    <>
      <TicketField onChange={setTicket} />
      <EarlierPayments {...asked} ticket={ticket} />
    </>
  );
}
