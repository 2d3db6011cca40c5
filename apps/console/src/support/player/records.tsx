// A player's deaths, and what staff have given them.
import { useQuery } from "@tanstack/react-query";
import { actionName } from "../../audit/action-names";
import { valueColumn } from "../../live/cells";
import type { Outputs } from "../../ui/api";
import { LIVE_LIST, trpc } from "../../ui/api";
import { ItemSummary, UnitList } from "../../ui/item";
import { IdLink } from "../../ui/links";
import { Section } from "../../ui/page";
import { PagedTable, usePaging } from "../../ui/paged-table";
import type { Column } from "../../ui/table";
import { Time } from "../../ui/time";
import { useHasWorldsFile } from "../../ui/worlds";
import { DEATH_COLUMNS } from "../death-columns";
import { Justification } from "../justification";

const { death, time, killer, zone, missing, outcome, value } = DEATH_COLUMNS;
const DEATHS = [death, time, { ...killer, width: 140 }, zone, missing, outcome, value];

export function PlayerDeaths({ playerId }: { playerId: string }) {
  const paging = usePaging("deathsAfter");
  const query = useQuery(trpc.support.playerDeaths.queryOptions({ playerId, cursor: paging.cursor }, LIVE_LIST));
  const empty = <p className="px-4 py-3 text-muted">Has never died. The item history shows any other loss.</p>;
  return (
    <Section title="Deaths" flush>
      <PagedTable label="Deaths" columns={DEATHS} rowKey={({ deathId }) => deathId} {...{ query, paging, empty }} />
    </Section>
  );
}

// One command can give to one player and take from another.
const GAVE: Record<string, string> = { "staff.confiscate": "Returned" };
const TOOK: Record<string, string> = { "staff.confiscate": "Confiscated", "staff.restore": "Taken back" };

const ACTIONS: Column<Outputs["support"]["itemActions"]["rows"][number]>[] = [
  {
    header: "Action",
    width: 116,
    cell: ({ action, deathId, tookAway }) => {
      const name = (tookAway ? TOOK : GAVE)[action] ?? actionName(action);
      if (deathId === null || action === "staff.compensate") return name;
      return (
        <IdLink kind="death" id={deathId}>
          {name}
        </IdLink>
      );
    },
  },
  { header: "When", width: 132, cell: ({ timeMs }) => <Time timeMs={timeMs} /> },
  {
    header: "Items",
    wrap: true,
    cell: ({ items }) => (
      <>
        <ItemSummary items={items} most={3} />
        <UnitList items={items} />
      </>
    ),
  },
  {
    header: "By, and why",
    wrap: true,
    cell: (action) => (
      <>
        <bdi>{action.actor}</bdi>: <Justification action={action} />
      </>
    ),
  },
  valueColumn(({ items }) => items),
];

export function StaffActions({ playerId }: { playerId: string }) {
  const paging = usePaging("restoresAfter");
  const query = useQuery(trpc.support.itemActions.queryOptions({ playerId, cursor: paging.cursor }, LIVE_LIST));
  const where = useHasWorldsFile() ? ", in this world" : "";
  const empty = (
    <p className="px-4 py-3 text-muted">Staff have never given this player anything, or taken anything{where}.</p>
  );
  const label = "Restores and compensations";
  return (
    <Section title={label} flush>
      <PagedTable columns={ACTIONS} rowKey={({ id }) => id} {...{ label, query, paging, empty }} />
    </Section>
  );
}
