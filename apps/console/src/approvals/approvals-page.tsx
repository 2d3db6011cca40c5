"use client";

import { useQuery } from "@tanstack/react-query";
import { BadgeCheck } from "lucide-react";
import { LIVE_LIST, trpc } from "../ui/api";
import { Page, Section } from "../ui/page";
import { PagedTable, usePaging } from "../ui/paged-table";
import { Empty } from "../ui/query-view";
import { REQUEST_COLUMNS } from "./request-cells";

const { request, player, items, askedBy, asked, why, state, value } = REQUEST_COLUMNS;
const WAITING_COLUMNS = [request, player, items, askedBy, asked, why, value];
const DECIDED_COLUMNS = [request, player, items, askedBy, asked, state, value];

export function ApprovalsPage() {
  const [waitingPage, decidedPage] = [usePaging(), usePaging("before")];
  const waiting = useQuery(trpc.approvals.waiting.queryOptions({ cursor: waitingPage.cursor }, LIVE_LIST));
  const decided = useQuery(trpc.approvals.decided.queryOptions({ cursor: decidedPage.cursor }, LIVE_LIST));
  return (
    <Page
      title="Approvals"
      description="Large restores, restores that mint, compensations and all that takes items back wait here for an admin who didn't ask for them."
    >
      <Section title="Waiting" description="Oldest first. Open one to approve or reject it." flush>
        <PagedTable
          label="Waiting requests"
          query={waiting}
          paging={waitingPage}
          columns={WAITING_COLUMNS}
          rowKey={({ id }) => id}
          empty={<Empty icon={BadgeCheck} title="Nothing waits for approval" />}
        />
      </Section>
      <Section title="Decided" flush>
        <PagedTable
          label="Decided requests"
          query={decided}
          paging={decidedPage}
          columns={DECIDED_COLUMNS}
          rowKey={({ id }) => id}
          empty={<Empty title="No decisions yet" />}
        />
      </Section>
    </Page>
  );
}
