import type { ItemRequest, RequestState } from "@sexton/staff/requests";
import { Fragment, type ReactNode } from "react";
import { PlayerLink } from "../live/cells";
import { Badge } from "../ui/badge";
import { formatNumber } from "../ui/format";
import { ItemSummary } from "../ui/item";
import { IdLink, Link } from "../ui/links";
import type { Column } from "../ui/table";
import { Time } from "../ui/time";
import { itemsOf, kindOf } from "./plan";
import { REASON_NAMES, STATES, stateOf } from "./wording";

export function RequestLink({ id, children }: { id: number; children: ReactNode }) {
  return (
    <Link href={`/approvals/${id}`} className="link">
      {children}
    </Link>
  );
}

export function StateBadge({ state }: { state: RequestState }) {
  return <Badge tone={STATES[state].tone}>{STATES[state].label}</Badge>;
}

export function RequestBadge({ request }: { request: ItemRequest }) {
  const { label, tone } = stateOf(request);
  return <Badge tone={tone}>{label}</Badge>;
}

export function Takers({ takers }: { takers: { playerId: string; name: string }[] }) {
  return takers.map(({ playerId, name }, index) => (
    <Fragment key={playerId}>
      {index > 0 && ", "}
      <IdLink kind="player" id={playerId}>
        {name}
      </IdLink>
    </Fragment>
  ));
}

export const REQUEST_COLUMNS = {
  request: {
    header: "Request",
    width: 150,
    cell: (request) => (
      <RequestLink id={request.id}>
        {kindOf(request)} {request.id}
      </RequestLink>
    ),
  },
  player: { header: "Player", cell: (request) => <PlayerLink {...request} /> },
  items: { header: "Items", secondary: true, cell: ({ asked }) => <ItemSummary items={itemsOf(asked)} most={1} /> },
  askedBy: { header: "Asked by", width: 130, wrap: true, cell: ({ requestedBy }) => <bdi>{requestedBy}</bdi> },
  asked: { header: "Asked", width: 130, secondary: true, cell: (request) => <Time timeMs={request.requestedAtMs} /> },
  why: {
    header: "Why",
    width: 130,
    wrap: true,
    cell: ({ grounds }) => grounds.map((why) => REASON_NAMES[why]).join(", "),
  },
  state: { header: "State", width: 130, cell: (request) => <RequestBadge request={request} /> },
  value: { header: "Value", width: 120, align: "right", cell: ({ value }) => formatNumber(value) },
} satisfies Record<string, Column<ItemRequest>>;
