"use client";

import type { ItemStack } from "@sexton/protocol";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { TicketField } from "../ui/action-dialog";
import { LIVE, type Outputs, trpc } from "../ui/api";
import { Badge } from "../ui/badge";
import { plural } from "../ui/format";
import { ItemSummary } from "../ui/item";
import { Notice } from "../ui/notice";
import { useMember } from "../ui/status";
import { Time } from "../ui/time";
import { InWorld, MissingWorlds, WorldBadge } from "../ui/worlds";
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

/** What staff have given a player before, in any world, with those that this request seems to repeat first. */
export function EarlierPayments({ playerId, ...request }: Asked & { ticket: string | null }) {
  const { worlds } = useMember();
  const { data, isError } = useQuery(trpc.approvals.paidTo.queryOptions({ playerId }, LIVE));
  if (!data) return isError && <Notice tone="warn">The player's earlier payments could not be read.</Notice>;
  return (
    <div className="flex flex-col gap-2">
      <MissingWorlds missing={data.missing} />
      <Payments data={data} request={request} />
      {worlds && <p className="text-muted text-xs">Only your own worlds were looked at: {worlds.join(", ")}.</p>}
    </div>
  );
}

function Payments({
  data,
  request,
}: {
  data: Outputs["approvals"]["paidTo"];
  request: Parameters<typeof repeatsOf>[1];
}) {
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
        {payments.slice(0, SHOWN).map(({ id, worldId, action, timeMs, actor, ticket, items, same }) => (
          <li key={`${worldId} ${id}`} className="wrap-anywhere">
            <InWorld id={worldId}>
              <ItemSummary items={items} most={2} />
            </InWorld>{" "}
            <WorldBadge id={worldId} /> {same.ticket && <Badge tone="warn">Same ticket</Badge>}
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
