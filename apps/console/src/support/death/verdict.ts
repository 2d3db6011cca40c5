// Whether the server lagged, in words that can go into a reply.
import type { TickHealth, Verdict } from "@sexton/reader";
import { TICK_MS } from "@sexton/sim";
import { formatNumber, plural } from "../../ui/format";

export const VERDICTS: Record<Verdict, { word: string; sentence: string; colour: string }> = {
  steady: { word: "No lag", sentence: "The server did not lag.", colour: "" },
  lagged: { word: "Lagged", sentence: "The server lagged.", colour: "text-bad" },
  lagged_after: { word: "Lag after", sentence: "The server lagged, but only after the death.", colour: "text-warn" },
  unknown: { word: "Unknown", sentence: "There is nothing to judge the server by.", colour: "text-muted" },
};

/** "12 ms", "2.1 s", or "4.2 min". */
export function formatLapse(durationMs: number): string {
  if (durationMs < 1000) return `${formatNumber(durationMs < 10 ? durationMs : Math.round(durationMs))} ms`;
  return durationMs < 60_000 ? `${formatNumber(durationMs / 1000)} s` : `${formatNumber(durationMs / 60_000)} min`;
}

/** The evidence for the verdict, the weightiest first. */
export function findings({ verdict, overruns, slowestMs, stoppedMs, clockJumpMs }: TickHealth): string[] {
  if (verdict === "unknown" && clockJumpMs > 0)
    return [`Its clock was set forward by ${formatLapse(clockJumpMs)}, or its machine slept for that long`];
  if (verdict === "unknown") return ["No tick timings are stored for that minute"];
  const slowest = formatLapse(slowestMs);
  if (verdict === "steady") return [`The slowest tick took ${slowest} of its ${TICK_MS} ms`];
  const slow =
    overruns === 1 ? `One tick took ${slowest}` : `${plural(overruns, "tick")} overran, taking up to ${slowest}`;
  return [overruns > 0 && slow, stoppedMs > 0 && `No tick ran for ${formatLapse(stoppedMs)}`].filter(
    (text) => text !== false,
  );
}
