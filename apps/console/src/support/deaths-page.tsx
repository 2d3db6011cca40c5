"use client";

import { ZONE_TYPES } from "@sexton/protocol";
import { useQuery } from "@tanstack/react-query";
import { Skull } from "lucide-react";
import { parseAsInteger, parseAsStringLiteral } from "nuqs";
import { LIVE_LIST, trpc } from "../ui/api";
import { FilterBar, NoMatches, SelectFilter, TimeFilter } from "../ui/filters";
import { ZONE_NAMES } from "../ui/format";
import { Page } from "../ui/page";
import { PagedTable } from "../ui/paged-table";
import { Empty } from "../ui/query-view";
import { useList } from "../ui/use-list";
import { DEATH_COLUMNS } from "./death-columns";

const FILTERS = { zoneType: parseAsStringLiteral(ZONE_TYPES), from: parseAsInteger, to: parseAsInteger };
const ZONES = ZONE_TYPES.map((value) => ({ value, label: ZONE_NAMES[value] }));

const { death, time, player, killer, zone, outcome, value } = DEATH_COLUMNS;
const COLUMNS = [death, time, player, { ...killer, secondary: true }, zone, outcome, value];

const NO_DEATHS = (
  <Empty icon={Skull} title="Nobody has died yet">
    Every death is recorded here for good, with what became of each item.
  </Empty>
);

export function DeathsPage() {
  const list = useList(FILTERS);
  const query = useQuery(trpc.support.deaths.queryOptions({ ...list.filters, cursor: list.paging.cursor }, LIVE_LIST));
  return (
    <Page title="Deaths" description="Newest first. An item is missing until its owner has it back.">
      <FilterBar>
        <SelectFilter label="Zone" any="Any zone" options={ZONES} {...list.bind("zoneType")} />
        <TimeFilter label="From" {...list.bind("from")} />
        <TimeFilter label="To" {...list.bind("to")} />
      </FilterBar>
      <div className="card overflow-hidden">
        <PagedTable
          label="Deaths"
          columns={COLUMNS}
          rowKey={({ deathId }) => deathId}
          empty={list.filtered ? <NoMatches clear={list.clear} /> : NO_DEATHS}
          paging={list.paging}
          query={query}
        />
      </div>
    </Page>
  );
}
