import type { TickHealth } from "@sexton/reader";
import { TICK_MS } from "@sexton/sim";
import { formatNumber, formatTime } from "../../ui/format";
import { Link } from "../../ui/links";
import { Section } from "../../ui/page";
import type { Death } from "./headlines";
import { findings, formatLapse, VERDICTS } from "./verdict";

const percent = (share: number) => `${(100 * Math.min(1, Math.max(0, share))).toFixed(2)}%`;

interface ChartProps extends Pick<TickHealth, "fromMs" | "toMs"> {
  detail: NonNullable<TickHealth["detail"]>;
  slowestMs: number;
}

/** A bar for each tick, as tall as it took, against the budget. The death is in the middle. */
function TickChart({ fromMs, toMs, detail, slowestMs }: ChartProps) {
  const across = (timeMs: number) => (timeMs - fromMs) / (toMs - fromMs);
  const span = (start: number, end: number) => ({ left: percent(across(start)), right: percent(1 - across(end)) });
  // A root scale keeps ticks of a few milliseconds visible beside the budget.
  const height = (durationMs: number) => percent(Math.sqrt(durationMs / Math.max(slowestMs, 1.5 * TICK_MS)));
  return (
    <div
      role="img"
      aria-label="Each tick's duration in the minute around the death"
      className="mt-3 text-muted text-xs"
    >
      <div className="relative h-20 border-edge border-b">
        {detail.gaps.map((gap) => (
          <div
            key={gap.fromMs}
            title={`No tick ran from ${formatTime(gap.fromMs)} to ${formatTime(gap.toMs)}`}
            style={span(gap.fromMs, gap.toMs)}
            className="@container absolute inset-y-0 grid items-end bg-bad/10 pb-1 text-center text-bad"
          >
            <span className="@max-[4rem]:hidden">No ticks</span>
          </div>
        ))}
        {detail.ticks.map(({ tick, timeMs, durationMs }) => (
          <div
            key={tick}
            title={`Tick ${formatNumber(tick)}: ${formatLapse(durationMs)}`}
            style={{ ...span(timeMs, timeMs + Math.max(durationMs, 0.7 * TICK_MS)), height: height(durationMs) }}
            className={`absolute bottom-0 min-h-0.5 rounded-t-xs ${durationMs > TICK_MS ? "bg-bad-solid" : "bg-accent/55"}`}
          />
        ))}
        <div style={{ bottom: height(TICK_MS) }} className="absolute inset-x-0 border-edge border-b border-dashed">
          {TICK_MS} ms budget
        </div>
        <div className="absolute inset-y-0 left-1/2 -mb-1 border-ink border-l" />
      </div>
      <div className="mt-1.5 grid grid-cols-3 tabular-nums">
        <span>30 s before</span>
        <span className="text-center font-medium text-ink">Death</span>
        <span className="text-right">30 s after</span>
      </div>
    </div>
  );
}

export function ServerHealth({ death: { health } }: { death: Death }) {
  const { verdict, detail, fromMs, toMs, stoppedMs } = health;
  const { sentence, colour } = VERDICTS[verdict];
  const toOps = (
    <Link href={`/ops?from=${fromMs}&to=${toMs}`} prefetch={false} className="link">
      Open in Ops
    </Link>
  );
  return (
    <Section title="Tick health" actions={toOps}>
      <p>
        <strong className={`font-medium ${colour}`}>{sentence}</strong>{" "}
        <span className="text-muted">
          {findings(health).join(". ")}
          {stoppedMs > 0 && verdict !== "unknown" && ", so the worker was down, frozen or unable to commit"}.
          {verdict === "steady" && " Their connection isn't measured."}
          {!detail && ` Single ticks are no longer kept, so this covers ${formatTime(fromMs)} to ${formatTime(toMs)}.`}
        </span>
      </p>
      {detail && verdict !== "unknown" && <TickChart {...health} detail={detail} />}
    </Section>
  );
}
