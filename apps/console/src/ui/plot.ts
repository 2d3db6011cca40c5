// What every uPlot chart shares.
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";

export const compact = new Intl.NumberFormat("en-US", { notation: "compact" });

export const fontOf = (sizePx: number) => `${sizePx}px "Inter Variable", ui-sans-serif, system-ui, sans-serif`;

const isVariable = (color: string) => color.startsWith("--");

export const cssColor = (color: string) => (isVariable(color) ? `var(${color})` : color);

/** A canvas knows no variables, so this looks the colour up as it is now. */
export function canvasColor(color: string, opacity = 1): string {
  const resolved = isVariable(color) ? getComputedStyle(document.documentElement).getPropertyValue(color) : color;
  return opacity === 1 ? resolved : `color-mix(in srgb, ${resolved} ${opacity * 100}%, transparent)`;
}

/** Calls `listener` when the member, or their system, changes the theme. Returns the way to stop. */
export function watchTheme(listener: () => void): () => void {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const chosen = new MutationObserver(listener);
  system.addEventListener("change", listener);
  chosen.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  return () => {
    system.removeEventListener("change", listener);
    chosen.disconnect();
  };
}

export function axis(rest: uPlot.Axis): uPlot.Axis {
  return {
    font: fontOf(11),
    stroke: () => canvasColor("--color-muted"),
    grid: { stroke: () => canvasColor("--color-line"), width: 1 },
    ticks: { show: false },
    ...rest,
  };
}

/** Draws a chart that follows its element's width and the theme. Returns the way to remove it. */
export function drawPlot(
  element: HTMLElement,
  options: Omit<uPlot.Options, "width">,
  data: uPlot.AlignedData,
  onClick: (chart: uPlot, leftPx: number) => void,
): () => void {
  const chart = new uPlot({ ...options, width: element.clientWidth }, data, element);
  chart.over.addEventListener("click", ({ offsetX }) => onClick(chart, offsetX));
  const resizes = new ResizeObserver(() => chart.setSize({ width: element.clientWidth, height: options.height }));
  resizes.observe(element);
  const stopWatchingTheme = watchTheme(() => chart.redraw());
  return () => {
    stopWatchingTheme();
    resizes.disconnect();
    chart.destroy();
  };
}
