import { expect, test } from "vitest";
import { restoredCounters } from "./restored-counters.ts";

const TODAY = Date.UTC(2026, 11, 1);
const DAY = 86_400_000;
const backup = (event, timeMs = TODAY) => ({
  timeMs,
  counters: { event, ledgerEntry: 7, death: 1, gravestone: 1, groundStack: 1, testPlayer: 0 },
});

test("a restore starts above any range of the first release, and leaves the ledger's position", () => {
  const firstRelease = 1e9 + TODAY * 100;
  const { ledgerEntry, ...moved } = restoredCounters(backup(5), TODAY + 1);
  expect([ledgerEntry, Math.min(...Object.values(moved)) > firstRelease]).toEqual([7, true]);
});

test.each([
  ["is at 1970", backup(5), 0],
  ["is behind the backup", backup(5), TODAY - DAY],
  ["is in the year 9999", backup(5), Date.UTC(9999, 0)],
  ["was ahead at an earlier restore", backup((TODAY + 365 * DAY) * 1000), TODAY + DAY],
  ["was in the year 9999 at the backup, and is at 1970", backup(5, Date.UTC(9999, 0)), 0],
])("when the clock %s, two restores get safe ranges that differ", (_name, meta, nowMs) => {
  const starts = [1, 2].map(() => restoredCounters(meta, nowMs).event);
  expect(starts[0]).not.toBe(starts[1]);
  for (const start of starts) {
    expect(start).toBeGreaterThan(meta.counters.event + 1e9);
    expect(Number.isSafeInteger(start + 1e14)).toBe(true);
  }
});

test("a backup whose ids leave no safe room is refused", () => {
  expect(() => restoredCounters(backup(9e15), TODAY)).toThrow("too large");
});
