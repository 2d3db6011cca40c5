// How a chart's spec is put to uPlot.
import { TICK_MS } from "@sexton/sim";
import uPlot from "uplot";
import { axis, canvasColor, compact } from "../../ui/plot";
import { formatMs } from "../format";
import type { ChartSpec, Plot } from "./specs";

/** The same on every chart, so that their times line up. */
const AXIS_WIDTH_PX = { left: 56, right: 52 };
const WHOLE_STEPS = [1, 10, 100, 1000, 10_000, 100_000].flatMap((power) => [power, 2 * power, 5 * power]);

const clock = {
  seconds: new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" }),
  minutes: new Intl.DateTimeFormat("en-GB", { timeStyle: "short" }),
  day: new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short" }),
};

export function timeLabel(timeMs: number, stepMs: number): string {
  if (stepMs < 60_000) return clock.seconds.format(timeMs);
  const time = clock.minutes.format(timeMs);
  return time === "00:00" ? clock.day.format(timeMs) : time;
}

const COUNT_AXIS: uPlot.Axis = { space: 22, incrs: WHOLE_STEPS, values: (_, at) => at.map(compact.format) };
const COUNT_SCALE: uPlot.Scale = { range: (_, _min, max) => [0, Math.max(1, Math.ceil((max ?? 0) * 1.1))] };

function powersOfTen(min: number, max: number): number[] {
  const powers: number[] = [];
  for (let power = Math.ceil(Math.log10(min)); 10 ** power <= max; power++) powers.push(10 ** power);
  return powers;
}

const MS_LABELS: uPlot.Axis = { values: (_, at) => at.map((value) => (value === 0 ? "0" : formatMs(value))) };

const VERTICAL: Record<ChartSpec["scale"], { scale: uPlot.Scale; axis: uPlot.Axis }> = {
  budget: {
    scale: {
      distr: 3,
      // In whole powers of ten at the bottom, so that the axis seldom moves.
      range: (_, min, max) => [10 ** Math.floor(Math.log10(Math.min(min ?? 1, 1))), 2 * Math.max(max ?? 0, TICK_MS)],
    },
    axis: { ...MS_LABELS, splits: (_, _axis, min, max) => powersOfTen(min, max), filter: (_, at) => at },
  },
  stacked: { scale: { range: (_, _min, max) => [0, max || 1] }, axis: { ...MS_LABELS, space: 26 } },
  count: { scale: COUNT_SCALE, axis: COUNT_AXIS },
};

/** A value between two gaps has no line to or from it, so it gets a dot. */
const lonePoints: uPlot.Series.Points.Filter = (chart, seriesIndex) => {
  const values = chart.data[seriesIndex] ?? [];
  const missing = (index: number) => typeof values[index] !== "number";
  return Array.from(values.keys()).filter((index) => !missing(index) && missing(index - 1) && missing(index + 1));
};

function toSeries({ label, color, shape, right }: Plot): uPlot.Series {
  const stroke = () => canvasColor(color);
  const base = { label, stroke, scale: right ? "right" : "y" };
  const dots = { size: 5, width: 0, fill: stroke };
  const line = { ...base, width: 1.5, points: { ...dots, show: false, filter: lonePoints } };
  switch (shape) {
    case "line":
      return line;
    case "area":
      return { ...line, width: 1, fill: () => canvasColor(color, 0.1) };
    case "dots":
      return { ...base, paths: () => null, points: { ...dots, show: true } };
    case "bars":
      return { ...base, width: 0, fill: stroke, paths: uPlot.paths.bars?.({ size: [0.8] }), points: { show: false } };
  }
}

/** Stacked layers are drawn from the top one down, each over the foot of the one before. */
export const inDrawingOrder = <T>({ scale }: ChartSpec, perPlot: T[]) =>
  scale === "stacked" ? perPlot.toReversed() : perPlot;

export function toOptions(spec: ChartSpec, timeRange: () => uPlot.Range.MinMax): Omit<uPlot.Options, "width"> {
  const { heightPx, scale, plots, timeLabels } = spec;
  const hasRight = plots.some(({ right }) => right);
  return {
    height: heightPx,
    ms: 1,
    padding: [scale === "count" ? 8 : 16, hasRight ? 0 : AXIS_WIDTH_PX.right, 0, 0],
    legend: { show: false },
    cursor: {
      y: false,
      points: { show: false },
      drag: { x: true, y: false, setScale: false, dist: 3 },
      // The charts share their cursor, but a drag is reported by one of them only.
      sync: { key: "ops", filters: { pub: (type) => type === "mousemove" || type === "mouseleave" } },
    },
    scales: { x: { range: timeRange }, y: VERTICAL[scale].scale, right: COUNT_SCALE },
    series: [{}, ...inDrawingOrder(spec, plots).map(toSeries)],
    axes: [
      axis({
        size: timeLabels ? 24 : 8,
        space: 72,
        values: (_, at, _axis, _space, stepMs) => at.map((timeMs) => (timeLabels ? timeLabel(timeMs, stepMs) : "")),
      }),
      axis({ ...VERTICAL[scale].axis, size: AXIS_WIDTH_PX.left }),
      axis({
        ...COUNT_AXIS,
        show: hasRight,
        scale: "right",
        side: 1,
        size: AXIS_WIDTH_PX.right,
        grid: { show: false },
      }),
    ],
  };
}
