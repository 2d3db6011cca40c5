"use client";

import { useQuery } from "@tanstack/react-query";
import { ScrollText, Skull } from "lucide-react";
import Link from "next/link";
import { AUDIT_COLUMNS, entryKey } from "../audit/columns";
import { LIVE, trpc } from "../frame/api";
import { useWorld } from "../frame/status";
import { PlayerLink, valueColumn, Whereabouts } from "../live/cells";
import { GRAVESTONE_COLUMNS, NoGravestones } from "../live/gravestones-page";
import { LAYERS, useMarkers } from "../map/use-markers";
import type { Outputs } from "../server/root";
import { formatNumber } from "../ui/format";
import { IdLink } from "../ui/links";
import { Page, Section, Stat, Stats } from "../ui/page";
import { Empty } from "../ui/query-view";
import { RecordPage } from "../ui/record-page";
import { type Column, Table } from "../ui/table";
import { TickTime, Time } from "../ui/time";
import { ZoneMap } from "../ui/zone-map";

type Summary = Outputs["overview"]["summary"];

const DEATH_COLUMNS: Column<Summary["deaths"][number]>[] = [
  { header: "Death", width: 124, cell: (death) => <IdLink kind="death" id={death.deathId} /> },
  { header: "Player", cell: (death) => <PlayerLink {...death} /> },
  { header: "Killed by", cell: (death) => death.killedBy },
  { header: "Place", secondary: true, cell: (death) => <Whereabouts place={death.place} /> },
  { header: "When", width: 130, cell: (death) => <Time timeMs={death.timeMs} /> },
  { ...valueColumn((death) => death.dropped), header: "Dropped" },
];

function More({ href, children }: { href: string; children: string }) {
  return (
    <Link href={href} prefetch={false} className="text-muted hover:text-ink">
      {children}
    </Link>
  );
}

function Census({ census, maxGroundItems }: Summary) {
  return (
    <Stats>
      <Stat label="Players online" value={formatNumber(census.playersOnline)} note="right now" href="/players" />
      <Stat label="Death locks" value={formatNumber(census.deathLocks)} note="still open" href="/locks" />
      <Stat label="Gravestones" value={formatNumber(census.gravestones)} note="standing" href="/gravestones" />
      <Stat
        label="Ground stacks"
        value={formatNumber(census.groundItems)}
        note={`of ${formatNumber(maxGroundItems)}`}
        href="/piles"
      />
      <Stat
        label="Depleted nodes"
        value={formatNumber(census.resourcesDepleted)}
        note="waiting to return"
        href="/resources?state=depleted"
      />
    </Stats>
  );
}

function LiveMap() {
  const { markers, onBounds } = useMarkers(LAYERS);
  return (
    <Section title="Map" actions={<More href="/map">Open the map</More>} flush className="xl:col-span-2">
      <ZoneMap label="World map" markers={markers} onBounds={onBounds} className="h-80 xl:h-153" />
    </Section>
  );
}

function LatestTick() {
  const world = useWorld();
  if (!world) return null;
  return (
    <>
      {world.demo && "A demo world, whose players are simulated. "}
      As of <TickTime tick={world.tick} timeMs={world.timeMs} />
    </>
  );
}

function Overview({ summary }: { summary: Summary }) {
  const noDeaths = (
    <Empty icon={Skull} title="No one has died yet">
      Deaths appear as the game reports them.
    </Empty>
  );
  const noActions = <Empty icon={ScrollText} title="Staff have not changed the world yet" />;
  return (
    <Page title="Overview" description={<LatestTick />}>
      <Census {...summary} />
      <div className="grid gap-5 xl:grid-cols-5">
        <div className="grid min-w-0 gap-5 xl:col-span-3 xl:grid-rows-2">
          <Section title="Latest deaths" actions={<More href="/deaths">All deaths</More>} flush>
            <Table
              label="Latest deaths"
              columns={DEATH_COLUMNS}
              rows={summary.deaths}
              rowKey={(death) => death.deathId}
              empty={noDeaths}
            />
          </Section>
          <Section title="Gravestones next to fall" actions={<More href="/gravestones">All gravestones</More>} flush>
            <Table
              label="Gravestones next to fall"
              columns={GRAVESTONE_COLUMNS}
              rows={summary.gravestones}
              rowKey={(stone) => stone.gravestoneId}
              empty={<NoGravestones />}
            />
          </Section>
        </div>
        <LiveMap />
      </div>
      <Section title="Latest staff actions" actions={<More href="/audit">Audit log</More>} flush>
        <Table
          label="Latest staff actions"
          columns={AUDIT_COLUMNS}
          rows={summary.staffActions}
          rowKey={entryKey}
          empty={noActions}
        />
      </Section>
    </Page>
  );
}

export function OverviewPage() {
  const query = useQuery(trpc.overview.summary.queryOptions(undefined, LIVE));
  return (
    <RecordPage title="Overview" query={query}>
      {(summary) => <Overview summary={summary} />}
    </RecordPage>
  );
}
