import { expect, test } from "vitest";
import { PHASES } from "../phases";
import { toColumns } from "./columns";
import { CHARTS } from "./specs";

const seriesOf = (timings) => ({
  bucketMs: 10,
  buckets: timings.map((timing, index) => ({ startMs: index * 10, timing, runningMs: null, deaths: 0 })),
});
const chartWith = (scale) => CHARTS.find((chart) => chart.scale === scale);
const IDLE = Object.fromEntries(PHASES.map(({ phase }) => [phase, 0]));
const phases = (input, save) => ({ meanPhasesMs: { ...IDLE, input, save } });

test("a spike is cut to fit and keeps its proportions, so that ordinary bars stay readable", () => {
  const usual = phases(1, 2);
  const { values, cut } = toColumns(chartWith("stacked"), seriesOf([usual, usual, null, phases(1500, 500), usual]));
  expect(values.at(0)).toEqual([1, 1, null, 9, 1]);
  expect(values.at(-1)).toEqual([3, 3, null, 12, 3]);
  expect(cut).toEqual([{ timeMs: 35, total: 2000 }]);
});

test("a logarithmic scale is given gaps, but never a zero", () => {
  const { values } = toColumns(chartWith("budget"), seriesOf([{ maxMs: 0 }, null, { maxMs: 3 }]));
  expect(values[0]).toEqual([0.01, null, 3]);
});

test("a slow tick is drawn in every bucket that it ran in", () => {
  const series = seriesOf([{ maxMs: 9000 }, null, { maxMs: 3 }, { maxMs: 3 }]);
  for (const bucket of series.buckets.slice(1, 3)) bucket.runningMs = 9000;
  expect(toColumns(chartWith("budget"), series).values[0]).toEqual([9000, 9000, 9000, 3]);
});
