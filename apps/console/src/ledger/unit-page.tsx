"use client";

import { useQuery } from "@tanstack/react-query";
import { LIVE, LIVE_LIST, type Outputs, trpc } from "../ui/api";
import { Badge } from "../ui/badge";
import { formatData } from "../ui/item";
import { hrefOf, IdLink, useIdParam } from "../ui/links";
import { Fact, Facts, Page, Section } from "../ui/page";
import { PagedTable, usePaging } from "../ui/paged-table";
import { Empty } from "../ui/query-view";
import { RecordPage } from "../ui/record-page";
import type { Column } from "../ui/table";
import { TickTime } from "../ui/time";
import { TransactionLink, WHEN } from "./cells";
import { FromTo, PlaceName, WorldLink } from "./places";

type Entry = Outputs["ledger"]["unitLife"]["rows"][number];

const LEDGER = { href: "/ledger", label: "Ledger" };

const columnsFor = (instanceId: string): Column<Entry>[] => [
  { header: "Transaction", width: 112, cell: ({ id, transaction }) => <TransactionLink id={transaction ?? id} /> },
  WHEN,
  {
    header: "What happened",
    wrap: true,
    cell: (entry) => (
      <>
        {entry.copyOf === instanceId && (
          <>
            A copy, <IdLink kind="unit" id={entry.item.instanceId ?? ""} />:{" "}
          </>
        )}
        <FromTo {...entry} />
        <bdi className="block text-muted text-xs">{entry.reason}</bdi>
      </>
    ),
  },
  { header: "Data", wrap: true, cell: ({ item }) => <bdi>{formatData(item.data)}</bdi> },
];

function Life({ instanceId }: { instanceId: string }) {
  const paging = usePaging();
  const query = useQuery(trpc.ledger.unitLife.queryOptions({ instanceId, cursor: paging.cursor }, LIVE_LIST));
  return (
    <Section title="Its life" description="Newest first" flush>
      <PagedTable
        label="Its life"
        columns={columnsFor(instanceId)}
        rowKey={({ id }) => id}
        empty={<Empty title="Nothing is recorded" />}
        {...{ query, paging }}
      />
    </Section>
  );
}

function LastPlace({ instanceId, place }: { instanceId: string; place: Entry["to"] }) {
  const { kind, crossed, crossing } = place;
  return (
    <Fact label={crossed ? "It left by" : kind === "sink" ? "Its end" : "Where it is"}>
      <PlaceName place={place} />
      {crossing && (
        <>
          {" · "}
          <WorldLink world={crossing.worldId} href={hrefOf("unit", instanceId)}>
            Its life goes on in {crossing.worldId}
          </WorldLink>
        </>
      )}
    </Fact>
  );
}

export function UnitPage() {
  const instanceId = useIdParam();
  const query = useQuery(trpc.ledger.unit.queryOptions({ instanceId }, LIVE));
  return (
    <RecordPage query={query} title={instanceId} parent={LEDGER}>
      {({ first, last, copies }) => (
        <Page
          title={last.item.name}
          description={`Unit ${instanceId}`}
          parent={LEDGER}
          badges={
            last.to.crossed ? (
              <Badge tone="accent">Left this world</Badge>
            ) : (
              last.to.kind === "sink" && <Badge tone="bad">Destroyed</Badge>
            )
          }
        >
          <Section title="Details">
            <Facts>
              <LastPlace instanceId={instanceId} place={last.to} />
              <Fact label="Data">
                <bdi>{formatData(last.item.data)}</bdi>
              </Fact>
              <Fact label={first.from.crossed ? "First came by" : "Created"}>
                <PlaceName place={first.from} />, <TickTime {...first} />
              </Fact>
              {first.copyOf !== null && (
                <Fact label="A copy of">
                  <IdLink kind="unit" id={first.copyOf} />
                </Fact>
              )}
              {copies.map(({ id, item, to }) => (
                <Fact key={id} label="Copied as">
                  <IdLink kind="unit" id={item.instanceId ?? ""} />, for <PlaceName place={to} />
                </Fact>
              ))}
            </Facts>
          </Section>
          <Life instanceId={instanceId} />
        </Page>
      )}
    </RecordPage>
  );
}
