import { useEffect, useEffectEvent, useRef, useState } from "react";
import uPlot from "uplot";
import { timeLabel } from "../ops/charts/options";
import { formatNumber, formatTime } from "../ui/format";
import { axis, compact, drawPlot } from "../ui/plot";
import { type Figures, KIND_NAMES, KINDS, type Kind } from "./kinds";
import type { Activity } from "./report";

const HEIGHT_PX = 200;
const COLORS: Record<Kind, string> = {
  restore: "#7479e8",
  compensate: "#3aa7bf",
  confiscate: "#dfa23f",
  reclaim: "#d47cc0",
};

/** How far each layer reaches from zero, in drawing order: an outer layer's foot is covered by the next. */
const LAYERS: [Kind, (bar: Figures) => number][] = [
  ["compensate", (bar) => bar.restore.value + bar.compensate.value],
  ["restore", (bar) => bar.restore.value],
  ["reclaim", (bar) => -bar.confiscate.value - bar.reclaim.value],
  ["confiscate", (bar) => -bar.confiscate.value],
];

function toOptions({ fromMs, barMs, bars }: Activity): Omit<uPlot.Options, "width"> {
  const paths = uPlot.paths.bars?.({ size: [0.8], align: 1 });
  return {
    height: HEIGHT_PX,
    ms: 1,
    legend: { show: false },
    cursor: {
      y: false,
      points: { show: false },
      drag: { x: false, y: false },
    },
    scales: { x: { range: [fromMs, fromMs + bars.length * barMs] } },
    series: [{}, ...LAYERS.map(([kind]) => ({ paths, width: 0, fill: COLORS[kind], points: { show: false } }))],
    axes: [
      axis({ size: 28, space: 72, values: (_, at, _axis, _space, stepMs) => at.map((ms) => timeLabel(ms, stepMs)) }),
      axis({ size: 56, values: (_, at) => at.map((value) => compact.format(Math.abs(value))) }),
    ],
  };
}

interface ValueChartProps {
  activity: Activity;
  onPick: (period: { from: number; to: number }) => void;
}

/** The value given, above the line, and taken, below it. The key shows the figures of the bar under the pointer. */
export function ValueChart({ activity, onPick }: ValueChartProps) {
  const ref = useRef<HTMLDivElement>(null);
  const [hovered, setHovered] = useState(-1);
  const pick = useEffectEvent(onPick);

  useEffect(() => {
    const element = ref.current;
    if (!element) return;
    const { fromMs, toMs, barMs, bars } = activity;
    const timesMs = bars.map((_, index) => fromMs + index * barMs);
    const data: uPlot.AlignedData = [timesMs, ...LAYERS.map(([, reach]) => bars.map((bar) => reach(bar) || null))];
    const barAt = (drawn: uPlot, leftPx = -1) => Math.floor((drawn.posToVal(leftPx, "x") - fromMs) / barMs);
    const hooks = { setCursor: [(drawn: uPlot) => setHovered(barAt(drawn, drawn.cursor.left))] };
    return drawPlot(element, { ...toOptions(activity), hooks }, data, (chart, leftPx) => {
      const from = timesMs[barAt(chart, leftPx)];
      if (from !== undefined) pick({ from, to: Math.min(toMs, from + barMs - 1) });
    });
  }, [activity]);

  const bar = activity.bars[hovered];
  return (
    <figure>
      <div
        ref={ref}
        role="img"
        aria-label="Value given and taken over time. The tables below have the figures."
        style={{ height: HEIGHT_PX }}
        className="relative [&_.u-cursor-x]:border-muted! [&_.u-over]:cursor-pointer [&_.uplot]:absolute"
      />
      <figcaption className="mt-1 flex flex-wrap gap-x-4 text-muted text-xs tabular-nums">
        {KINDS.map((kind) => (
          <span key={kind} className="inline-flex items-center gap-1.5">
            <span className="size-2 rounded-xs" style={{ background: COLORS[kind] }} />
            {KIND_NAMES[kind]} {bar && <span className="text-ink">{formatNumber(bar[kind].value)}</span>}
          </span>
        ))}
        <span className="ml-auto">
          {bar ? `From ${formatTime(activity.fromMs + hovered * activity.barMs)}` : "Click a bar to narrow the period"}
        </span>
      </figcaption>
    </figure>
  );
}
