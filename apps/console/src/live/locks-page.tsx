"use client";

import { useQuery } from "@tanstack/react-query";
import { LockOpen } from "lucide-react";
import { parseAsString, parseAsStringLiteral } from "nuqs";
import { LIVE_LIST, trpc } from "../ui/api";
import { FilterBar, NoMatches, SelectFilter, TextFilter } from "../ui/filters";
import { ZONE_NAMES } from "../ui/format";
import { IdLink, TileLink } from "../ui/links";
import { Page } from "../ui/page";
import { PagedTable } from "../ui/paged-table";
import { Empty } from "../ui/query-view";
import type { Column } from "../ui/table";
import { Countdown, Time } from "../ui/time";
import { useList } from "../ui/use-list";
import { PlayerLink, valueColumn, Whereabouts } from "./cells";
import { type Lock, STAGE_NAMES, StageBadge } from "./lock-stage";

const STAGES = ["dead", "gravestone", "ground"] as const;
/** A death in the arena has no lock. */
const ZONES = ["SAFE_AREA", "WILDERNESS"] as const;
const FILTERS = { player: parseAsString, zoneType: parseAsStringLiteral(ZONES), stage: parseAsStringLiteral(STAGES) };

const COLUMNS: Column<Lock>[] = [
  { header: "Lock", width: 124, cell: (lock) => <IdLink kind="lock" id={lock.deathId} /> },
  { header: "Player", cell: (lock) => <PlayerLink {...lock} /> },
  { header: "Died", width: 130, secondary: true, cell: (lock) => <Time timeMs={lock.timeMs} /> },
  { header: "Place", secondary: true, cell: (lock) => <Whereabouts place={lock.place} /> },
  { header: "State", width: 132, cell: (lock) => <StageBadge stage={lock.stage} /> },
  {
    header: "State ends",
    width: 196,
    cell: ({ stage, place, pileDespawnTick }) => (
      <>
        {stage?.dueTick != null && <Countdown {...stage} dueTick={stage.dueTick} />}
        {pileDespawnTick !== null && (
          <div className="text-muted text-xs">
            Pile at <TileLink tileKey={place.tileKey} />
            {stage?.name !== "ground" && (
              <>
                : <Countdown dueTick={pileDespawnTick} />
              </>
            )}
          </div>
        )}
      </>
    ),
  },
  { ...valueColumn((lock) => lock.atStake), header: "At stake" },
];

export function LocksPage() {
  const { filters, paging, bind, filtered, clear } = useList(FILTERS);
  const query = useQuery(trpc.live.locks.queryOptions({ ...filters, cursor: paging.cursor }, LIVE_LIST));
  const none = (
    <Empty icon={LockOpen} title="No open death locks">
      A lock appears here when a player dies outside a duel.
    </Empty>
  );
  return (
    <Page
      title="Death locks"
      description="A lock stays open until its player has respawned and every dropped item has been claimed or lost."
    >
      <FilterBar>
        <TextFilter label="Player" {...bind("player")} />
        <SelectFilter
          label="State"
          any="Any state"
          options={STAGES.map((value) => ({ value, label: STAGE_NAMES[value] }))}
          {...bind("stage")}
        />
        <SelectFilter
          label="Zone"
          any="Any zone"
          options={ZONES.map((value) => ({ value, label: ZONE_NAMES[value] }))}
          {...bind("zoneType")}
        />
      </FilterBar>
      <div className="card overflow-hidden">
        <PagedTable
          label="Death locks"
          query={query}
          paging={paging}
          columns={COLUMNS}
          rowKey={(lock) => lock.deathId}
          empty={filtered ? <NoMatches clear={clear} /> : none}
        />
      </div>
    </Page>
  );
}
