"use client";

import { useQuery } from "@tanstack/react-query";
import { Siren } from "lucide-react";
import { parseAsArrayOf, parseAsInteger, parseAsStringLiteral, useQueryStates } from "nuqs";
import { LIVE_LIST, trpc } from "../ui/api";
import { ZoneBadge } from "../ui/badge";
import { Button } from "../ui/button";
import { FilterBar, TimeFilter } from "../ui/filters";
import { formatNumber } from "../ui/format";
import { Notice } from "../ui/notice";
import { Page, Section } from "../ui/page";
import { PagedTable, usePaging } from "../ui/paged-table";
import { Empty } from "../ui/query-view";
import type { Column } from "../ui/table";
import { Time } from "../ui/time";
import { describeWindow, type Incident, IncidentBadge, IncidentLink } from "./cells";
import { WindowPreview } from "./window-preview";

/** Nothing is lost in the duel arena. */
const ZONES = ["SAFE_AREA", "WILDERNESS"] as const;
const WINDOW = {
  from: parseAsInteger,
  to: parseAsInteger,
  zones: parseAsArrayOf(parseAsStringLiteral(ZONES)).withDefault([]),
};
const RECENT_MINUTES = [15, 60];
const LATEST_DATE_MS = 8.64e15;

export function IncidentsPage() {
  const [{ from, to, zones }, setWindow] = useQueryStates(WINDOW);
  const paging = usePaging();
  function change(changes: Parameters<typeof setWindow>[0]) {
    paging.reset();
    void setWindow(changes);
  }
  const toggle = (zone: (typeof ZONES)[number]) =>
    change({ zones: ZONES.filter((other) => zones.includes(other) !== (other === zone)) });
  const last = (minutes: number) => change({ from: Date.now() - minutes * 60_000, to: Date.now() });

  return (
    <Page title="Incidents" description="After an outage, give back what everyone lost in it. No one is paid twice.">
      <FilterBar>
        <TimeFilter label="From" value={from} onChange={(value) => change({ from: value })} />
        <TimeFilter label="To" value={to} onChange={(value) => change({ to: value })} />
        <div className="flex gap-2">
          {RECENT_MINUTES.map((minutes) => (
            <Button key={minutes} onClick={() => last(minutes)}>
              Last {minutes} min
            </Button>
          ))}
        </div>
        <fieldset className="flex h-8 items-center gap-3 px-1">
          <legend className="float-left text-muted">Only in</legend>
          {ZONES.map((zone) => (
            <label key={zone} className="flex items-center gap-1.5">
              <input type="checkbox" checked={zones.includes(zone)} onChange={() => toggle(zone)} />
              <ZoneBadge zoneType={zone} />
            </label>
          ))}
        </fieldset>
      </FilterBar>
      {from === null || to === null ? (
        <div className="card">
          <Empty icon={Siren} title="Choose when it happened">
            Give a start and an end, or select a stretch of the chart on the ops page. Every death in it is previewed
            before anything is restored.
          </Empty>
        </div>
      ) : from > to || Math.max(-from, to) > LATEST_DATE_MS ? (
        <Notice tone="bad">Give a window that starts before it ends.</Notice>
      ) : (
        <WindowPreview window={{ fromMs: from, toMs: to, zones }} paging={paging} />
      )}
      <PastIncidents />
    </Page>
  );
}

const COLUMNS: Column<Incident>[] = [
  { header: "Incident", width: 120, cell: ({ id }) => <IncidentLink id={id} /> },
  { header: "Reason", cell: ({ reason }) => <bdi>{reason}</bdi> },
  { header: "Window", secondary: true, cell: describeWindow },
  { header: "Started", width: 130, secondary: true, cell: ({ startedAtMs }) => <Time timeMs={startedAtMs} /> },
  { header: "State", width: 130, cell: (incident) => <IncidentBadge incident={incident} /> },
  {
    header: "Deaths restored",
    width: 130,
    align: "right",
    cell: ({ tally, deaths }) => `${formatNumber(tally.delivered.deaths)} of ${formatNumber(deaths)}`,
  },
  { header: "Value", width: 130, align: "right", cell: ({ tally }) => formatNumber(tally.delivered.value) },
];

function PastIncidents() {
  const paging = usePaging("before");
  const query = useQuery(trpc.incidents.list.queryOptions({ cursor: paging.cursor }, LIVE_LIST));
  return (
    <Section title="Incident restores" flush>
      <PagedTable
        label="Incident restores"
        query={query}
        paging={paging}
        columns={COLUMNS}
        rowKey={({ id }) => id}
        empty={<Empty title="None has been run" />}
      />
    </Section>
  );
}
