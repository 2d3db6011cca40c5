"use client";

import type { Interruption, PhaseTimes, SlowTick, Stretch } from "@sexton/reader";
import { TICK_MS } from "@sexton/sim";
import { Button } from "../ui/button";
import { formatNumber, formatTime } from "../ui/format";
import { Section } from "../ui/page";
import { Empty, type Query, QueryView } from "../ui/query-view";
import { type Column, Table } from "../ui/table";
import { TickTime, Time } from "../ui/time";
import { formatMs, formatSpan } from "./format";
import type { History } from "./history-section";
import { PHASES } from "./phases";

interface Props {
  query: Query<History>;
  onSelect: (stretch: Stretch) => void;
}

function selectColumn<Row>(onSelect: (row: Row) => void, nameOf: (row: Row) => string): Column<Row> {
  return {
    header: "Select",
    hideHeader: true,
    width: 84,
    align: "right",
    cell: (row) => (
      <Button size="small" aria-label={`Select ${nameOf(row)}`} onClick={() => onSelect(row)}>
        Select
      </Button>
    ),
  };
}

const NOT_KEPT = <span className="text-muted">–</span>;
const countOf = (count: number | undefined) => (count === undefined ? NOT_KEPT : formatNumber(count));

const TICK_COLUMNS: Column<SlowTick>[] = [
  { header: "Began", width: 232, cell: (row) => <TickTime {...row} /> },
  {
    header: "Took",
    width: 76,
    align: "right",
    cell: ({ durationMs }) => (
      <span className={durationMs > TICK_MS ? "font-semibold text-bad" : ""}>{formatMs(durationMs)}</span>
    ),
  },
  {
    header: "Phases",
    cell: ({ phasesMs }) =>
      phasesMs ? <Phases times={phasesMs} /> : <span className="text-muted">No longer kept</span>,
  },
  { header: "Commands", width: 92, align: "right", cell: ({ commands }) => countOf(commands) },
  {
    header: "Players",
    width: 76,
    align: "right",
    secondary: true,
    cell: ({ playersOnline }) => countOf(playersOnline),
  },
];

/** Each phase's share as a bar, and the longest two in words. */
function Phases({ times }: { times: PhaseTimes }) {
  const phases = PHASES.map((phase) => ({ ...phase, durationMs: times[phase.phase] }));
  const [longest, next] = phases.toSorted((a, b) => b.durationMs - a.durationMs);
  const everyPhase = phases.map(({ label, durationMs }) => `${label} ${formatMs(durationMs)}`);
  return (
    <div title={everyPhase.join("\n")} className="flex @4xl:flex-row flex-col @4xl:items-center gap-x-3 gap-y-1">
      <span
        role="img"
        aria-label={everyPhase.join(", ")}
        className="flex h-1.5 w-32 max-w-full shrink-0 overflow-hidden rounded-full"
      >
        {phases.map(({ phase, color, durationMs }) => (
          <span key={phase} style={{ background: color, flexGrow: durationMs * 1000 }} />
        ))}
      </span>
      {longest && next && (
        <span className="wrap-anywhere">
          {longest.label} {formatMs(longest.durationMs)}
          <span className="@max-4xl:hidden text-muted">
            {" "}
            · {next.label} {formatMs(next.durationMs)}
          </span>
        </span>
      )}
    </div>
  );
}

export function SlowestSection({ query, onSelect }: Props) {
  const select = selectColumn<SlowTick>(
    ({ timeMs, durationMs }) => onSelect({ fromMs: timeMs, toMs: timeMs + durationMs }),
    ({ tick }) => `tick ${formatNumber(tick)}`,
  );
  return (
    <Section title="Slowest ticks" description="in the time shown" flush>
      <QueryView query={query}>
        {({ slowest }) => (
          <Table
            label="Slowest ticks"
            columns={[...TICK_COLUMNS, select]}
            rows={slowest}
            rowKey={({ tick }) => tick}
            empty={<Empty title="No ticks to rank" />}
          />
        )}
      </QueryView>
    </Section>
  );
}

const CAUSES: Record<Interruption["kind"], string> = {
  restart: "The worker restarted",
  pause: "The worker was paused or starved of CPU",
  commit: "Commits were failing or stuck",
  stall: "One tick held the world up",
  clock: "The clock was set forward, or the machine slept",
};

const INTERRUPTION_COLUMNS: Column<Interruption>[] = [
  { header: "Began", width: 160, cell: ({ fromMs }) => <Time timeMs={fromMs} /> },
  { header: "Lasted", width: 112, cell: ({ fromMs, toMs }) => formatSpan(toMs - fromMs) },
  { header: "Cause", wrap: true, cell: ({ kind }) => CAUSES[kind] },
];

/** Left out while there are none. */
export function InterruptionsSection({ query, onSelect }: Props) {
  if (!query.data?.interruptions.length) return null;
  const select = selectColumn<Interruption>(onSelect, ({ fromMs }) => `the interruption at ${formatTime(fromMs)}`);
  return (
    <Section title="Interruptions" description="when the world stood still" flush>
      <div className="max-h-72 overflow-y-auto">
        <Table
          label="Interruptions"
          columns={[...INTERRUPTION_COLUMNS, select]}
          rows={query.data.interruptions}
          rowKey={({ kind, toMs }) => `${kind}${toMs}`}
        />
      </div>
    </Section>
  );
}
