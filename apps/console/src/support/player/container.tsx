import { useQuery } from "@tanstack/react-query";
import { useQueryState } from "nuqs";
import { valueColumn } from "../../live/cells";
import { LIVE_LIST, type Outputs, trpc } from "../../ui/api";
import { FilterBar, NoMatches, TextFilter } from "../../ui/filters";
import { formatNumber, plural } from "../../ui/format";
import { Item } from "../../ui/item";
import { Section } from "../../ui/page";
import { PagedTable, usePaging } from "../../ui/paged-table";
import type { Column } from "../../ui/table";
import { historyFor } from "../../ui/use-list";
import { type Player, Worth } from "./holdings";

const COLUMNS: Column<Outputs["support"]["container"]["rows"][number]>[] = [
  { header: "Slot", width: 64, cell: ({ slot }) => <span className="text-muted">{slot}</span> },
  {
    header: "Item",
    wrap: true,
    cell: (item) => (
      <span title={item.itemId}>
        <Item {...item} />
      </span>
    ),
  },
  { ...valueColumn((item) => [item]), width: 148 },
];

function Contents({ playerId, name }: { playerId: string; name: string }) {
  const [search, setSearch] = useQueryState(`${name}.search`);
  const paging = usePaging(`${name}.after`);
  const input = { playerId, container: name, search: search ?? undefined, cursor: paging.cursor };
  const query = useQuery(trpc.support.container.queryOptions(input, LIVE_LIST));
  function searchFor(text: string | null) {
    paging.reset();
    void setSearch(text, historyFor(search, text));
  }
  const empty = <NoMatches clear={() => searchFor(null)} />;
  return (
    <>
      <div className="border-b px-4 py-2.5">
        <FilterBar label={name}>
          <TextFilter label={`Search ${name}`} value={search} onChange={searchFor} />
        </FilterBar>
      </div>
      <PagedTable label={name} columns={COLUMNS} rowKey={({ slot }) => slot} {...{ query, paging, empty }} />
    </>
  );
}

/** A bank or the like, under the name that the game's rules give it. */
export function Container({ playerId, container }: { playerId: string; container: Player["containers"][number] }) {
  const { name, rules, slotsUsed, value } = container;
  const description = rules
    ? `${formatNumber(slotsUsed)} of ${plural(rules.slots, "slot")}${rules.onDeath === "drop" ? " · dropped on death" : ""}`
    : plural(slotsUsed, "slot");
  return (
    <Section title={name} description={description} actions={slotsUsed > 0 && <Worth value={value} />} flush>
      {!rules && (
        <p className="bg-warn/10 px-4 py-2 text-warn">
          The rules have no such container. What it holds is still theirs and can be taken out, but nothing can be put
          in.
        </p>
      )}
      {slotsUsed === 0 ? <p className="px-4 py-3 text-muted">Empty.</p> : <Contents playerId={playerId} name={name} />}
    </Section>
  );
}
