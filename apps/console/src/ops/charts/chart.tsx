"use client";

import type { Bucket } from "@sexton/reader";
import { formatTime, plural } from "../../ui/format";
import { cssColor } from "../../ui/plot";
import type { Plot } from "./specs";
import { type PlotProps, usePlot } from "./use-plot";

const UPLOT_THEME =
  "[&_.u-cursor-x]:border-muted! [&_.u-over]:cursor-crosshair [&_.u-select]:bg-accent/15! [&_.uplot]:absolute";

export function Chart({ summary, ...props }: PlotProps & { summary: string }) {
  const { title, note, heightPx, plots } = props.spec;
  const { ref, cursor } = usePlot(props);
  const hovered = cursor && props.history.buckets[cursor.index];
  return (
    <figure>
      <figcaption className="flex flex-wrap items-center gap-x-3 px-4 text-muted text-xs">
        <span className="mr-auto">
          <span className="mr-1 font-medium text-ink text-sm">{title}</span> {note}
        </span>
        {plots.length > 1 && plots.map((plot) => <Key key={plot.label} plot={plot} />)}
      </figcaption>
      <div className="group relative">
        <div
          ref={ref}
          role="img"
          aria-label={`${title}. ${summary}`}
          style={{ height: heightPx }}
          className={UPLOT_THEME}
        />
        {hovered && (
          <div
            style={{ left: cursor.leftPx }}
            className={`pointer-events-none absolute z-10 hidden px-3 group-hover:block ${props.spec.scale === "budget" ? "top-0" : "bottom-2"} ${cursor.onRightHalf ? "-translate-x-full" : ""}`}
          >
            <Readout bucket={hovered} plots={plots} />
          </div>
        )}
      </div>
    </figure>
  );
}

function Key({ plot: { label, color, shape } }: { plot: Plot }) {
  const look = {
    line: "h-0.5 w-2.5",
    area: "size-2 rounded-xs opacity-50",
    bars: "size-2 rounded-xs",
    dots: "size-1.5 rounded-full",
  };
  return (
    <span className="inline-flex items-center gap-1.5 whitespace-nowrap">
      <span className={look[shape]} style={{ background: cssColor(color) }} />
      {label}
    </span>
  );
}

function Readout({ bucket, plots }: { bucket: Bucket; plots: Plot[] }) {
  return (
    <div className="flex flex-col gap-0.5 whitespace-nowrap rounded-md border bg-raised px-2.5 py-2 text-xs tabular-nums shadow-pop">
      <p className="font-medium">
        {formatTime(bucket.startMs)} <span className="text-muted">· {plural(bucket.timing?.ticks ?? 0, "tick")}</span>
      </p>
      {plots.map((plot) => {
        const value = plot.value(bucket);
        return (
          value !== null && (
            <p key={plot.label} className="flex justify-between gap-5">
              <Key plot={plot} />
              {plot.format(value)}
            </p>
          )
        );
      })}
    </div>
  );
}
