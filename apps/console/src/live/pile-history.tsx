"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { CAUSES } from "../support/fates";
import { Who } from "../support/players";
import { LIVE_LIST, type Outputs, trpc } from "../ui/api";
import { Item } from "../ui/item";
import { IdLink } from "../ui/links";
import { Section } from "../ui/page";
import { PagedTable, usePaging } from "../ui/paged-table";
import { Empty } from "../ui/query-view";
import type { Column } from "../ui/table";
import { TickTime } from "../ui/time";

type Movement = Outputs["live"]["pileHistory"]["rows"][number];

const ENDS: Record<string, string> = { ...CAUSES, confiscated: "confiscated by staff" };

function verbOf({ arrived, reason, deathId }: Movement): string {
  if (arrived) return deathId === null ? "dropped by" : "left by the death of";
  return reason === "restore" ? "restored to" : "picked up by";
}

function describe(movement: Movement): ReactNode {
  const { arrived, other, player, reason } = movement;
  if (player) {
    return (
      <>
        {verbOf(movement)} <Who player={player} />
      </>
    );
  }
  if (other.kind === "sink") return ENDS[other.id] ?? other.id;
  if (other.kind === "gravestone") return "fell from a gravestone";
  return (
    <>
      {arrived ? "arrived" : "left"} · <bdi>{reason}</bdi>
    </>
  );
}

const COLUMNS: Column<Movement>[] = [
  { header: "When", width: 184, cell: ({ tick, timeMs }) => <TickTime {...{ tick, timeMs }} /> },
  {
    header: "What happened",
    wrap: true,
    cell: (movement) => (
      <>
        <span className="font-medium">
          <Item {...movement.item} brief />
        </span>{" "}
        {describe(movement)}
        {movement.deathId !== null && (
          <>
            {" · "}
            <IdLink kind="death" id={movement.deathId} />
          </>
        )}
      </>
    ),
  },
  {
    header: "Transaction",
    width: 120,
    align: "right",
    cell: ({ transaction }) => transaction !== null && <IdLink kind="transaction" id={String(transaction)} />,
  },
];

export function PileHistory({ tileKey }: { tileKey: string }) {
  const paging = usePaging();
  const query = useQuery(trpc.live.pileHistory.queryOptions({ tileKey, cursor: paging.cursor }, LIVE_LIST));
  const pruned = query.data?.pruned
    ? ". Of pruned history, only what concerns a death or a unit with an id is kept"
    : "";
  const empty = (
    <Empty
      title={query.data?.nextCursor ? "Nothing so far. Choose Next to look further back" : "Nothing is recorded here"}
    />
  );
  return (
    <Section title="History" description={`Newest first${pruned}`} flush>
      <PagedTable label="History" columns={COLUMNS} rowKey={({ id }) => id} {...{ query, paging, empty }} />
    </Section>
  );
}
