"use client";

import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { type Outputs, trpc } from "../ui/api";
import { formatNumber, plural } from "../ui/format";
import { formatData } from "../ui/item";
import { IdLink, TileLink, useIdParam } from "../ui/links";
import { Page, Section, Stat, Stats } from "../ui/page";
import { Empty } from "../ui/query-view";
import { RecordPage } from "../ui/record-page";
import { type Column, Table } from "../ui/table";
import { TickTime } from "../ui/time";
import { amountColumn, ChartSection, LedgerLink, MarksSection, PLAYER_COLUMN, ReasonsSection } from "./flow-sections";
import { CatchingUp, PeriodPicker, REFRESHED, usePeriod } from "./period";
import { totalOf } from "./wording";

type Item = Outputs["economy"]["item"];
type Unit = Item["units"][number];

const PARENT = { href: "/economy", label: "Economy" };
const PLACES: Record<string, string> = {
  inventory: "Inventories",
  equipment: "Equipment",
  delivery: "Deliveries",
  lock: "Death locks",
  gravestone: "Gravestones",
  ground: "Ground",
};

const containerName = (place: string) => place.replace(/^container:/, "");

const PLACE_COLUMNS: Column<Item["places"][number]>[] = [
  { header: "Place", wrap: true, cell: ({ place }) => PLACES[place] ?? `Container: ${containerName(place)}` },
  amountColumn("Units", ({ quantity }) => quantity),
];

const HOLDER_COLUMNS: Column<Item["holders"][number]>[] = [
  PLAYER_COLUMN,
  amountColumn("Units", ({ quantity }) => quantity),
];

function Whereabouts({ place, at, atName }: Unit) {
  if (place === "ground") return <TileLink tileKey={at} />;
  if (place === "lock" || place === "gravestone") return <IdLink kind={place} id={at} />;
  return (
    <>
      <IdLink kind="player" id={at}>
        {atName}
      </IdLink>{" "}
      <span className="text-muted">· {containerName(place)}</span>
    </>
  );
}

const UNIT_COLUMNS: Column<Unit>[] = [
  { header: "Unit", wrap: true, cell: ({ instanceId }) => <IdLink kind="unit" id={instanceId} /> },
  { header: "Data", wrap: true, cell: ({ data }) => <bdi>{formatData(data)}</bdi> },
  { header: "Where", wrap: true, cell: (unit) => <Whereabouts {...unit} /> },
];

export function ItemPage() {
  const itemId = useIdParam();
  const query = useQuery(trpc.economy.item.queryOptions({ itemId, ...usePeriod().input }, REFRESHED));
  return (
    <RecordPage query={query} title={itemId} parent={PARENT}>
      {(item) => <ItemView item={item} />}
    </RecordPage>
  );
}

function ItemView({ item }: { item: Item }) {
  const { itemId, value, counted, places, flows, progress, marks, units, unitCount } = item;
  const total = places.reduce((sum, { quantity }) => sum + quantity, 0);
  const markedHoursMs = useMemo(() => [...new Set(marks.map(({ hourMs }) => hourMs))], [marks]);
  return (
    <Page
      title={item.name}
      parent={PARENT}
      description={
        <>
          <bdi className="wrap-anywhere">{itemId}</bdi> ·{" "}
          {value === null ? "not in the manifests" : `worth ${formatNumber(value)} each`} ·{" "}
          <LedgerLink filters={{ item: itemId }}>Transactions</LedgerLink>
        </>
      }
      actions={<PeriodPicker flows={flows} progress={progress} />}
    >
      <CatchingUp progress={progress} />
      <Stats>
        <Stat
          label="In the world"
          value={counted ? formatNumber(total) : "…"}
          note={counted ? `worth ${formatNumber(total * (value ?? 0))}` : "Not counted yet"}
        />
        <Stat label="Holders" value={counted ? formatNumber(item.holderCount) : "…"} note="online or not" />
        <Stat label="Created" value={formatNumber(totalOf(flows, "created"))} note="in this period" />
        <Stat label="Destroyed" value={formatNumber(totalOf(flows, "destroyed"))} note="in this period" />
      </Stats>
      <ChartSection measure="Units" flows={flows} markedHoursMs={markedHoursMs} />
      {marks.length > 0 && <MarksSection marks={marks} />}
      <Count item={item} />
      <ReasonsSection measure="Units" flows={flows} item={itemId} />
      {unitCount > 0 && (
        <Section
          title="Units with their own data"
          description={
            unitCount > units.length &&
            `${units.length} of ${formatNumber(unitCount)}. Search finds any other by its id.`
          }
          flush
        >
          <Table
            label="Units with their own data"
            columns={UNIT_COLUMNS}
            rows={units}
            rowKey={(unit) => unit.instanceId}
          />
        </Section>
      )}
    </Page>
  );
}

function Count({ item: { counted, places, holders, holderCount } }: { item: Item }) {
  if (!counted) return null;
  return (
    <div className="grid items-start gap-5 xl:grid-cols-2">
      <Section
        title="Where they are"
        description={
          <>
            As of <TickTime {...counted} />
          </>
        }
        flush
      >
        <Table
          label="Where they are"
          columns={PLACE_COLUMNS}
          rows={places}
          rowKey={({ place }) => place}
          empty={<Empty title="None exist" />}
        />
      </Section>
      <Section
        title="Largest holders"
        description={holderCount > holders.length && `${holders.length} of ${plural(holderCount, "player")}`}
        flush
      >
        <Table
          label="Largest holders"
          columns={HOLDER_COLUMNS}
          rows={holders}
          rowKey={({ playerId }) => playerId}
          empty={<Empty title="No player holds any" />}
        />
      </Section>
    </div>
  );
}
