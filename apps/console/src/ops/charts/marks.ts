// What is painted on a chart besides its data. All lengths here are in the canvas's own pixels.
import type { Interruption, Stretch } from "@sexton/reader";
import { TICK_MS } from "@sexton/sim";
import uPlot from "uplot";
import { canvasColor, fontOf } from "../../ui/plot";
import { formatMs } from "../format";
import type { Columns } from "./columns";

const px = (cssPixels: number) => cssPixels * uPlot.pxRatio;
const xOf = (chart: uPlot, timeMs: number) => Math.round(chart.valToPos(timeMs, "x", true));

/** Keeps the painting between the axes, and leaves the context as uPlot had it. */
function paint({ ctx, bbox }: uPlot, draw: (context: CanvasRenderingContext2D) => void): void {
  ctx.save();
  ctx.beginPath();
  ctx.rect(bbox.left, 0, bbox.width, bbox.top + bbox.height);
  ctx.clip();
  ctx.font = fontOf(px(11));
  ctx.textBaseline = "bottom";
  draw(ctx);
  ctx.restore();
}

function shade(chart: uPlot, { fromMs, toMs }: Stretch, color: string, edges: ("start" | "end")[]): void {
  const { top, height } = chart.bbox;
  const start = xOf(chart, fromMs);
  const end = xOf(chart, toMs);
  paint(chart, (context) => {
    context.fillStyle = canvasColor(color, 0.12);
    context.fillRect(start, top, end - start, height);
    context.fillStyle = canvasColor(color, 0.7);
    for (const edge of edges) context.fillRect({ start, end }[edge], top, px(1), height);
  });
}

/** Writes labels along the top, most important first, leaving out any that would overlap one before it. */
function label(chart: uPlot, color: string, labels: { timeMs: number; text: string }[]): void {
  const { left, top, width } = chart.bbox;
  const taken: { start: number; end: number }[] = [];
  paint(chart, (context) => {
    context.fillStyle = canvasColor(color);
    context.textAlign = "left";
    for (const { timeMs, text } of labels) {
      const length = context.measureText(text).width;
      const start = Math.max(left, Math.min(xOf(chart, timeMs) - length / 2, left + width - length));
      if (taken.some((other) => start < other.end + px(6) && other.start < start + length + px(6))) continue;
      taken.push({ start, end: start + length });
      context.fillText(text, start, top - px(2));
    }
  });
}

export function markSelection(chart: uPlot, selection: Stretch): void {
  shade(chart, selection, "--color-accent", ["start", "end"]);
}

export function markInterruptions(chart: uPlot, interruptions: Interruption[]): void {
  for (const interruption of interruptions) shade(chart, interruption, "--color-bad", ["end"]);
}

const INTERRUPTION_NAMES: Record<Interruption["kind"], string> = {
  restart: "Restart",
  pause: "Pause",
  commit: "No commits",
  stall: "Stall",
  clock: "Clock jump",
};

export function nameInterruptions(chart: uPlot, interruptions: Interruption[]): void {
  const longestFirst = interruptions.toSorted((a, b) => b.toMs - b.fromMs - (a.toMs - a.fromMs));
  const { min = 0, max = 0 } = chart.scales.x ?? {};
  const labels = longestFirst.map(({ kind, fromMs, toMs }) => ({
    timeMs: (Math.max(fromMs, min) + Math.min(toMs, max)) / 2,
    text: INTERRUPTION_NAMES[kind],
  }));
  label(chart, "--color-bad", labels);
}

export function markCutBars(chart: uPlot, cut: Columns["cut"]): void {
  const tallestFirst = cut.toSorted((a, b) => b.total - a.total);
  const labels = tallestFirst.map(({ timeMs, total }) => ({ timeMs, text: `↑ ${formatMs(total)}` }));
  label(chart, "--color-muted", labels);
}

/** Its name goes in the margin, where no spike can run through it. */
export function markBudget(chart: uPlot): void {
  const { ctx: context, bbox } = chart;
  const right = bbox.left + bbox.width;
  const y = Math.round(chart.valToPos(TICK_MS, "y", true));
  context.save();
  context.fillStyle = canvasColor("--color-bad");
  for (let x = bbox.left; x < right; x += px(7)) context.fillRect(x, y, px(4), px(1));
  context.font = fontOf(px(11));
  context.textAlign = "left";
  context.textBaseline = "middle";
  context.fillText(`${TICK_MS} ms`, right + px(6), y);
  context.fillText("budget", right + px(6), y + px(13));
  context.restore();
}
