"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { parseAsString, parseAsStringLiteral } from "nuqs";
import { api, type Outputs, trpc } from "../ui/api";
import { Badge } from "../ui/badge";
import { FilterBar, NoMatches, SelectFilter } from "../ui/filters";
import { formatTime, plural } from "../ui/format";
import { Link } from "../ui/links";
import { Section } from "../ui/page";
import { PagedTable } from "../ui/paged-table";
import { Empty } from "../ui/query-view";
import type { Column } from "../ui/table";
import { Time } from "../ui/time";
import { useList } from "../ui/use-list";
import { WorldBadge } from "../ui/worlds";
import { type Endpoint, SendButton } from "./actions";

type Delivery = Outputs["webhooks"]["deliveries"]["rows"][number];

export const REFRESH_MS = 2000;

const STATES = {
  pending: { label: "Waiting", tone: "warn" },
  delivered: { label: "Delivered", tone: "good" },
  failed: { label: "Failed", tone: "bad" },
} as const;
const STATE_NAMES = ["pending", "delivered", "failed"] as const;
const FILTERS = { endpoint: parseAsString, state: parseAsStringLiteral(STATE_NAMES) };

function Progress({ state, outcome, attempts, isHeld, nextAtMs }: Delivery) {
  const next = isHeld ? "paused" : nextAtMs > Date.now() && `next at ${formatTime(nextAtMs)}`;
  const notes = [outcome, attempts > 1 && plural(attempts, "attempt"), state === "pending" && next];
  return (
    <>
      <Badge tone={STATES[state].tone}>{STATES[state].label}</Badge>
      <div className="text-muted text-xs">{notes.filter(Boolean).join(" · ")}</div>
    </>
  );
}

const COLUMNS: Column<Delivery>[] = [
  { header: "Time", width: 140, cell: ({ queuedAtMs }) => <Time timeMs={queuedAtMs} /> },
  {
    header: "Event",
    wrap: true,
    cell: ({ title, path, worldId, messageId }) => (
      <>
        <Link href={path} world={worldId} className="link">
          {title}
        </Link>{" "}
        {worldId !== null && <WorldBadge id={worldId} />}
        <div className="wrap-anywhere font-mono text-muted text-xs">{messageId}</div>
      </>
    ),
  },
  { header: "Endpoint", width: 150, cell: ({ endpoint }) => <bdi className="wrap-anywhere">{endpoint}</bdi> },
  { header: "Result", wrap: true, cell: (delivery) => <Progress {...delivery} /> },
  {
    header: "Actions",
    hideHeader: true,
    width: 110,
    align: "right",
    cell: ({ id, state, isHeld, outcome }) =>
      !isHeld &&
      outcome !== null && (
        <SendButton
          label={state === "delivered" ? "Resend" : "Retry"}
          send={() => api.webhooks.retry.mutate({ deliveryId: id })}
        />
      ),
  },
];

export function DeliveryLog({ endpoints }: { endpoints: Endpoint[] }) {
  const { paging, filters, filtered, bind, clear } = useList(FILTERS);
  const query = useQuery(
    trpc.webhooks.deliveries.queryOptions(
      { ...filters, cursor: paging.cursor },
      { refetchInterval: ({ state }) => !state.error && REFRESH_MS, placeholderData: keepPreviousData },
    ),
  );
  const endpointOptions = endpoints.map(({ id, name }) => ({ value: String(id), label: name }));
  const stateOptions = STATE_NAMES.map((value) => ({ value, label: STATES[value].label }));
  const filterBar = (
    <FilterBar label="Deliveries">
      <SelectFilter label="Endpoint" any="Any endpoint" options={endpointOptions} {...bind("endpoint")} />
      <SelectFilter label="Result" any="Any result" options={stateOptions} {...bind("state")} />
    </FilterBar>
  );
  return (
    <Section title="Delivery log" description="the last 14 days" actions={filterBar} flush>
      <PagedTable
        label="Deliveries"
        query={query}
        paging={paging}
        columns={COLUMNS}
        rowKey={({ id }) => id}
        empty={filtered ? <NoMatches clear={clear} /> : <Empty title="Nothing has been sent yet" />}
      />
    </Section>
  );
}
