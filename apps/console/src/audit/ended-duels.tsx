import { useQuery } from "@tanstack/react-query";
import { LIVE_LIST, type Outputs, trpc } from "../ui/api";
import { IdLink } from "../ui/links";
import { Section } from "../ui/page";
import { PagedTable, usePaging } from "../ui/paged-table";
import type { Column } from "../ui/table";
import { Time } from "../ui/time";
import { entryKey } from "./columns";

const COLUMNS: Column<Outputs["audit"]["entries"]["rows"][number]>[] = [
  { header: "When", width: 160, cell: ({ timeMs }) => <Time timeMs={timeMs} /> },
  {
    header: "Opponent",
    wrap: true,
    cell: ({ otherPlayer }) =>
      otherPlayer ? (
        <IdLink kind="player" id={otherPlayer.playerId}>
          {otherPlayer.name}
        </IdLink>
      ) : (
        <span className="text-muted">Not recorded</span>
      ),
  },
  {
    header: "By, and why",
    wrap: true,
    cell: ({ actor, reason }) => (
      <>
        <bdi>{actor}</bdi>: <bdi>{reason}</bdi>
      </>
    ),
  },
];

/** Whichever of the two duellists staff chose. Most players have none, and then nothing is shown. */
export function EndedDuels({ playerId }: { playerId: string }) {
  const paging = usePaging("duelsAfter");
  const filters = { player: playerId, action: "staff.endDuel", outcome: "succeeded", cursor: paging.cursor } as const;
  const query = useQuery(trpc.audit.entries.queryOptions(filters, LIVE_LIST));
  if (!query.data?.rows.length) return null;
  const label = "Duels ended by staff";
  return (
    <Section title={label} flush>
      <PagedTable columns={COLUMNS} rowKey={entryKey} empty={null} {...{ label, query, paging }} />
    </Section>
  );
}
