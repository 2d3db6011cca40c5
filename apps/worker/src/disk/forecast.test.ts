import { expect, test } from "vitest";
import { DAY_MS, forecast, type Sample, withSample } from "./forecast.ts";

const [HOUR, DAY] = [6000, 144_000];
const GB = 1e9;
const OUTLOOK = { roomBytes: 50 * GB, logFillsForMs: 0, ledgerFills: false };

/** A world that writes 9 GB of log a day, which is pruned each hour after two days, and 1 GB that stays. */
function samplesAfter(ticks: number): Sample[] {
  let samples: Sample[] = [];
  for (let tick = 0; tick <= ticks; tick += 1000) {
    const logFills = tick < 2 * DAY;
    const logTicks = logFills ? tick : 2 * DAY + (tick % HOUR);
    samples = withSample(samples, { tick, usedBytes: ((9 * logTicks + tick) * GB) / DAY, logFills });
  }
  return samples;
}

test("there is no forecast from under an hour", () => {
  expect(forecast([], OUTLOOK)).toBeNull();
  expect(forecast(samplesAfter(HOUR - 1000), OUTLOOK)).toBeNull();
  expect(forecast(samplesAfter(HOUR), OUTLOOK)).toMatchObject({ bytesPerDay: 10 * GB, leftMs: 5 * DAY_MS });
});

test("once the log is pruned, neither its first days nor its hourly falls count as growth", () => {
  expect(forecast(samplesAfter(2 * DAY + 5 * HOUR), OUTLOOK)).toBeNull();
  for (let ticks = 2 * DAY + 6 * HOUR; ticks < 4 * DAY; ticks += 7000) {
    const error = Math.abs((forecast(samplesAfter(ticks), OUTLOOK)?.bytesPerDay ?? 0) - GB);
    expect(error).toBeLessThan(ticks < 3 * DAY ? 0.3 * GB : 0.02 * GB);
  }
});

test("a file that doesn't grow never fills the disk", () => {
  const samples = [3, 2, 1].map((size, i) => ({ tick: i * DAY, usedBytes: size * GB, logFills: false }));
  expect(forecast(samples, OUTLOOK)).toMatchObject({ bytesPerDay: -GB, leftMs: null });
});

test("samples are kept for a day, and not from after a backup that was restored", () => {
  const samples = samplesAfter(4 * DAY);
  expect(samples[0]?.tick).toBe(3 * DAY);
  const restored = withSample(samples, { tick: 3 * DAY + 1500, usedBytes: 0, logFills: false });
  expect(restored.map(({ tick }) => tick - 3 * DAY)).toEqual([0, 1000, 1500]);
});
