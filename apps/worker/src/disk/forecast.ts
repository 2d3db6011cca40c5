// How fast the world's file grows, and how long the disk will last. Time is counted in ticks, as pruning counts it, so
// neither an outage nor a jump of the clock changes the answer.
import type { DiskForecast } from "@sexton/protocol";
import { msToTicks, TICK_MS } from "@sexton/sim";

const HOUR_MS = 60 * 60 * 1000;
export const DAY_MS = 24 * HOUR_MS;
/** A whole day, so that the quiet hours count as much as the busy ones. */
const MEASURED_TICKS = msToTicks(DAY_MS);
/** The log is pruned an hour at a time, and it takes several of those falls to see the trend. */
const LEAST_MEASURED_MS = { whileLogFills: HOUR_MS, afterwards: 6 * HOUR_MS };

export interface Sample {
  tick: number;
  /** Without the pages that pruning has freed. */
  usedBytes: number;
  logFills: boolean;
}

/** Leaves out what says nothing of the days ahead: samples from before pruning began, or from after a restored backup. */
export function withSample(samples: readonly Sample[], latest: Sample): Sample[] {
  const isRecent = ({ tick }: Sample) => tick < latest.tick && tick >= latest.tick - MEASURED_TICKS;
  return [...samples.filter((sample) => isRecent(sample) && sample.logFills === latest.logFills), latest];
}

export interface Outlook extends Pick<DiskForecast, "logFillsForMs" | "ledgerFills"> {
  /** Free on the disk, and free inside the file. */
  roomBytes: number;
}

/** Null while there is too little history to tell. */
export function forecast(samples: readonly Sample[], { roomBytes, ...filling }: Outlook): DiskForecast | null {
  const [first, last] = [samples[0], samples.at(-1)];
  if (!first || !last) return null;
  const measuredMs = (last.tick - first.tick) * TICK_MS;
  if (measuredMs < LEAST_MEASURED_MS[last.logFills ? "whileLogFills" : "afterwards"]) return null;
  const bytesPerDay = Math.round(bytesPerTick(samples) * MEASURED_TICKS);
  const leftMs = bytesPerDay > 0 ? Math.round((roomBytes / bytesPerDay) * DAY_MS) : null;
  return { measuredMs, bytesPerDay, leftMs, ...filling };
}

/** The slope of the line of least squares. */
function bytesPerTick(samples: readonly Sample[]): number {
  const mean = (of: (sample: Sample) => number) => samples.reduce((sum, each) => sum + of(each), 0) / samples.length;
  const [midTick, midBytes] = [mean(({ tick }) => tick), mean(({ usedBytes }) => usedBytes)];
  return (
    mean(({ tick, usedBytes }) => (tick - midTick) * (usedBytes - midBytes)) / mean(({ tick }) => (tick - midTick) ** 2)
  );
}
