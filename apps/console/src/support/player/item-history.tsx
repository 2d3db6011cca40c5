import { useQuery } from "@tanstack/react-query";
import { parseAsInteger, parseAsString, parseAsStringLiteral } from "nuqs";
import { LIVE_LIST, trpc } from "../../frame/api";
import { FilterBar, NoMatches, SelectFilter, TextFilter, TimeFilter } from "../../ui/filters";
import { formatNumber, formatTime } from "../../ui/format";
import { totalValue } from "../../ui/item";
import { Section } from "../../ui/page";
import { PagedTable } from "../../ui/paged-table";
import { Empty } from "../../ui/query-view";
import type { Column } from "../../ui/table";
import { Time } from "../../ui/time";
import { useList } from "../../ui/use-list";
import { DEEDS, HistorySentence, type Line } from "./history-sentence";

const FILTERS = {
  item: parseAsString,
  only: parseAsStringLiteral(["losses"]),
  from: parseAsInteger,
  to: parseAsInteger,
};

const COLUMNS: Column<Line>[] = [
  {
    header: "When",
    width: 132,
    cell: ({ timeMs, tick }) => (
      <span className="flex flex-col">
        <Time timeMs={timeMs} />
        <span className="text-muted text-xs">tick {formatNumber(tick)}</span>
      </span>
    ),
  },
  { header: "What happened", wrap: true, cell: (line) => <HistorySentence line={line} /> },
  {
    header: "Value",
    width: 112,
    align: "right",
    cell: ({ deed, items }) => {
      const { sign } = DEEDS[deed];
      return <span className={sign ? "" : "text-muted"}>{sign + formatNumber(totalValue(items))}</span>;
    },
  },
];

export function ItemHistory({ playerId }: { playerId: string }) {
  const { filters, paging, bind, filtered, clear } = useList(FILTERS);
  const input = { playerId, ...filters, cursor: paging.cursor };
  const query = useQuery(trpc.support.itemHistory.queryOptions(input, LIVE_LIST));
  const { searchedBackToMs = null, prunedBeforeMs = null } = query.data ?? {};

  let empty = filtered ? <NoMatches clear={clear} /> : <Empty title="No item has come or gone yet" />;
  if (searchedBackToMs !== null) empty = <Empty title="Nothing so far" />;
  const notes = [
    searchedBackToMs !== null && `Searched back to ${formatTime(searchedBackToMs)}. Choose Next to look further back.`,
    prunedBeforeMs !== null &&
      `History before ${formatTime(prunedBeforeMs)} has been pruned: only what concerns a death is kept from then.`,
  ].filter(Boolean);

  return (
    <Section title="Item history" flush>
      <div className="border-b px-4 py-2.5">
        <FilterBar>
          <TextFilter label="Item" {...bind("item")} />
          <SelectFilter
            label="Show"
            any="Gains and losses"
            options={[{ value: "losses", label: "Losses only" }]}
            {...bind("only")}
          />
          <div className="flex flex-wrap gap-2">
            <TimeFilter label="From" {...bind("from")} />
            <TimeFilter label="To" {...bind("to")} />
          </div>
        </FilterBar>
      </div>
      <PagedTable
        label="Item history"
        columns={COLUMNS}
        rowKey={(line) => line.entryId}
        {...{ query, paging, empty }}
      />
      {notes.length > 0 && <p className="border-t bg-subtle px-4 py-2 text-muted text-xs">{notes.join(" ")}</p>}
    </Section>
  );
}
