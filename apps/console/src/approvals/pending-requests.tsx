"use client";

import { useQuery } from "@tanstack/react-query";
import { LIVE, trpc } from "../frame/api";
import { Section } from "../ui/page";
import { Table } from "../ui/table";
import { REQUEST_COLUMNS } from "./request-cells";

const { request, items, askedBy, asked, state, value } = REQUEST_COLUMNS;
const COLUMNS = [request, items, askedBy, asked, state, value];

/** The restores and compensations of a player or a death that are not yet settled. Nothing, if there are none. */
export function PendingRequests(subject: { playerId?: string; deathId?: string }) {
  const { data = [] } = useQuery(trpc.approvals.open.queryOptions(subject, LIVE));
  if (data.length === 0) return null;
  return (
    <Section title="Open requests" description="Asked for, and not yet delivered." flush>
      <Table label="Open requests" columns={COLUMNS} rows={data} rowKey={({ id }) => id} />
    </Section>
  );
}
