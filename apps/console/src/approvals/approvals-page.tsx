"use client";

import { useQuery } from "@tanstack/react-query";
import { BadgeCheck } from "lucide-react";
import { PendingErasures } from "../personal/pending-erasures";
import { LIVE_LIST, trpc } from "../ui/api";
import { plural } from "../ui/format";
import { Notice } from "../ui/notice";
import { Page, Section } from "../ui/page";
import { PagedTable, usePaging } from "../ui/paged-table";
import { Empty } from "../ui/query-view";
import { useWorldColumns } from "../ui/world-columns";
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
      {waiting.data?.stranded.map(({ worldId, count }) => (
        <Notice key={worldId} tone="warn">
          {worldId} is not in the worlds file, so this leaves out its {plural(count, "open request")}. Nothing is sent
          for it until it is back.
        </Notice>
      ))}
      <Section title="Waiting" description="Oldest first. Open one to approve or reject it." flush>
        <PagedTable
          label="Waiting requests"
          query={waiting}
          paging={waitingPage}
          columns={useWorldColumns(WAITING_COLUMNS)}
          rowKey={({ id }) => id}
          empty={<Empty icon={BadgeCheck} title="Nothing waits for approval" />}
        />
      </Section>
      <PendingErasures />
      <Section title="Decided" flush>
        <PagedTable
          label="Decided requests"
          query={decided}
          paging={decidedPage}
          columns={useWorldColumns(DECIDED_COLUMNS)}
          rowKey={({ id }) => id}
          empty={<Empty title="No decisions yet" />}
        />
      </Section>
    </Page>
  );
}
