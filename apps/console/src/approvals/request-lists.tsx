"use client";

import type { ItemRequest } from "@sexton/staff/requests";
import { useQuery } from "@tanstack/react-query";
import { LIVE, LIVE_LIST, trpc } from "../ui/api";
import { Section } from "../ui/page";
import { PagedTable, usePaging } from "../ui/paged-table";
import { type Column, Table } from "../ui/table";
import { useWorldColumns } from "../ui/world-columns";
import { REQUEST_COLUMNS, RequestBadge } from "./request-cells";

const { request, items, askedBy, asked, value } = REQUEST_COLUMNS;

const outcome: Column<ItemRequest> = {
  header: "State",
  wrap: true,
  cell: (request) => (
    <>
      <RequestBadge request={request} />
      {request.closingNote !== null && (
        <span className="wrap-anywhere block text-muted text-xs">
          {request.closedBy !== null && <bdi>{request.closedBy}: </bdi>}
          <bdi>{request.closingNote}</bdi>
        </span>
      )}
    </>
  ),
};

/** Every request, in any world, that gives to a player or takes from them. Nothing, if there are none. */
export function PlayerRequests({ playerId }: { playerId: string }) {
  const paging = usePaging("requestsAfter");
  const query = useQuery(trpc.approvals.ofPlayer.queryOptions({ playerId, cursor: paging.cursor }, LIVE_LIST));
  const columns = useWorldColumns([request, items, askedBy, asked, outcome, value]);
  if (paging.cursor === undefined && !query.isError && !query.data?.rows.length) return null;
  return (
    <Section title="Requests" flush>
      <PagedTable
        label="Requests"
        columns={columns}
        rowKey={({ id }) => id}
        empty={<p className="px-4 py-3 text-muted">There are no older requests.</p>}
        {...{ query, paging }}
      />
    </Section>
  );
}

export function DeathRequests({ deathId }: { deathId: string }) {
  const { data = [] } = useQuery(trpc.approvals.ofDeath.queryOptions({ deathId }, LIVE));
  if (data.length === 0) return null;
  return (
    <Section title="Requests" flush>
      <Table label="Requests" columns={[request, askedBy, outcome, value]} rows={data} rowKey={({ id }) => id} />
    </Section>
  );
}
