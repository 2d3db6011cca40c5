import { useId, useMemo } from "react";
import { formatNumber, plural } from "../../ui/format";
import { useSize } from "../../ui/use-size";
import { PlaceName } from "../places";
import { BOX_WIDTH, LABEL, layOut, type Trace } from "./layout";

const CENTRED = "-translate-1/2 absolute flex flex-col items-center justify-center text-center";

/** A diagram that is wider than its frame opens on its middle, where it starts. */
const scrollToMiddle = (frame: HTMLElement | null) =>
  frame?.scrollTo({ left: (frame.scrollWidth - frame.clientWidth) / 2 });

/** Its boxes are text and links at their usual size, so it scrolls and is tabbed through like the rest of the page. */
export function Diagram({ trace }: { trace: Trace }) {
  const { width, height, boxes, arrows, leftOut } = useMemo(() => layOut(trace), [trace]);
  const [frameRef, frame] = useSize();
  const headId = useId();
  const largest = Math.max(1, ...arrows.map(({ value }) => value));
  return (
    <div ref={frameRef}>
      <figure
        ref={scrollToMiddle}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys scroll it once it has the focus
        tabIndex={0}
        aria-label="Flow diagram"
        className="max-h-200 overflow-auto -outline-offset-2"
      >
        <div className="relative mx-auto" style={{ width, height }}>
          <svg aria-hidden width={width} height={height} className="text-muted">
            <marker
              id={headId}
              viewBox="0 0 10 10"
              refX={9}
              refY={5}
              markerWidth={11}
              markerHeight={11}
              markerUnits="userSpaceOnUse"
              orient="auto"
            >
              <path d="M0,0 L10,5 L0,10z" fill="currentColor" />
            </marker>
            {arrows.map(({ key, path, value }) => (
              <path
                key={key}
                d={path}
                fill="none"
                stroke="currentColor"
                strokeOpacity={0.5}
                strokeWidth={1 + (4 * value) / largest}
                markerEnd={`url(#${headId})`}
              />
            ))}
          </svg>
          {arrows.map(({ key, x, y, value, valueBack }) => (
            <div
              key={key}
              aria-hidden
              className={`${CENTRED} whitespace-nowrap text-xs tabular-nums`}
              style={{ left: x, top: y, ...LABEL }}
            >
              <span className="rounded bg-surface px-1 font-medium">{formatNumber(value)}</span>
              {valueBack !== null && (
                <span className={`rounded bg-surface px-1 ${valueBack === 0 ? "text-warn" : "text-muted"}`}>
                  {valueBack === 0 ? "for no value" : `for ${formatNumber(valueBack)}`}
                </span>
              )}
            </div>
          ))}
          {boxes.map(({ key, place, x, y, height, held }) => (
            <div
              key={key}
              className={`${CENTRED} wrap-anywhere rounded-lg border bg-subtle px-2 ${held === null ? "border-edge" : "border-2 border-accent"}`}
              style={{ left: x, top: y, width: BOX_WIDTH, minHeight: height }}
            >
              <span className="font-medium">
                <PlaceName place={place} />
              </span>
              <bdi className="text-muted text-xs tabular-nums">
                {held === null ? !place.crossing && place.reason : `holds ${formatNumber(held)}`}
              </bdi>
            </div>
          ))}
        </div>
      </figure>
      {leftOut > 0 && (
        <p className="border-t bg-subtle px-4 py-2 text-muted text-xs">
          This leaves out {plural(leftOut, "smaller flow")}. Steps, below, has them all.
        </p>
      )}
      {frame && frame.width < width && (
        <p className="border-t bg-subtle px-4 py-2 text-muted text-xs">Scroll sideways for the rest.</p>
      )}
    </div>
  );
}
