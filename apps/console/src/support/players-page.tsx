"use client";

import type { PlayerSummary } from "@sexton/reader";
import { useQuery } from "@tanstack/react-query";
import { Users } from "lucide-react";
import { parseAsString, parseAsStringLiteral } from "nuqs";
import { LIVE_LIST, trpc } from "../ui/api";
import { FilterBar, NoMatches, SelectFilter, TextFilter } from "../ui/filters";
import { IdLink } from "../ui/links";
import { Page } from "../ui/page";
import { PagedTable } from "../ui/paged-table";
import { Empty } from "../ui/query-view";
import type { Column } from "../ui/table";
import { Time } from "../ui/time";
import { useList } from "../ui/use-list";
import { Outcome } from "./fates";
import { StateBadges, Who } from "./players";

const STATES = [
  { value: "online", label: "Online" },
  { value: "dead", label: "Dead" },
] as const;
const FILTERS = { name: parseAsString, state: parseAsStringLiteral(STATES.map(({ value }) => value)) };

const COLUMNS: Column<PlayerSummary>[] = [
  {
    header: "Player",
    cell: (player) => (
      <>
        <Who player={player} />
        {player.formerly && (
          <span className="text-muted">
            {" "}
            was <bdi>{player.formerly}</bdi>
          </span>
        )}
      </>
    ),
  },
  { header: "Id", secondary: true, cell: ({ playerId }) => <bdi className="text-muted">{playerId}</bdi> },
  { header: "State", width: 168, cell: (player) => <StateBadges {...player} /> },
  {
    header: "Last death",
    width: 140,
    cell: ({ lastDeath }) =>
      lastDeath ? (
        <IdLink kind="death" id={lastDeath.deathId}>
          <Time timeMs={lastDeath.timeMs} />
        </IdLink>
      ) : (
        <span className="text-muted">Never</span>
      ),
  },
  { header: "Killed by", secondary: true, cell: ({ lastDeath }) => <bdi>{lastDeath?.killedBy}</bdi> },
  { header: "Outcome", width: 172, cell: ({ lastDeath }) => lastDeath && <Outcome death={lastDeath} /> },
];

const NO_PLAYERS = (
  <Empty icon={Users} title="Nobody has joined yet">
    A player appears here when the game first reports them, and stays after they log out.
  </Empty>
);

export function PlayersPage() {
  const list = useList(FILTERS);
  const query = useQuery(trpc.support.players.queryOptions({ ...list.filters, cursor: list.paging.cursor }, LIVE_LIST));
  return (
    <Page title="Players" description="Everyone who has ever joined this world, by name.">
      <FilterBar>
        <TextFilter label="Part of a name" {...list.bind("name")} />
        <SelectFilter label="State" any="Any state" options={STATES} {...list.bind("state")} />
      </FilterBar>
      <div className="card overflow-hidden">
        <PagedTable
          label="Players"
          columns={COLUMNS}
          rowKey={({ playerId }) => playerId}
          empty={list.filtered ? <NoMatches clear={list.clear} /> : NO_PLAYERS}
          paging={list.paging}
          query={query}
        />
      </div>
    </Page>
  );
}
