import type { Interruption, Series, Stretch } from "@sexton/reader";
import { useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import uPlot from "uplot";
import { watchTheme } from "../../ui/plot";
import { toColumns } from "./columns";
import { markBudget, markCutBars, markInterruptions, markSelection, nameInterruptions } from "./marks";
import { inDrawingOrder, toOptions } from "./options";
import type { ChartSpec } from "./specs";

export interface PlotProps {
  spec: ChartSpec;
  history: Series & { interruptions: Interruption[] };
  selection: Stretch | undefined;
  onDrag: (stretch: Stretch) => void;
  /** A click or a tap, which picks one bucket. */
  onPick: (stretch: Stretch) => void;
}

/** Keeps a uPlot in the element that gets `ref`. It is made once and fed new data, so a refresh never flashes. */
export function usePlot({ spec, history, selection, onDrag, onPick }: PlotProps) {
  const ref = useRef<HTMLDivElement>(null);
  const [chart, setChart] = useState<uPlot>();
  const [cursor, setCursor] = useState<{ index: number; leftPx: number; onRightHalf: boolean }>();
  const picture = useMemo(() => ({ ...toColumns(spec, history), selection }), [spec, history, selection]);

  const timeRange = useEffectEvent((): uPlot.Range.MinMax => {
    const fromMs = history.buckets[0]?.startMs ?? 0;
    return [fromMs, fromMs + history.buckets.length * history.bucketMs];
  });
  const drawMarks = useEffectEvent((drawn: uPlot) => {
    markInterruptions(drawn, history.interruptions);
    if (picture.selection) markSelection(drawn, picture.selection);
    markCutBars(drawn, picture.cut);
    if (spec.scale !== "budget") return;
    markBudget(drawn);
    nameInterruptions(drawn, history.interruptions);
  });
  const dragged = useEffectEvent((drawn: uPlot) => {
    const { left, width } = drawn.select;
    if (width > 0) onDrag({ fromMs: drawn.posToVal(left, "x"), toMs: drawn.posToVal(left + width, "x") });
    drawn.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
  });
  const clicked = useEffectEvent((drawn: uPlot, { offsetX }: MouseEvent) => {
    const bucket = history.buckets[drawn.posToIdx(offsetX)];
    if (bucket) onPick({ fromMs: bucket.startMs, toMs: bucket.startMs + history.bucketMs });
  });

  useEffect(() => {
    const element = ref.current;
    if (!element) return;
    const moved = ({ cursor: { idx, left = 0 }, over }: uPlot) => {
      const place = { leftPx: over.offsetLeft + left, onRightHalf: left > over.clientWidth / 2 };
      setCursor(typeof idx === "number" ? { index: idx, ...place } : undefined);
    };
    const hooks = { draw: [drawMarks], setSelect: [dragged], setCursor: [moved] };
    const made = new uPlot({ ...toOptions(spec, timeRange), width: element.clientWidth, hooks }, undefined, element);
    made.over.addEventListener("click", (event) => clicked(made, event));
    const resizes = new ResizeObserver(() => made.setSize({ width: element.clientWidth, height: spec.heightPx }));
    resizes.observe(element);
    const stopWatchingTheme = watchTheme(() => made.redraw());
    setChart(made);
    return () => {
      stopWatchingTheme();
      resizes.disconnect();
      made.destroy();
    };
  }, [spec]);

  useEffect(() => {
    chart?.setData([picture.timesMs, ...inDrawingOrder(spec, picture.values)]);
  }, [chart, spec, picture]);

  return { ref, cursor };
}
