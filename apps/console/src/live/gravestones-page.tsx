"use client";

import { useQuery } from "@tanstack/react-query";
import { parseAsString } from "nuqs";
import type { Outputs } from "../ui/api";
import { LIVE_LIST, trpc } from "../ui/api";
import { FilterBar, NoMatches, TextFilter } from "../ui/filters";
import { GravestoneIcon } from "../ui/icons";
import { ItemSummary } from "../ui/item";
import { IdLink } from "../ui/links";
import { Page } from "../ui/page";
import { PagedTable } from "../ui/paged-table";
import { Empty } from "../ui/query-view";
import type { Column } from "../ui/table";
import { Countdown } from "../ui/time";
import { useList } from "../ui/use-list";
import { PlayerLink, valueColumn, Whereabouts } from "./cells";

type Gravestone = Outputs["live"]["gravestones"]["rows"][number];

const FILTERS = { player: parseAsString };

export const GRAVESTONE_COLUMNS: Column<Gravestone>[] = [
  { header: "Gravestone", width: 160, cell: (stone) => <IdLink kind="gravestone" id={stone.gravestoneId} /> },
  { header: "Owner", cell: (stone) => <PlayerLink {...stone} /> },
  { header: "Place", secondary: true, cell: (stone) => <Whereabouts place={stone.place} /> },
  { header: "Holds", width: 320, secondary: true, cell: (stone) => <ItemSummary items={stone.items} /> },
  {
    header: "Falls",
    width: 172,
    cell: (stone) => <Countdown dueTick={stone.expiresAtTick} pausedAtTick={stone.pausedAtTick} />,
  },
  valueColumn((stone) => stone.items),
];

export function NoGravestones() {
  return (
    <Empty icon={GravestoneIcon} title="No gravestones stand">
      One appears when a player respawns after dying in a safe area.
    </Empty>
  );
}

export function GravestonesPage() {
  const { filters, paging, bind, filtered, clear } = useList(FILTERS);
  const query = useQuery(trpc.live.gravestones.queryOptions({ ...filters, cursor: paging.cursor }, LIVE_LIST));
  return (
    <Page
      title="Gravestones"
      description="Only the owner can loot one. When it falls, what is left becomes a pile that anyone can take."
    >
      <FilterBar>
        <TextFilter label="Owner" {...bind("player")} />
      </FilterBar>
      <div className="card overflow-hidden">
        <PagedTable
          label="Gravestones"
          query={query}
          paging={paging}
          columns={GRAVESTONE_COLUMNS}
          rowKey={(stone) => stone.gravestoneId}
          empty={filtered ? <NoMatches clear={clear} /> : <NoGravestones />}
        />
      </div>
    </Page>
  );
}
