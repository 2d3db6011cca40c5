"use client";

import { TICK_MS } from "@sexton/sim";
import { Activity } from "lucide-react";
import type { Outputs } from "../ui/api";
import { formatNumber, plural } from "../ui/format";
import { Section } from "../ui/page";
import { Empty, type Query, QueryView } from "../ui/query-view";
import { Chart } from "./charts/chart";
import { CHARTS, longestIn } from "./charts/specs";
import { formatMs } from "./format";
import { RANGES, type Range } from "./timing";
import type { View } from "./use-view";

export type History = Outputs["ops"]["history"];

export function HistorySection({ query, view }: { query: Query<History>; view: View }) {
  const summary = query.data && summarise(query.data);
  return (
    <Section title="Ticks" description={summary} actions={<RangePicker view={view} />} flush>
      <QueryView query={query}>
        {(history) =>
          summary ? (
            <div className="flex flex-col gap-3 pt-3 pb-2">
              {CHARTS.map((spec) => (
                <Chart
                  key={spec.title}
                  spec={spec}
                  history={history}
                  summary={summary}
                  selection={view.selection}
                  onDrag={view.select}
                  onPick={view.selectWithAftermath}
                />
              ))}
            </div>
          ) : (
            <Empty icon={Activity} title="No ticks in this time">
              The worker wasn't running, or its clock is manual and wasn't asked to tick.
            </Empty>
          )
        }
      </QueryView>
    </Section>
  );
}

/** Undefined if no tick ran. */
function summarise({ buckets }: History): string | undefined {
  const durations = buckets.flatMap((bucket) => longestIn(bucket) ?? []);
  if (durations.length === 0) return undefined;
  const timings = buckets.flatMap(({ timing }) => timing ?? []);
  // A tick that began before the time shown is in no bucket's counts.
  const earlier = buckets[0]?.runningMs ? 1 : 0;
  const ticks = timings.reduce((sum, timing) => sum + timing.ticks, earlier);
  const overruns = timings.reduce((sum, timing) => sum + timing.overruns, earlier);
  const slowest = formatMs(Math.max(...durations));
  const over = overruns === 0 ? "none" : formatNumber(overruns);
  return `${plural(ticks, "tick")}, ${over} over ${TICK_MS} ms, slowest ${slowest}`;
}

const RANGE_LABELS: Record<Range, string> = { "15m": "15 min", "1h": "1 h", "6h": "6 h", "24h": "24 h" };

function RangePicker({ view }: { view: View }) {
  const choices = [
    ...(view.selection ? [{ label: "Selection", chosen: view.liveRange === null, choose: view.zoom }] : []),
    ...RANGES.map((range) => ({
      label: RANGE_LABELS[range],
      chosen: view.liveRange === range,
      choose: () => view.follow(range),
    })),
  ];
  return (
    <fieldset aria-label="Time shown" className="flex rounded-md bg-hover p-0.5">
      {choices.map(({ label, chosen, choose }) => (
        <button
          key={label}
          type="button"
          aria-pressed={chosen}
          onClick={choose}
          className="h-5.5 rounded px-2 font-medium text-muted text-xs hover:text-ink aria-pressed:bg-surface aria-pressed:text-ink aria-pressed:shadow-xs"
        >
          {label}
        </button>
      ))}
    </fieldset>
  );
}
