// The figures that the server and the browser share.
import type { Stretch } from "@sexton/reader";

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

/**
 * These three bound how long a fault stays unseen. A frozen worker shows within `POLL_MS + WORKER_PATIENCE_MS`, and a
 * frozen console within `POLL_MS + CONSOLE_PATIENCE_MS`. The promise is 5 s.
 */
export const POLL_MS = 750;
export const WORKER_PATIENCE_MS = 1500;
export const CONSOLE_PATIENCE_MS = 3000;

export const RANGES = ["15m", "1h", "6h", "24h"] as const;
export type Range = (typeof RANGES)[number];
export const RANGE_MS: Record<Range, number> = {
  "15m": 15 * MINUTE_MS,
  "1h": HOUR_MS,
  "6h": 6 * HOUR_MS,
  "24h": DAY_MS,
};

export const MAX_STRETCH_MS = 2 * DAY_MS;
/** A stretch is charted with this much before and after it, to compare it with. */
export const MARGIN_MS = 3 * MINUTE_MS;
/** The end of the year 9999, after which a time can't be typed or shown. */
const MAX_TIME_MS = 253_402_300_800_000;

/** Players go on dying for a little while after the lag or the outage that doomed them. */
const AFTERMATH_MS = 10_000;

/** Of an outage too long to select, this keeps the end, where its deaths are, with room to round to whole seconds. */
export function withAftermath({ fromMs, toMs }: Stretch): Stretch {
  const endMs = toMs + AFTERMATH_MS;
  return { fromMs: Math.max(fromMs, endMs - MAX_STRETCH_MS + MINUTE_MS), toMs: endMs };
}

/** Why a stretch can't be shown, if it can't. */
export function stretchProblem({ fromMs, toMs }: Stretch): string | undefined {
  if (fromMs < 0 || toMs >= MAX_TIME_MS) return "A stretch must lie between the years 1970 and 9999.";
  if (toMs <= fromMs) return "A stretch must end after it starts.";
  return toMs - fromMs > MAX_STRETCH_MS ? "A stretch can be at most two days long." : undefined;
}
