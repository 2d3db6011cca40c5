"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { BookOpen, Download, RefreshCw } from "lucide-react";
import { DraftInput } from "../lab/draft-input";
import { type Outputs, trpc } from "../ui/api";
import { Button, buttonClass } from "../ui/button";
import { FilterBar, NoMatches, SelectFilter, TextFilter, TimeFilter } from "../ui/filters";
import { formatNumber, formatTime, plural } from "../ui/format";
import { ItemSummary } from "../ui/item";
import { IdLink, useWorldHref } from "../ui/links";
import { Page } from "../ui/page";
import { PagedTable } from "../ui/paged-table";
import { Empty } from "../ui/query-view";
import { wholeNumber } from "../ui/read-number";
import type { Column } from "../ui/table";
import { useList } from "../ui/use-list";
import { NO_TRANSACTION, TransactionLink, WHEN } from "./cells";
import { exportHref, LEDGER_FILTERS } from "./filters";
import { FromTo, SINKS, SOURCES } from "./places";

type Row = Outputs["ledger"]["transactions"]["rows"][number];

const MOST_VALUE = 1e15;

function Moves({ id, moves, moveCount }: Row) {
  return (
    <ul>
      {moves.map((move) => (
        <li key={move.id}>
          <FromTo {...move} />:{" "}
          <span className="font-medium">
            <ItemSummary items={move.items} most={3} />
          </span>
        </li>
      ))}
      {moveCount > moves.length && (
        <li>
          <IdLink kind="transaction" id={String(id)}>
            and {plural(moveCount - moves.length, "more move")}
          </IdLink>
        </li>
      )}
    </ul>
  );
}

const COLUMNS: Column<Row>[] = [
  {
    header: "Transaction",
    width: 112,
    wrap: true,
    cell: ({ id, alone }) => (
      <>
        <TransactionLink id={id} />
        {alone && (
          <span title={NO_TRANSACTION} className="block text-muted text-xs">
            Lone entry, from format 1
          </span>
        )}
      </>
    ),
  },
  WHEN,
  {
    header: "What moved",
    wrap: true,
    cell: (row) => (
      <>
        <Moves {...row} />
        <bdi className="text-muted text-xs">{row.reasons.join(", ")}</bdi>
      </>
    ),
  },
  { header: "Value", width: 120, align: "right", cell: ({ value }) => formatNumber(value) },
];

const optionsOf = (names: Record<string, string>) => Object.entries(names).map(([value, label]) => ({ value, label }));

/** The rows stand still until they are refreshed, so that an export has what is shown. */
const STILL = { placeholderData: keepPreviousData, refetchOnWindowFocus: false } as const;

export function LedgerPage() {
  const { filters, paging, bind, filtered, clear } = useList(LEDGER_FILTERS);
  const firstPage = useQuery(trpc.ledger.transactions.queryOptions(filters, STILL));
  const query = useQuery(trpc.ledger.transactions.queryOptions({ ...filters, cursor: paging.cursor }, STILL));
  const { searchedBackToMs = null, prunedBeforeMs = null } = query.data ?? {};
  const hrefIn = useWorldHref();
  const minValue = bind("minValue");

  function refresh() {
    paging.reset();
    void firstPage.refetch();
  }

  const buttons = (
    <>
      <Button onClick={refresh}>
        <RefreshCw />
        Refresh
      </Button>
      {firstPage.data && (
        <a href={hrefIn(exportHref({ ...filters, cursor: firstPage.data.cursor }))} download className={buttonClass()}>
          <Download />
          Export CSV
        </a>
      )}
    </>
  );
  let empty = filtered ? <NoMatches clear={clear} /> : <Empty icon={BookOpen} title="No item has moved yet" />;
  if (searchedBackToMs !== null) empty = <Empty title="Nothing so far" />;
  const notes = [
    searchedBackToMs !== null && `Searched back to ${formatTime(searchedBackToMs)}. Choose Next to look further back.`,
    prunedBeforeMs !== null &&
      `History before ${formatTime(prunedBeforeMs)} has been pruned, but for deaths and units with their own data.`,
  ].filter(Boolean);

  return (
    <Page title="Ledger" description="All that each command or timer moved, newest first." actions={buttons}>
      <FilterBar>
        <TextFilter label="Item" {...bind("item")} />
        <TextFilter label="Player name or id" {...bind("player")} />
        <TextFilter label="Exact reason" {...bind("reason")} />
        <SelectFilter label="Source" any="Any source" options={optionsOf(SOURCES)} {...bind("source")} />
        <SelectFilter label="Sink" any="Any sink" options={optionsOf(SINKS)} {...bind("sink")} />
        <div>
          <DraftInput
            aria-label="Least value"
            placeholder="Least value"
            className="w-36"
            rule={wholeNumber(0, MOST_VALUE)}
            value={minValue.value ?? undefined}
            onChange={minValue.onChange}
            onEmpty={() => minValue.onChange(null)}
          />
        </div>
        <TimeFilter label="From" {...bind("from")} />
        <TimeFilter label="To" {...bind("to")} />
      </FilterBar>
      <div className="card overflow-hidden">
        <PagedTable label="Transactions" columns={COLUMNS} rowKey={({ id }) => id} {...{ query, paging, empty }} />
        {notes.length > 0 && <p className="border-t bg-subtle px-4 py-2 text-muted text-xs">{notes.join(" ")}</p>}
      </div>
    </Page>
  );
}
