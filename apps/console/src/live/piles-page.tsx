"use client";

import { useQuery } from "@tanstack/react-query";
import { Layers, Shield } from "lucide-react";
import { parseAsString, parseAsStringLiteral } from "nuqs";
import type { Outputs } from "../ui/api";
import { LIVE_LIST, trpc } from "../ui/api";
import { Badge } from "../ui/badge";
import { FilterBar, NoMatches, SelectFilter, TextFilter } from "../ui/filters";
import { formatNumber, formatPosition } from "../ui/format";
import { ItemSummary } from "../ui/item";
import { IdLink } from "../ui/links";
import { Page } from "../ui/page";
import { PagedTable } from "../ui/paged-table";
import { Empty } from "../ui/query-view";
import type { Column } from "../ui/table";
import { Countdown } from "../ui/time";
import { useList } from "../ui/use-list";
import { valueColumn, Whereabouts } from "./cells";

type Pile = Outputs["live"]["piles"]["rows"][number];

const KINDS = [
  { value: "death", label: "With items from a death" },
  { value: "protected", label: "With protected items" },
] as const;
const LANDS = [
  { value: "mapped", label: "In an area" },
  { value: "unmapped", label: "On unmapped land" },
] as const;
const FILTERS = {
  item: parseAsString,
  land: parseAsStringLiteral(LANDS.map((land) => land.value)),
  holding: parseAsStringLiteral(KINDS.map((kind) => kind.value)),
};

function Contents({ pile }: { pile: Pile }) {
  return (
    <span className="flex flex-wrap items-center gap-x-1.5">
      <span className="wrap-anywhere">
        <ItemSummary items={pile.items} />
      </span>
      {pile.fromDeath && <Badge tone="warn">Death</Badge>}
      {pile.anyProtected && <Shield role="img" aria-label="Protected" className="size-3.5 shrink-0 text-muted" />}
      {pile.test && <Badge>Test</Badge>}
    </span>
  );
}

const COLUMNS: Column<Pile>[] = [
  {
    header: "Tile",
    width: 132,
    wrap: true,
    cell: ({ place }) => (
      <IdLink kind="pile" id={place.tileKey}>
        {formatPosition(place)}
      </IdLink>
    ),
  },
  { header: "Place", width: 170, secondary: true, cell: (pile) => <Whereabouts place={pile.place} /> },
  { header: "Holds", wrap: true, cell: (pile) => <Contents pile={pile} /> },
  { header: "Stacks", width: 72, align: "right", secondary: true, cell: (pile) => formatNumber(pile.stacks) },
  { header: "Next despawn", width: 196, cell: (pile) => <Countdown dueTick={pile.nextDespawnTick} /> },
  valueColumn((pile) => pile.items),
];

export function PilesPage() {
  const { filters, paging, bind, filtered, clear } = useList(FILTERS);
  const query = useQuery(trpc.live.piles.queryOptions({ ...filters, cursor: paging.cursor }, LIVE_LIST));
  const none = (
    <Empty icon={Layers} title="Nothing is on the ground">
      Drops, mob loot and the items of deaths appear here.
    </Empty>
  );
  return (
    <Page
      title="Piles"
      description="Every tile with something on it, the latest drop first. A shield marks items that only one player can see."
    >
      <FilterBar>
        <TextFilter label="Item" {...bind("item")} />
        <SelectFilter label="Kind" any="Any pile" options={KINDS} {...bind("holding")} />
        <SelectFilter label="Land" any="Anywhere" options={LANDS} {...bind("land")} />
      </FilterBar>
      <div className="card overflow-hidden">
        <PagedTable
          label="Piles"
          query={query}
          paging={paging}
          columns={COLUMNS}
          rowKey={(pile) => pile.place.tileKey}
          empty={filtered ? <NoMatches clear={clear} /> : none}
        />
      </div>
    </Page>
  );
}
