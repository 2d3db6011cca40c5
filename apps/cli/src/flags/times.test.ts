import { afterAll, expect, test, vi } from "vitest";
import { parsePeriod } from "./times.ts";

vi.stubEnv("TZ", "Europe/Berlin");
afterAll(() => vi.unstubAllEnvs());

const NOW = new Date("2026-03-30T10:00:00Z");

test.each([
  ["2026-03-14", "2026-03-13T23:00:00Z", 86_400_000],
  ["2026/3/14 UTC", "2026-03-14T00:00:00Z", 86_400_000],
  [" 2026-03-14  18:30 ", "2026-03-14T17:30:00Z", 60_000],
  ["2026-03-14, 6:30\u202fPM", "2026-03-14T17:30:00Z", 60_000],
  ["2026-03-14 12:05 am utc", "2026-03-14T00:05:00Z", 60_000],
  ["2026-03-14T18:30:15-05:30", "2026-03-15T00:00:15Z", 1000],
  ["2026-03-14 18:30 GMT+2", "2026-03-14T16:30:00Z", 60_000],
  ["2026-03-14T18:30:15.25Z", "2026-03-14T18:30:15.250Z", 1],
  ["9:15", "2026-03-30T07:15:00Z", 60_000],
  ["Yesterday", "2026-03-28T23:00:00Z", 23 * 3_600_000],
  ["yesterday 23:00", "2026-03-29T21:00:00Z", 60_000],
  ["2h", "2026-03-30T08:00:00Z", 1],
  ["1.5 days ago", "2026-03-28T22:00:00Z", 1],
  ["1773513015", "2026-03-14T18:30:15Z", 1000],
  ["1773513015250", "2026-03-14T18:30:15.250Z", 1],
])("%j starts at %s and lasts %i ms", (typed, start, lengthMs) => {
  const fromMs = Date.parse(start);
  expect(parsePeriod(typed, NOW)).toEqual({ fromMs, toMs: fromMs + lengthMs - 1 });
});

test.each([
  ["03/04/2026", "Either number could be the month"],
  ["2026-02-30", "no such date"],
  ["2026-13-01", "no such date"],
  ["2026-03-14 24:30", "no such date"],
  ["2026-03-14 18:30 EST", "It must be a time"],
  ["700", "It must be a time"],
  ["2 months ago", "It must be a time"],
  ["", "It must be a time"],
])("%j is refused: %s", (typed, why) => {
  expect(() => parsePeriod(typed, NOW)).toThrow(why);
});
