"use client";

import { useEffect, useEffectEvent, useRef, useState } from "react";
import uPlot from "uplot";
import { formatNumber } from "../ui/format";
import { axis, canvasColor, compact, drawPlot } from "../ui/plot";
import { CLOCK, colorOf, DAY, type Flows, formatHours, HOUR_MS, labelOf, totalOf } from "./wording";

const HEIGHT_PX = 260;

/** Created stacks up from zero, and destroyed down. Each bar reaches zero, so the outermost is drawn first. */
function stack({ series }: Flows, hours: number) {
  const reached = { created: new Array<number>(hours).fill(0), destroyed: new Array<number>(hours).fill(0) };
  const layers = series.map(({ direction, account, byHour }) => {
    const sign = direction === "created" ? 1 : -1;
    reached[direction] = reached[direction].map((sum, at) => sum + sign * (byHour[at] ?? 0));
    return { account, values: reached[direction] };
  });
  return layers.reverse();
}

function shadeHours({ ctx, bbox, valToPos }: uPlot, hoursMs: readonly number[]): void {
  ctx.save();
  for (const hourMs of hoursMs) {
    const left = valToPos(hourMs, "x", true);
    const width = valToPos(hourMs + HOUR_MS, "x", true) - left;
    ctx.fillStyle = canvasColor("--color-bad", 0.12);
    ctx.fillRect(left, bbox.top, width, bbox.height);
    ctx.fillStyle = canvasColor("--color-bad");
    ctx.fillRect(left, bbox.top, width, 3 * uPlot.pxRatio);
  }
  ctx.restore();
}

const timeLabel = (timeMs: number) => (CLOCK.format(timeMs) === "00:00" ? DAY : CLOCK).format(timeMs);

function optionsOf(flows: Flows, accounts: string[]): Omit<uPlot.Options, "width"> {
  const paths = uPlot.paths.bars?.({ size: [0.8] });
  return {
    height: HEIGHT_PX,
    ms: 1,
    legend: { show: false },
    cursor: { y: false, points: { show: false }, drag: { x: false, y: false } },
    scales: {
      x: { range: () => [flows.fromMs, flows.toMs + 1] },
      y: { range: (_, min, max) => [Math.min(0, min * 1.1), Math.max(1, max * 1.1)] },
    },
    series: [{}, ...accounts.map((account) => ({ width: 0, fill: colorOf(account), paths, points: { show: false } }))],
    axes: [
      axis({ size: 28, space: 64, values: (_, at) => at.map(timeLabel) }),
      axis({ size: 52, values: (_, at) => at.map((value) => (Number.isInteger(value) ? compact.format(value) : "")) }),
    ],
  };
}

interface FlowChartProps {
  /** "Value" or "Units". */
  measure: string;
  flows: Flows;
  markedHoursMs: readonly number[];
  onPick: (hourMs: number) => void;
}

export function FlowChart({ measure, flows, markedHoursMs, onPick }: FlowChartProps) {
  const ref = useRef<HTMLDivElement>(null);
  const [hovered, setHovered] = useState<number>();
  const picked = useEffectEvent(onPick);

  useEffect(() => {
    const element = ref.current;
    if (!element) return;
    const hours = (flows.toMs + 1 - flows.fromMs) / HOUR_MS;
    const layers = stack(flows, hours);
    const middles = Array.from({ length: hours }, (_, at) => flows.fromMs + (at + 0.5) * HOUR_MS);
    const hooks = {
      drawAxes: [(drawn: uPlot) => shadeHours(drawn, markedHoursMs)],
      setCursor: [({ cursor }: uPlot) => setHovered(cursor.idx ?? undefined)],
    };
    const accounts = layers.map(({ account }) => account);
    const data: uPlot.AlignedData = [middles, ...layers.map(({ values }) => values)];
    const remove = drawPlot(element, { ...optionsOf(flows, accounts), hooks }, data, (chart, leftPx) =>
      picked(flows.fromMs + chart.posToIdx(leftPx) * HOUR_MS),
    );
    return () => {
      remove();
      setHovered(undefined);
    };
  }, [flows, markedHoursMs]);

  const [created, destroyed] = [totalOf(flows, "created"), totalOf(flows, "destroyed")].map(formatNumber);
  return (
    <figure>
      <div
        ref={ref}
        role="img"
        aria-label={`${measure} by hour: ${created} created and ${destroyed} destroyed in all`}
        style={{ height: HEIGHT_PX }}
        className="[&_.u-cursor-x]:border-muted! [&_.u-over]:cursor-pointer [&_.uplot]:absolute"
      />
      <figcaption className="mt-2 flex flex-col gap-1.5 text-xs tabular-nums">
        <p className="text-muted">
          {hovered === undefined
            ? "Created is above the line, and destroyed below. Click an hour to see it alone."
            : formatHours(flows.fromMs + hovered * HOUR_MS)}
        </p>
        <Legend flows={flows} direction="created" hovered={hovered} />
        <Legend flows={flows} direction="destroyed" hovered={hovered} />
      </figcaption>
    </figure>
  );
}

function Legend({ flows, direction, hovered }: { flows: Flows; direction: string; hovered: number | undefined }) {
  const lines = flows.series.filter((line) => line.direction === direction);
  if (lines.length === 0) return null;
  return (
    <p className="flex flex-wrap gap-x-4 gap-y-1">
      <span className="w-16 font-medium capitalize">{direction}</span>
      {lines.map(({ account, total, byHour }) => (
        <span key={account} className="inline-flex items-center gap-1.5 whitespace-nowrap">
          <span className="size-2 rounded-xs" style={{ background: colorOf(account) }} />
          {labelOf(account)}
          <span className="text-muted">{formatNumber(hovered === undefined ? total : (byHour[hovered] ?? 0))}</span>
        </span>
      ))}
    </p>
  );
}
