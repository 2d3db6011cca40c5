// Turns buckets into the columns of numbers that uPlot draws.
import type { Series } from "@sexton/reader";
import type { ChartSpec } from "./specs";

type Column = (number | null)[];

export interface Columns {
  /** The middle of each bucket. */
  timesMs: number[];
  /** One for each of the chart's plots. */
  values: Column[];
  /** The stacked bars that were cut to fit, with their true heights. */
  cut: { timeMs: number; total: number }[];
}

/** A logarithmic scale has no zero. */
const SHORTEST_MS = 0.01;
/** A stacked bar may be this many times as tall as the usual one before it is cut. */
const HEADROOM = 4;

export function toColumns({ scale, plots }: ChartSpec, { buckets, bucketMs }: Series): Columns {
  const timesMs = buckets.map(({ startMs }) => startMs + bucketMs / 2);
  const values = plots.map(({ value }) => buckets.map(value));
  if (scale === "stacked") return stack(timesMs, values);
  const floor = scale === "budget" ? SHORTEST_MS : 0;
  const raised = values.map((column) => column.map((value) => (value === null ? null : Math.max(value, floor))));
  return { timesMs, values: raised, cut: [] };
}

/** Each column becomes the top of its layer. A bar that would flatten the rest is shrunk, keeping its proportions. */
function stack(timesMs: number[], layers: Column[]): Columns {
  const sumAt = (columns: Column[], index: number) => columns.reduce((sum, column) => sum + (column[index] ?? 0), 0);
  const bars = timesMs.map((timeMs, index) => ({ timeMs, total: sumAt(layers, index) }));
  const heights = bars.flatMap(({ total }) => (total > 0 ? [total] : [])).sort((a, b) => a - b);
  const ceiling = HEADROOM * (heights[Math.floor((heights.length - 1) * 0.75)] ?? 0);
  const values = layers.map((_, layer) =>
    bars.map(({ total }, index) =>
      total > 0 ? sumAt(layers.slice(0, layer + 1), index) * Math.min(1, ceiling / total) : null,
    ),
  );
  return { timesMs, values, cut: bars.filter(({ total }) => total > ceiling) };
}
