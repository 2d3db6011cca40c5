import type { NamedItem } from "@sexton/reader";
import { useState } from "react";
import { ConfiscateButton } from "../../approvals/confiscate-dialog";
import { Badge } from "../../ui/badge";
import { Button } from "../../ui/button";
import { formatNumber } from "../../ui/format";
import { ItemSummary } from "../../ui/item";
import { Section } from "../../ui/page";
import { Empty } from "../../ui/query-view";
import { type Column, Table, type TableProps } from "../../ui/table";
import { Time } from "../../ui/time";
import { ItemLines, TransactionLink } from "../cells";
import { FromTo, PlaceName } from "../places";
import type { Trace } from "./layout";

type End = Trace["ends"][number];
type Flow = Trace["flows"][number];

const ROWS_AT_A_TIME = 25;
const TRANSACTIONS_IN_A_ROW = 3;

function GrowingTable<Row>({ rows, ...table }: TableProps<Row>) {
  const [shown, setShown] = useState(ROWS_AT_A_TIME);
  return (
    <>
      <Table {...table} rows={rows.slice(0, shown)} />
      {rows.length > shown && (
        <div className="flex items-center justify-between border-t px-4 py-2 text-muted text-xs">
          {formatNumber(shown)} of {formatNumber(rows.length)}
          <Button size="small" className="text-ink" onClick={() => setShown(shown * 4)}>
            Show more
          </Button>
        </div>
      )}
    </>
  );
}

function InReturn({ items, lead }: { items: NamedItem[] | null; lead: string }) {
  if (items === null) return null;
  if (items.length === 0) return <span className="block text-warn text-xs">{lead} nothing</span>;
  return (
    <span className="block text-xs">
      <span className="text-muted">{lead}</span> <ItemSummary items={items} most={items.length} />
    </span>
  );
}

const VALUE: Column<{ value: number }> = {
  header: "Value",
  width: 112,
  align: "right",
  cell: ({ value }) => formatNumber(value),
};
const ITEMS: Column<{ items: NamedItem[] }> = {
  header: "Items",
  wrap: true,
  cell: ({ items }) => <ItemLines items={items} />,
};
const endKey = ({ state, place }: End) => `${state} ${place.key}`;

function EndPlace({ place, state, gave }: End) {
  return (
    <div>
      <PlaceName place={place} /> {place.reason && <bdi className="text-muted">· {place.reason}</bdi>}
      {state === "limit" && <Badge tone="warn">Not followed further</Badge>}
      {state === "pruned" && <Badge tone="warn">History pruned</Badge>}
      <InReturn items={gave} lead="Gave" />
    </div>
  );
}

const isHolder = ({ state, place }: End) => state === "held" && place.kind === "player";

export function Holders({ trace: { ends, victim } }: { trace: Trace }) {
  const [ticked, setTicked] = useState<ReadonlySet<string>>(new Set());
  const holders = ends.filter(isHolder);
  const takings = holders
    .filter(({ place }) => ticked.has(place.id))
    .map(({ place, items }) => ({ playerId: place.id, name: place.name, items }));

  function toggle(playerId: string) {
    const next = new Set(ticked);
    if (!next.delete(playerId)) next.add(playerId);
    setTicked(next);
  }

  const holder = (end: End) => (
    <div className="flex items-start gap-2">
      {end.place.id !== victim?.playerId && (
        <input
          type="checkbox"
          aria-label={`Take back from ${end.place.name}`}
          className="mt-0.5 size-4 shrink-0 accent-accent-solid"
          checked={ticked.has(end.place.id)}
          onChange={() => toggle(end.place.id)}
        />
      )}
      <EndPlace {...end} />
      {end.place.id === victim?.playerId && <Badge tone="good">Has them back</Badge>}
    </div>
  );
  const canTake = holders.some(({ place }) => place.id !== victim?.playerId);
  return (
    <Section
      title="Who has them now"
      description={canTake && takings.length === 0 && "Tick those to take them back from."}
      actions={
        takings.length > 0 && <ConfiscateButton takings={takings} victim={victim ?? undefined} label="Take back…" />
      }
      flush
    >
      <GrowingTable
        label="Present holders"
        columns={[{ header: "Player", wrap: true, cell: holder }, ITEMS, VALUE]}
        rows={holders}
        rowKey={endKey}
        empty={<Empty title="No player is known to hold any" />}
      />
    </Section>
  );
}

export function OtherEnds({ trace }: { trace: Trace }) {
  const rows = trace.ends.filter((end) => !isHolder(end));
  if (rows.length === 0) return null;
  const where: Column<End> = { header: "Where", wrap: true, cell: (end) => <EndPlace {...end} /> };
  return (
    <Section title="Where the rest ended" flush>
      <GrowingTable label="Other ends" columns={[where, ITEMS, VALUE]} rows={rows} rowKey={endKey} />
    </Section>
  );
}

function TransactionLinks({ ids }: { ids: number[] }) {
  const [all, setAll] = useState(false);
  const shown = all ? ids : ids.slice(0, TRANSACTIONS_IN_A_ROW);
  return (
    <span className="inline-flex flex-wrap gap-x-2">
      {shown.map((id) => (
        <TransactionLink key={id} id={id} />
      ))}
      {shown.length < ids.length && (
        <button type="button" className="link" onClick={() => setAll(true)}>
          +{formatNumber(ids.length - shown.length)} more
        </button>
      )}
    </span>
  );
}

const STEP_COLUMNS: Column<Flow>[] = [
  {
    header: "First",
    width: 148,
    wrap: true,
    cell: ({ timeMs, transactions }) => (
      <span className="inline-flex flex-col">
        <Time timeMs={timeMs} />
        <TransactionLinks ids={transactions} />
      </span>
    ),
  },
  {
    header: "From and to",
    wrap: true,
    cell: (flow) => (
      <>
        <FromTo {...flow} /> {flow.to.reason && <bdi className="text-muted">· {flow.to.reason}</bdi>}
        <InReturn items={flow.inReturn} lead="In return for" />
      </>
    ),
  },
  ITEMS,
  VALUE,
];

export function Steps({ trace }: { trace: Trace }) {
  return (
    <Section title="Steps" description="What came back was for all in those transactions, traced or not." flush>
      <GrowingTable
        label="Steps"
        columns={STEP_COLUMNS}
        rows={trace.flows}
        rowKey={({ from, to }) => JSON.stringify([from.key, to.key])}
      />
    </Section>
  );
}
