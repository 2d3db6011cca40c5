import type { NamedItem } from "@sexton/reader";
import { useQueryStates } from "nuqs";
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
import { InWorld } from "../../ui/worlds";
import { ItemLines, TransactionLink } from "../cells";
import { TRACE_START, traceHref } from "../filters";
import { FromTo, PlaceName, WorldLink } from "../places";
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
const ITEMS: Column<End | Flow> = {
  header: "Items",
  wrap: true,
  cell: (row) => (
    <InWorld id={"place" in row ? row.place.worldId : row.worldId}>
      <ItemLines items={row.items} />
    </InWorld>
  ),
};
const endKey = ({ state, place }: End) => `${state} ${place.key}`;

const STOPS: Partial<Record<End["state"], string>> = {
  limit: "Not followed further",
  pruned: "History pruned",
  between: "No arrival recorded",
  unread: "That world wasn't read",
};

function Reason({ place }: { place: End["place"] }) {
  return place.reason && !place.crossing && <bdi className="text-muted">· {place.reason}</bdi>;
}

function EndPlace({ place, state, gave }: End) {
  return (
    <div>
      <PlaceName place={place} /> <Reason place={place} />
      {STOPS[state] && <Badge tone="warn">{STOPS[state]}</Badge>}
      <InReturn items={gave} lead="Gave" />
    </div>
  );
}

const isHolder = ({ state, place }: End) => state === "held" && place.kind === "player";

/** A request belongs to one world, so holders elsewhere are ticked in the same trace, opened there. */
function TakeBackElsewhere({ origin, worldIds }: { origin: string; worldIds: string[] }) {
  const [start] = useQueryStates(TRACE_START);
  return [...new Set(worldIds)].map((worldId) => (
    <WorldLink key={worldId} world={worldId} href={traceHref({ ...start, origin })}>
      Take back in {worldId}
    </WorldLink>
  ));
}

export function Holders({ trace: { ends, victim, knowsVictim, origin, worldId } }: { trace: Trace }) {
  const [ticked, setTicked] = useState<ReadonlySet<string>>(new Set());
  const holders = ends.filter(isHolder);
  const others = holders.filter(({ place }) => place.id !== victim?.playerId);
  const within = others.filter(({ place }) => place.worldId === worldId);
  const elsewhere = others.map(({ place }) => place.worldId).filter((id) => id !== worldId);
  const takings = within
    .filter(({ place }) => ticked.has(place.id))
    .map(({ place, items }) => ({ playerId: place.id, name: place.name, items }));

  function toggle(playerId: string) {
    const next = new Set(ticked);
    if (!next.delete(playerId)) next.add(playerId);
    setTicked(next);
  }

  const holder = (end: End) => (
    <div className="flex items-start gap-2">
      {within.includes(end) && (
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
  const returnTo = victim && knowsVictim ? victim : undefined;
  return (
    <Section
      title="Who has them now"
      description={within.length > 0 && takings.length === 0 && "Tick those to take them back from."}
      actions={
        <>
          <TakeBackElsewhere origin={origin} worldIds={elsewhere} />
          {takings.length > 0 && <ConfiscateButton takings={takings} victim={returnTo} label="Take back…" />}
        </>
      }
      flush
    >
      {victim && !knowsVictim && within.length > 0 && (
        <p className="bg-warn/10 px-4 py-2 text-warn">
          <bdi>{victim.name}</bdi> has never been in this world, so nothing can be returned to them here. Take the items
          to destroy them, and compensate in {origin}.
        </p>
      )}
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
    cell: ({ timeMs, transactions, worldId }) => (
      <span className="inline-flex flex-col">
        <Time timeMs={timeMs} />
        <InWorld id={worldId}>
          <TransactionLinks ids={transactions} />
        </InWorld>
      </span>
    ),
  },
  {
    header: "From and to",
    wrap: true,
    cell: (flow) => (
      <>
        <FromTo {...flow} /> <Reason place={flow.to} />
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
