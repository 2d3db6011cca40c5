"use client";

import type { ItemRequest } from "@sexton/staff/requests";
import { useQuery } from "@tanstack/react-query";
import { parseAsStringLiteral } from "nuqs";
import { unitsIn, valueOfPlan } from "../approvals/plan";
import { RequestLink, StateBadge } from "../approvals/request-cells";
import { arrivalOf, STATES } from "../approvals/wording";
import { PlayerLink } from "../live/cells";
import type { Outputs } from "../ui/api";
import { LIVE_LIST, trpc } from "../ui/api";
import { NoMatches, SelectFilter } from "../ui/filters";
import { formatNumber } from "../ui/format";
import { IdLink } from "../ui/links";
import { Section } from "../ui/page";
import { PagedTable } from "../ui/paged-table";
import type { Column } from "../ui/table";
import { useList } from "../ui/use-list";

const RESULTS = ["delivered", "waiting", "failed", "rejected", "withdrawn", "queued"] as const;
const FILTERS = { state: parseAsStringLiteral(RESULTS) };

function deliveredColumn(header: string, amountOf: (request: ItemRequest) => number) {
  const cell = ({ requests }: { requests: ItemRequest[] }) =>
    formatNumber(requests.reduce((sum, request) => sum + (request.state === "delivered" ? amountOf(request) : 0), 0));
  return { header, width: 120, align: "right", cell } as const;
}

const COLUMNS: Column<Outputs["incidents"]["players"]["rows"][number]>[] = [
  {
    header: "Player",
    cell: ({ playerId, requests }) => (
      <PlayerLink playerId={playerId} playerName={requests[0]?.playerName ?? playerId} />
    ),
  },
  {
    header: "Deaths",
    width: 360,
    cell: ({ requests }) =>
      requests.map(({ id, deathId, state }) => (
        <div key={id} className="grid grid-cols-[minmax(0,6.5rem)_7rem_1fr] items-center gap-2 py-0.5">
          <span className="wrap-anywhere">{deathId !== null && <IdLink kind="death" id={deathId} />}</span>
          <span>
            <StateBadge state={state} />
          </span>
          <span className="wrap-anywhere">
            <RequestLink id={id}>Restore {id}</RequestLink>
          </span>
        </div>
      )),
  },
  { ...deliveredColumn("Items arrived", (request) => unitsIn(arrivalOf(request).arrived)), secondary: true },
  { ...deliveredColumn("Left in delivery", (request) => unitsIn(arrivalOf(request).waiting)), secondary: true },
  {
    header: "Value lost",
    width: 120,
    align: "right",
    secondary: true,
    cell: ({ requests }) => formatNumber(requests.reduce((sum, { asked }) => sum + valueOfPlan(asked), 0)),
  },
  deliveredColumn("Value restored", ({ value }) => value),
];

export function PlayerResults({ id }: { id: number }) {
  const { filters, paging, bind, clear } = useList(FILTERS);
  const query = useQuery(trpc.incidents.players.queryOptions({ id, ...filters, cursor: paging.cursor }, LIVE_LIST));
  const options = RESULTS.map((value) => ({ value, label: STATES[value].label }));
  return (
    <Section
      title="Players"
      actions={<SelectFilter label="Result" any="Any result" options={options} {...bind("state")} />}
      flush
    >
      <PagedTable
        label="Players"
        query={query}
        paging={paging}
        columns={COLUMNS}
        rowKey={({ playerId }) => playerId}
        empty={<NoMatches clear={clear} />}
      />
    </Section>
  );
}
