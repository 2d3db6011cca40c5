import { expect, test } from "vitest";
import { Tally } from "./auditor/tally.ts";
import { LINE_FAULTS } from "./trials/bad-line.ts";
import { runTrial } from "./trials/index.ts";

test.for([
  ["a clock that jumps by days forgets no young id or history", "clock-jumps", ["requests sent again"]],
  ["what a client sends in order takes effect in order, through any trouble", "outages", ["outages", ...LINE_FAULTS]],
  ["a game's clock ticks once for each endTick, through any trouble", "game-clock", ["outages", ...LINE_FAULTS]],
  [
    "an import that is cut short and repeated makes each account once",
    "imports",
    ["imports cut short by a kill of the import", "imports cut short by a kill of the worker"],
  ],
  ["a reload under load happens whole or not at all", "reloads", ["reloads", "kills around a reload"]],
  ["no restore of a backup pays a request twice or reuses a number", "backups", ["approvals during a backup"]],
  ["an oversized request runs nothing, and the worker carries on", "oversized-requests", ["oversized requests"]],
  ["a burst of timers carries over in order", "timer-bursts", ["timers carried over"]],
])("%s", async ([, trial, troubles]) => {
  const seen = new Tally();
  await runTrial(trial, 1, seen);
  expect(troubles.filter((trouble) => seen.get(trouble) === 0)).toEqual([]);
});
