// What each chart plots.
import type { Bucket, TickSummary } from "@sexton/reader";
import { TICK_MS } from "@sexton/sim";
import { formatNumber } from "../../ui/format";
import { formatMs } from "../format";
import { PHASES } from "../phases";

export interface Plot {
  label: string;
  /** A CSS colour, or the name of one of the theme's variables. */
  color: string;
  shape: "line" | "area" | "bars" | "dots";
  value: (bucket: Bucket) => number | null;
  format: (value: number) => string;
  /** Read against a second axis, on the right. */
  right?: boolean;
}

export interface ChartSpec {
  title: string;
  note: string;
  heightPx: number;
  /** A `budget` scale is logarithmic and always takes in 600 ms, so that 3 ms and 2 s can both be read. */
  scale: "budget" | "stacked" | "count";
  plots: Plot[];
  timeLabels?: boolean;
}

/** A timer is always a little late. From here on, the clock no longer makes up the time. */
const NOTABLY_LATE_MS = TICK_MS / 4;

const timed = (read: (timing: TickSummary) => number | null) => (bucket: Bucket) =>
  bucket.timing && read(bucket.timing);

/** A slow tick is drawn for as long as it ran. */
export const longestIn = ({ timing, runningMs }: Bucket) =>
  timing ? Math.max(timing.maxMs, runningMs ?? 0) : runningMs;

export const CHARTS: ChartSpec[] = [
  {
    title: "Tick duration",
    note: "log scale",
    heightPx: 216,
    scale: "budget",
    timeLabels: true,
    plots: [
      { label: "Max", color: "--color-muted", shape: "area", value: longestIn, format: formatMs },
      { label: "p99", color: "--color-accent", shape: "line", value: timed((t) => t.p99Ms), format: formatMs },
      { label: "p50", color: "--color-ink", shape: "line", value: timed((t) => t.p50Ms), format: formatMs },
      {
        label: "Late start",
        color: "--color-warn",
        shape: "dots",
        value: timed((t) => (t.maxLatenessMs > NOTABLY_LATE_MS ? t.maxLatenessMs : null)),
        format: formatMs,
      },
    ],
  },
  {
    title: "By phase",
    note: "mean",
    heightPx: 116,
    scale: "stacked",
    plots: PHASES.map(({ phase, label, color }) => ({
      label,
      color,
      shape: "bars",
      value: timed((t) => t.meanPhasesMs[phase]),
      format: formatMs,
    })),
  },
  {
    title: "Load",
    note: "",
    heightPx: 92,
    scale: "count",
    plots: [
      {
        label: "Commands a tick",
        color: "--color-accent",
        shape: "area",
        value: timed((t) => t.commands / t.ticks),
        format: formatNumber,
      },
      {
        label: "Players online (right)",
        color: "--color-muted",
        shape: "line",
        value: timed((t) => t.playersOnline),
        format: formatNumber,
        right: true,
      },
    ],
  },
  {
    title: "Deaths",
    note: "",
    heightPx: 92,
    scale: "count",
    timeLabels: true,
    plots: [{ label: "Deaths", color: "--color-muted", shape: "bars", value: (b) => b.deaths, format: formatNumber }],
  },
];
