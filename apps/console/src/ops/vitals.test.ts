import { expect, test } from "vitest";
import { judgeVitals } from "./vitals";

const NOW_MS = 10_000_000;
const WORKER = {
  clock: "realtime",
  nowMs: NOW_MS,
  startedAtMs: 0,
  problem: null,
  lastCommandAtMs: NOW_MS - 300,
  commandsWaiting: 0,
  unsavedPlayers: 0,
  retryQueue: { up: true, depth: 0, limit: 100 },
  ledgerCheck: { atMs: NOW_MS - 1000, imbalance: 0 },
};
const LAST_MINUTE = {
  ticks: 100,
  overruns: 0,
  p50Ms: 3,
  p99Ms: 9,
  maxMs: 12,
  playersOnline: 40,
  stoppedMs: 0,
  throughMs: NOW_MS,
};

/** The vitals that are not good, as "tone value". */
function concerns({ worker = {}, lastMinute = {}, fault = null }) {
  const health = { fault, worker: worker && { ...WORKER, ...worker }, lastTick: { tick: 7, timeMs: NOW_MS } };
  return judgeVitals(health, { ...LAST_MINUTE, ...lastMinute }, NOW_MS)
    .filter(({ tone }) => tone !== "good")
    .map(({ tone, value }) => `${tone} ${value}`);
}

test.each([
  ["a healthy world raises nothing", {}, []],
  ["an overrun is lag", { lastMinute: { overruns: 1 } }, ["warn Lagging"]],
  ["an interruption that has just ended is lag", { lastMinute: { stoppedMs: 66_000 } }, ["warn Lagging"]],
  [
    "timings from before a stall vouch for nothing",
    { lastMinute: { throughMs: NOW_MS - 25_000 } },
    ["neutral Ticking"],
  ],
  ["a p99 near the budget warns", { lastMinute: { p99Ms: 500 } }, ["warn 500 ms"]],
  ["a game unheard for a minute is silent", { worker: { lastCommandAtMs: NOW_MS - 61_000 } }, ["warn Silent"]],
  ["a game never heard is silent", { worker: { lastCommandAtMs: null } }, ["warn Silent"]],
  ["an idle manual clock is no fault", { worker: { clock: "manual", lastCommandAtMs: 0 } }, ["neutral Silent"]],
  [
    "a game that ends no tick is silent, and the worker is not to blame",
    { worker: { clock: "game", gameSilentSinceMs: NOW_MS - 5000 } },
    ["neutral Waiting", "warn Silent"],
  ],
  [
    "a game that ends empty ticks is not silent",
    { worker: { clock: "game", gameSilentSinceMs: null, lastCommandAtMs: 0 } },
    [],
  ],
  ["a nearly full queue is bad", { worker: { retryQueue: { up: true, depth: 80, limit: 100 } } }, ["bad 80 of 100"]],
  ["a lost queue is not an empty one", { worker: { retryQueue: { up: false, depth: 0 } } }, ["warn Unreachable"]],
  ["an unsaved player warns", { worker: { unsavedPlayers: 1 } }, ["warn 0 of 100"]],
  ["an imbalance is bad", { worker: { ledgerCheck: { atMs: NOW_MS, imbalance: 2 } } }, ["bad Off by 2"]],
  ["an old recount vouches for nothing", { worker: { ledgerCheck: { atMs: 0, imbalance: 0 } } }, ["warn Overdue"]],
])("%s", (_, situation, expected) => {
  expect(concerns(situation)).toEqual(expected);
});

test.each([
  ["stalled", { problem: "Ticks are stalled" }],
  ["unreachable", null],
])("nothing is green while the worker is %s", (_, worker) => {
  const found = concerns({ worker, fault: { state: "Stopped" } });
  expect(found).toHaveLength(5);
  expect(found[0]).toBe("bad Stopped");
});
