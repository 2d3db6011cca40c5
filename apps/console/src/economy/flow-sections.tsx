"use client";

import type { ReactNode } from "react";
import { ledgerHref } from "../ledger/filters";
import { Badge } from "../ui/badge";
import { formatNumber } from "../ui/format";
import { IdLink, Link } from "../ui/links";
import { Section } from "../ui/page";
import { Empty } from "../ui/query-view";
import { type Column, Table } from "../ui/table";
import { FlowChart } from "./flow-chart";
import { usePeriod } from "./period";
import { duringHour, type Economy, type Flows, filterOf, formatHours, HOUR_MS, labelOf } from "./wording";

type Mark = Economy["marks"][number];

export function LedgerLink({ filters, children }: { filters: Parameters<typeof ledgerHref>[0]; children: ReactNode }) {
  return (
    <Link href={ledgerHref(filters)} className="link">
      {children}
    </Link>
  );
}

export const PLAYER_COLUMN: Column<{ playerId: string; name: string }> = {
  header: "Player",
  wrap: true,
  cell: ({ playerId, name }) => (
    <IdLink kind="player" id={playerId}>
      {name}
    </IdLink>
  ),
};

export function amountColumn<Row>(header: string, amount: (row: Row) => number): Column<Row> {
  return {
    header,
    width: 132,
    align: "right",
    cell: (row) => <span className="tabular-nums">{formatNumber(amount(row))}</span>,
  };
}

export function ChartSection(props: { measure: string; flows: Flows; markedHoursMs: readonly number[] }) {
  const { fromMs, toMs, series } = props.flows;
  const { showHour } = usePeriod();
  return (
    <Section title={`${props.measure} by hour`} description={formatHours(fromMs, (toMs + 1 - fromMs) / HOUR_MS)}>
      {series.length === 0 ? (
        <Empty title="Nothing was created or destroyed in this period" />
      ) : (
        <FlowChart {...props} onPick={showHour} />
      )}
    </Section>
  );
}

export function ReasonsSection({ measure, flows, item }: { measure: string; flows: Flows; item?: string }) {
  const { reasons, reasonCount, fromMs: from, toMs: to } = flows;
  if (reasons.length === 0) return null;
  const columns: Column<Flows["reasons"][number]>[] = [
    {
      header: "Reason",
      wrap: true,
      cell: (row) => (
        <LedgerLink filters={{ ...filterOf(row), reason: row.reason, item, from, to }}>
          {row.reason === null ? <i>Rarer reasons</i> : <bdi>{row.reason}</bdi>}
        </LedgerLink>
      ),
    },
    {
      header: "Source or sink",
      wrap: true,
      cell: ({ direction, account }) => (
        <>
          <Badge tone={direction === "created" ? "accent" : "neutral"}>{direction}</Badge> {labelOf(account)}
        </>
      ),
    },
    amountColumn(measure, ({ total }) => total),
  ];
  const partial = reasonCount > reasons.length && `The largest ${reasons.length} of ${formatNumber(reasonCount)}`;
  return (
    <Section title="By reason" description={partial} flush>
      <Table
        label="By reason"
        columns={columns}
        rows={reasons}
        rowKey={(row) => JSON.stringify([row.direction, row.account, row.reason])}
      />
    </Section>
  );
}

function Finding({ kind, subject, itemId = subject, itemName, playerId = "", playerName }: Mark) {
  const item = (
    <IdLink kind="item" id={itemId}>
      {itemName}
    </IdLink>
  );
  switch (kind) {
    case "source":
      return <>Far more than usual from the source {labelOf(subject)}</>;
    case "reason":
      return (
        <>
          Far more than usual for “<bdi>{subject}</bdi>”
        </>
      );
    case "item":
      return <>Far more {item} than usual</>;
    case "twice":
      return (
        <>
          “<bdi>{subject}</bdi>” paid {item} twice, first to{" "}
          <IdLink kind="player" id={playerId}>
            {playerName}
          </IdLink>
        </>
      );
  }
}

function filtersBehind({ kind, subject, itemId, hourMs }: Mark) {
  const filter = kind === "twice" ? { source: "grant", reason: subject, item: itemId } : { [kind]: subject };
  return { ...filter, ...duringHour(hourMs) };
}

const MARK_COLUMNS: Column<Mark>[] = [
  { header: "Hour", width: 170, wrap: true, cell: ({ hourMs }) => formatHours(hourMs) },
  { header: "What stands out", wrap: true, cell: (mark) => <Finding {...mark} /> },
  amountColumn("Value created", ({ value }) => value),
  { ...amountColumn<Mark>("Expected", ({ usual }) => usual), secondary: true },
  {
    header: "Ledger",
    hideHeader: true,
    width: 116,
    cell: (mark) => <LedgerLink filters={filtersBehind(mark)}>Transactions</LedgerLink>,
  },
];

export function MarksSection({ marks, description }: { marks: Mark[]; description?: ReactNode }) {
  return (
    <Section title="Marked hours" description={description} flush>
      <Table
        label="Marked hours"
        columns={MARK_COLUMNS}
        rows={marks}
        rowKey={(mark) => JSON.stringify(mark)}
        empty={<p className="px-4 py-3 text-muted">Nothing stands out in this period.</p>}
      />
    </Section>
  );
}
