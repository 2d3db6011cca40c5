"use client";

import { totalValue } from "@sexton/sim";
import { useQuery } from "@tanstack/react-query";
import { Waypoints } from "lucide-react";
import { type Outputs, trpc } from "../ui/api";
import { buttonClass } from "../ui/button";
import { formatNumber } from "../ui/format";
import { IdLink, Link, useIdParam } from "../ui/links";
import { Notice } from "../ui/notice";
import { Fact, Facts, Page, Section } from "../ui/page";
import { RecordPage } from "../ui/record-page";
import { type Column, Table } from "../ui/table";
import { TickTime } from "../ui/time";
import { ItemLines, NO_TRANSACTION } from "./cells";
import { traceHref } from "./filters";
import { FromTo } from "./places";

type Transaction = Outputs["ledger"]["transaction"];

export const LEDGER = { href: "/ledger", label: "Ledger" };

const COLUMNS: Column<Transaction["moves"][number]>[] = [
  { header: "From and to", wrap: true, cell: (move) => <FromTo {...move} /> },
  { header: "Items", wrap: true, cell: ({ items }) => <ItemLines items={items} /> },
  { header: "Value", width: 132, align: "right", cell: ({ items }) => formatNumber(totalValue(items)) },
];

/** Each side of a trade is traced apart, since only one of them is the victim. */
function TraceLinks({ id, moves }: Transaction) {
  const between = moves.filter(({ from, to }) => from.key !== to.key);
  const givers = new Map(between.filter(({ from }) => from.kind === "player").map(({ from }) => [from.id, from.name]));
  const links: { player?: string; label: string }[] = [...givers].map(([player, name]) => ({
    player,
    label: `Trace what left ${name}`,
  }));
  if (between.some(({ from }) => from.kind !== "player")) links.push({ label: "Trace all of it" });
  return links.map(({ player, label }) => (
    <Link key={player ?? ""} href={traceHref({ transaction: id, player })} className={buttonClass()}>
      <Waypoints />
      {label}
    </Link>
  ));
}

export function TransactionPage() {
  return <TransactionView id={useIdParam()} />;
}

export function TransactionView({ id }: { id: string }) {
  const query = useQuery(trpc.ledger.transaction.queryOptions({ id }));
  return (
    <RecordPage query={query} title={`Transaction ${id}`} parent={LEDGER}>
      {(transaction) => (
        <Page
          title={`${transaction.alone ? "Entry" : "Transaction"} ${transaction.id}`}
          parent={LEDGER}
          actions={<TraceLinks {...transaction} />}
        >
          {transaction.alone && <Notice>{NO_TRANSACTION}</Notice>}
          {transaction.mayBePruned && (
            <Notice tone="warn">
              This is from pruned history. Only its entries of deaths and of units with their own data are kept.
            </Notice>
          )}
          <Section title="Details">
            <Facts>
              <Fact label="When">
                <TickTime {...transaction} />
              </Fact>
              <Fact label="Reason">
                <bdi>{transaction.reasons.join(", ")}</bdi>
              </Fact>
              <Fact label="Value moved">{formatNumber(transaction.value)}</Fact>
              {transaction.deathIds.map((deathId) => (
                <Fact key={deathId} label="Death">
                  <IdLink kind="death" id={deathId} />
                </Fact>
              ))}
            </Facts>
          </Section>
          <Section title="What moved" flush>
            <Table label="Moves" columns={COLUMNS} rows={transaction.moves} rowKey={(move) => move.id} />
          </Section>
        </Page>
      )}
    </RecordPage>
  );
}
