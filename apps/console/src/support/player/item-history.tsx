import { totalValue } from "@sexton/sim";
import { useQuery } from "@tanstack/react-query";
import { parseAsInteger, parseAsString, parseAsStringLiteral } from "nuqs";
import { traceHref } from "../../ledger/filters";
import { LIVE_LIST, trpc } from "../../ui/api";
import { buttonClass } from "../../ui/button";
import { FilterBar, NoMatches, SelectFilter, TextFilter, TimeFilter } from "../../ui/filters";
import { formatNumber, formatTime } from "../../ui/format";
import { IdLink, Link } from "../../ui/links";
import { Section } from "../../ui/page";
import { PagedTable } from "../../ui/paged-table";
import { Empty } from "../../ui/query-view";
import type { Column } from "../../ui/table";
import { Time } from "../../ui/time";
import { useList } from "../../ui/use-list";
import { ACTIVITIES, HistorySentence, type Line } from "./history-sentence";

const FILTERS = {
  item: parseAsString,
  only: parseAsStringLiteral(["losses"]),
  from: parseAsInteger,
  to: parseAsInteger,
};

const COLUMNS: Column<Line>[] = [
  {
    header: "When",
    width: 124,
    cell: ({ timeMs, tick, entryId }) => (
      <span className="flex flex-col">
        <IdLink kind="transaction" id={String(entryId)}>
          <Time timeMs={timeMs} />
        </IdLink>
        <span className="text-muted text-xs">tick {formatNumber(tick)}</span>
      </span>
    ),
  },
  { header: "What happened", wrap: true, cell: (line) => <HistorySentence line={line} /> },
  {
    header: "Value",
    width: 148,
    align: "right",
    cell: ({ activity, items }) => {
      if (activity === "updated") return null;
      const { sign } = ACTIVITIES[activity];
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

  const trace = (
    <Link
      href={traceHref({ player: playerId, from: filters.from, to: filters.to })}
      className={buttonClass({ size: "small" })}
    >
      Trace losses
    </Link>
  );

  return (
    <Section title="Item history" actions={trace} flush>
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
