// A player's hops and deaths, from every world.
import type { MissingWorld } from "@sexton/fleet";
import { useQuery } from "@tanstack/react-query";
import { TransactionLink, WHEN } from "../../ledger/cells";
import { DEATH_COLUMNS } from "../../support/death-columns";
import { LIVE_LIST, type Outputs, trpc } from "../../ui/api";
import { Section } from "../../ui/page";
import { PagedTable, usePaging } from "../../ui/paged-table";
import type { Column } from "../../ui/table";
import { useWorldColumns } from "../../ui/world-columns";

type Hop = Outputs["fleet"]["hops"]["rows"][number];
type Death = Outputs["fleet"]["deaths"]["rows"][number];

/** Brief, since "Where they are" has the reasons. */
function leavesOut(missing: MissingWorld[] = []) {
  if (missing.length === 0) return undefined;
  return <span className="text-warn">This leaves out {missing.map(({ worldId }) => worldId).join(", ")}.</span>;
}

const { death, time, killer, zone, missing, outcome, value } = DEATH_COLUMNS;
const DEATHS: Column<Death>[] = [death, time, { ...killer, width: 124 }, zone, missing, outcome, value];

export function DeathsEverywhere({ playerId }: { playerId: string }) {
  const paging = usePaging("deathsAfter");
  const query = useQuery(trpc.fleet.deaths.queryOptions({ playerId, cursor: paging.cursor }, LIVE_LIST));
  const columns = useWorldColumns(DEATHS);
  const lack = leavesOut(query.data?.missing);
  const none = lack
    ? "No death in the worlds that answered."
    : "Has never died. The item history shows any other loss.";
  return (
    <Section title="Deaths" description={lack} flush>
      <PagedTable
        label="Deaths"
        columns={columns}
        rowKey={({ worldId, deathId }) => `${worldId} ${deathId}`}
        empty={<p className="px-4 py-3 text-muted">{none}</p>}
        {...{ query, paging }}
      />
    </Section>
  );
}

const HAPPENED: Record<Hop["kind"], (record: Hop) => string> = {
  left: ({ toWorld }) => `Left for ${toWorld}`,
  arrived: ({ fromWorld }) => `Arrived from ${fromWorld}`,
  voided: ({ fromWorld }) => `Refused for ever, so that ${fromWorld} could take them back`,
  taken_back: () => "Called back, with all that they left with",
  retired: ({ toWorld }) => `A stale copy was retired, since they had gone to ${toWorld}`,
  revived: () => "Revived, with what this world had kept of them",
  learned: ({ toWorld }) => `Told that they are in ${toWorld}`,
  merged: () => "A namesake arrived, and took over their items",
};

const HOPS: Column<Hop>[] = [
  { header: "Hop", width: 64, cell: ({ hop }) => hop },
  WHEN,
  // A newer world may know a kind that this console doesn't.
  { header: "What happened", wrap: true, cell: (record) => HAPPENED[record.kind]?.(record) ?? record.kind },
  { header: "Home", width: 104, secondary: true, cell: ({ home }) => home },
  {
    header: "Items",
    width: 104,
    cell: ({ transaction }) => transaction !== null && <TransactionLink id={transaction} />,
  },
];

/** Nothing for a player who has never hopped. */
export function Hops({ playerId }: { playerId: string }) {
  const paging = usePaging("hopsAfter");
  const query = useQuery(trpc.fleet.hops.queryOptions({ playerId, cursor: paging.cursor }, LIVE_LIST));
  const columns = useWorldColumns(HOPS);
  if (!query.error && !query.data?.rows.length && paging.cursor === undefined) return null;
  return (
    <Section title="Hops" description={leavesOut(query.data?.missing) ?? "As each end recorded them"} flush>
      <PagedTable
        label="Hops"
        columns={columns}
        rowKey={({ worldId, id }) => `${worldId} ${id}`}
        empty={null}
        {...{ query, paging }}
      />
    </Section>
  );
}
