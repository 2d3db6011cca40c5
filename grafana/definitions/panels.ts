import {
  BigValueColorMode,
  BigValueGraphMode,
  BigValueTextMode,
  GraphThresholdsStyleConfigBuilder,
  GraphThresholdsStyleMode,
  LegendDisplayMode,
  LegendPlacement,
  ReduceDataOptionsBuilder,
  SortOrder,
  StackingConfigBuilder,
  StackingMode,
  TooltipDisplayMode,
  VisibilityMode,
  VizLegendOptionsBuilder,
  VizTooltipOptionsBuilder,
} from "@grafana/grafana-foundation-sdk/common";
import { MappingType, ThresholdsConfigBuilder, ThresholdsMode } from "@grafana/grafana-foundation-sdk/dashboard";
import * as heatmaps from "@grafana/grafana-foundation-sdk/heatmap";
import { DataqueryBuilder, PromQueryFormat } from "@grafana/grafana-foundation-sdk/prometheus";
import * as stats from "@grafana/grafana-foundation-sdk/stat";
import * as timeseries from "@grafana/grafana-foundation-sdk/timeseries";
import { DATA_SOURCE } from "./frame.ts";

interface Panel {
  title: string;
  description: string;
  /** One of Grafana's unit ids. */
  unit?: string;
  /** Out of 24. */
  width?: number;
}

interface Chart extends Panel {
  /** Each query under its legend, which may name labels as `{{label}}`. */
  series: Record<string, string>;
  stacked?: boolean;
  /** Draws a red line, and keeps it in view. */
  limit?: number;
}

interface Figure extends Panel {
  query: string;
  amberAt?: number;
  redAt?: number;
}

export function chart({ title, description, unit = "short", width = 12, series, stacked, limit }: Chart) {
  const panel = new timeseries.PanelBuilder()
    .title(title)
    .description(description)
    .datasource(DATA_SOURCE)
    .span(width)
    .height(8)
    .unit(unit)
    .min(0)
    .fillOpacity(stacked ? 60 : 8)
    .showPoints(VisibilityMode.Never)
    .legend(
      new VizLegendOptionsBuilder()
        .showLegend(true)
        .displayMode(LegendDisplayMode.List)
        .placement(LegendPlacement.Bottom),
    )
    .tooltip(new VizTooltipOptionsBuilder().mode(TooltipDisplayMode.Multi).sort(SortOrder.Descending))
    .targets(Object.entries(series).map(([legend, query], index) => target(query, legend, index).range()));
  if (stacked) panel.stacking(new StackingConfigBuilder().mode(StackingMode.Normal));
  if (limit !== undefined) {
    panel
      .axisSoftMax(limit)
      .thresholds(colours("green", { red: limit }))
      .thresholdsStyle(new GraphThresholdsStyleConfigBuilder().mode(GraphThresholdsStyleMode.Dashed));
  }
  return panel;
}

/** The value now, for each world. An instant query, so that a worker which is gone doesn't show its last good value. */
export function figure({ title, description, unit = "short", width = 4, query, amberAt, redAt }: Figure) {
  return new stats.PanelBuilder()
    .title(title)
    .description(description)
    .datasource(DATA_SOURCE)
    .span(width)
    .height(4)
    .unit(unit)
    .graphMode(BigValueGraphMode.None)
    .colorMode(amberAt === undefined && redAt === undefined ? BigValueColorMode.None : BigValueColorMode.Value)
    .reduceOptions(new ReduceDataOptionsBuilder().calcs(["lastNotNull"]))
    .thresholds(colours("green", { orange: amberAt, red: redAt }))
    .withTarget(target(query, "{{world}}").instant());
}

/** A tile for each world: green for 1, and red for 0 or no data. */
export function light(panel: Figure & { on: string; off: string }) {
  return figure(panel)
    .colorMode(BigValueColorMode.Background)
    .textMode(BigValueTextMode.ValueAndName)
    .thresholds(colours("red", { green: 1 }))
    .mappings([{ type: MappingType.ValueToText, options: { 0: { text: panel.off }, 1: { text: panel.on } } }]);
}

export function heatmap({ title, description, unit = "s", width = 12, buckets }: Panel & { buckets: string }) {
  return new heatmaps.PanelBuilder()
    .title(title)
    .description(description)
    .datasource(DATA_SOURCE)
    .span(width)
    .height(8)
    .maxDataPoints(120)
    .calculate(false)
    .yAxis(new heatmaps.YAxisConfigBuilder().unit(unit))
    .withTarget(target(buckets, "{{le}}").range().format(PromQueryFormat.Heatmap));
}

function target(query: string, legend: string, index = 0): DataqueryBuilder {
  return new DataqueryBuilder()
    .refId(String.fromCharCode(65 + index))
    .expr(query)
    .legendFormat(legend);
}

function colours(base: string, startingAt: Record<string, number | undefined>): ThresholdsConfigBuilder {
  const steps = Object.entries(startingAt).flatMap(([color, value]) => (value === undefined ? [] : { color, value }));
  return new ThresholdsConfigBuilder().mode(ThresholdsMode.Absolute).steps([{ color: base, value: null }, ...steps]);
}
