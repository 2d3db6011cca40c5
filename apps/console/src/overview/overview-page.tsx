"use client";

import { useQuery } from "@tanstack/react-query";
import { ScrollText, Skull } from "lucide-react";
import { useQueryState } from "nuqs";
import { AUDIT_COLUMNS, entryKey } from "../audit/columns";
import { PlayerLink, valueColumn, Whereabouts } from "../live/cells";
import { GRAVESTONE_COLUMNS, NoGravestones } from "../live/gravestones-page";
import { LayerPicker } from "../map/layer-picker";
import { MARKER_GROUPS, useMarkers } from "../map/use-markers";
import type { Outputs } from "../ui/api";
import { LIVE, trpc } from "../ui/api";
import { formatNumber } from "../ui/format";
import { IdLink, Link } from "../ui/links";
import { Page, Section, Stat, Stats } from "../ui/page";
import { Empty } from "../ui/query-view";
import { RecordPage } from "../ui/record-page";
import { useWorld } from "../ui/status";
import { type Column, Table } from "../ui/table";
import { TickTime, Time } from "../ui/time";
import { ZoneMap } from "../ui/zone-map";

type Summary = Outputs["overview"]["summary"];

const DEATH_COLUMNS: Column<Summary["deaths"][number]>[] = [
  { header: "Death", width: 120, cell: (death) => <IdLink kind="death" id={death.deathId} /> },
  { header: "Player", cell: (death) => <PlayerLink {...death} /> },
  { header: "Killed by", cell: (death) => death.killedBy },
  { header: "Place", secondary: true, cell: (death) => <Whereabouts place={death.place} /> },
  { header: "When", width: 92, cell: (death) => <Time timeMs={death.timeMs} /> },
  { ...valueColumn((death) => death.dropped), header: "Dropped" },
];

function More({ href, children }: { href: string; children: string }) {
  return (
    <Link href={href} className="text-muted hover:text-ink">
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
  const [layer, setLayer] = useQueryState("layer");
  const { markers, onBounds } = useMarkers(MARKER_GROUPS, layer);
  const actions = (
    <>
      <LayerPicker layer={layer} onChange={setLayer} />
      <More href={layer === null ? "/map" : `/map?${new URLSearchParams({ layer })}`}>Open the map</More>
    </>
  );
  return (
    <Section title="Map" actions={actions} flush className="xl:col-span-2">
      <ZoneMap label="World map" {...{ markers, layer, onBounds }} className="h-80 xl:h-153" />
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
