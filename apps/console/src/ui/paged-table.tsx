"use client";

import { ChevronLeft, ChevronRight } from "lucide-react";
import { parseAsString, useQueryState } from "nuqs";
import { type ReactNode, useState } from "react";
import { Button } from "./button";
import { formatNumber, plural } from "./format";
import { Empty, type Query, QueryView } from "./query-view";
import { Table, type TableProps } from "./table";

export interface Paging {
  /** Undefined on the first page. */
  cursor: string | undefined;
  next(cursor: string): void;
  previous(): void;
  /** Goes to the first page. Call it whenever a filter changes. */
  reset(): void;
}

/** Keeps a list's place in the URL under `key`. Two lists on one page need a key each. */
export function usePaging(key = "after"): Paging {
  const [cursor, setCursor] = useQueryState(key, parseAsString);
  // By cursor, so that it stays true when the browser's Back turns the page.
  const [pageBefore] = useState(() => new Map<string | null, string | null>());
  const turnTo = (to: string | null) => void setCursor(to, { history: "push" });
  return {
    cursor: cursor ?? undefined,
    next(to) {
      pageBefore.set(to, cursor);
      turnTo(to);
    },
    previous: () => turnTo(pageBefore.get(cursor) ?? null),
    reset: () => void setCursor(null),
  };
}

interface Paged<Row> {
  rows: Row[];
  nextCursor: string | null;
  total?: number;
}

interface PagedTableProps<Row> extends Omit<TableProps<Row>, "rows"> {
  query: Query<Paged<Row>> & { isPlaceholderData?: boolean };
  paging: Paging;
  empty: ReactNode;
}

/** A table that the server pages, with its loading, empty and error states. */
export function PagedTable<Row>({ query, paging, empty, ...table }: PagedTableProps<Row>) {
  const onFirstPage = paging.cursor === undefined;
  return (
    <QueryView query={query}>
      {({ rows, nextCursor, total }) => (
        <>
          <Table {...table} rows={rows} empty={onFirstPage ? empty : <Empty title="Nothing more on this page" />} />
          {(nextCursor !== null || !onFirstPage) && (
            <nav aria-label={`Pages of ${table.label}`} className="flex items-center gap-2 border-t px-4 py-2">
              <span className="mr-auto text-muted text-xs tabular-nums">
                {total === undefined ? plural(rows.length, "row") : `${rows.length} of ${formatNumber(total)}`}
              </span>
              <Button size="small" disabled={onFirstPage} onClick={paging.previous}>
                <ChevronLeft />
                Previous
              </Button>
              <Button
                size="small"
                disabled={nextCursor === null}
                onClick={() => nextCursor !== null && !query.isPlaceholderData && paging.next(nextCursor)}
              >
                Next
                <ChevronRight />
              </Button>
            </nav>
          )}
        </>
      )}
    </QueryView>
  );
}
