// What the pages of locks, gravestones, piles and resources have in common.

import type { NamedItem, Place } from "@sexton/reader";
import { byValue, itemKey, totalValue } from "@sexton/sim";
import type { ReactNode } from "react";
import { mapHref } from "../map/view-in-url";
import { Badge, ZoneBadge } from "../ui/badge";
import { formatNumber, formatPosition, ZONE_NAMES } from "../ui/format";
import { ItemName } from "../ui/item";
import { IdLink, Link } from "../ui/links";
import { Section } from "../ui/page";
import { type Column, Table } from "../ui/table";
import { ZoneMap } from "../ui/zone-map";

export function PlayerLink({ playerId, playerName, test }: { playerId: string; playerName: string; test?: boolean }) {
  return (
    <>
      <IdLink kind="player" id={playerId}>
        {playerName}
      </IdLink>{" "}
      {test && <Badge>Test</Badge>}
    </>
  );
}

/** The area's name, beside its zone's colour. */
export function Whereabouts({ place }: { place: Place }) {
  return (
    <span title={`${ZONE_NAMES[place.zoneType]}, at ${formatPosition(place)}`}>
      <ZoneBadge zoneType={place.zoneType}>{place.areaName}</ZoneBadge>
      {place.layer !== undefined && <bdi className="text-muted"> @ {place.layer}</bdi>}
    </span>
  );
}

export function PlaceSection({ place }: { place: Place }) {
  const where = [place.areaName, ZONE_NAMES[place.zoneType], formatPosition(place)].filter(Boolean).join(" · ");
  const openMap = (
    <Link href={mapHref(place)} className="text-muted hover:text-ink">
      Open the map
    </Link>
  );
  return (
    <Section title="Place" description={where} actions={openMap} flush>
      <ZoneMap
        label={`Map around ${where}`}
        around={place}
        markers={[{ id: "here", kind: "spot", position: place, label: where }]}
        className="h-60"
      />
    </Section>
  );
}

/** A record's sections, with its place beside them where there is room. */
export function DetailLayout({ place, facts, children }: { place: Place; facts: ReactNode; children: ReactNode }) {
  return (
    <>
      <div className="grid gap-5 xl:grid-cols-2">
        <Section title="Details">{facts}</Section>
        <PlaceSection place={place} />
      </div>
      {children}
    </>
  );
}

export function valueColumn<Row>(itemsOf: (row: Row) => readonly NamedItem[]): Column<Row> {
  return { header: "Value", width: 128, align: "right", cell: (row) => formatNumber(totalValue(itemsOf(row))) };
}

const ITEM_COLUMNS: Column<NamedItem>[] = [
  { header: "Item", wrap: true, cell: (item) => <ItemName {...item} /> },
  { header: "Quantity", width: 124, align: "right", cell: (item) => formatNumber(item.quantity) },
  { ...valueColumn((item) => [item]), width: 140 },
];

/** Items, the most valuable first. */
export function ItemsSection({ title, items, empty }: { title: string; items: NamedItem[]; empty: ReactNode }) {
  const rows = byValue(items);
  const worth = items.length > 0 && (
    <span className="text-muted tabular-nums">Worth {formatNumber(totalValue(items))}</span>
  );
  return (
    <Section title={title} actions={worth} flush>
      <Table label={title} columns={ITEM_COLUMNS} rows={rows} rowKey={itemKey} empty={empty} />
    </Section>
  );
}
