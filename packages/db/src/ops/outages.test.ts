import { lte } from "drizzle-orm";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { tickTimings } from "../schema/index.ts";
import { readTickHealth } from "../support/tick-health.ts";
import { readInterruptions, readSeries, readSlowestTicks, summariseLastMinute } from "./index.ts";
import { openHistory, START_MS } from "./testing.ts";

const MINUTE = 60_000;
const DAY = 1440 * MINUTE;
const around = (atMs, eitherSideMs = 1000) => ({ fromMs: atMs - eitherSideMs, toMs: atMs + eitherSideMs });

let history: ReturnType<typeof openHistory>;
let db: typeof history.db;
let clock: typeof history.clock;
beforeEach(() => {
  history = openHistory();
  ({ db, clock } = history);
  run(290);
});
afterEach(() => history.close());

/** A real clock is always a little late. */
function run(ticks, timing = {}) {
  history.run(ticks, () => ({ latenessMs: 0.1, ...timing }));
}

/** One tick whose commit fails for this long while the wall clock jumps, and the late tick after it. */
function blockCommits(durationMs, jumpMs = 0) {
  run(1, { durationMs });
  clock.nowMs += jumpMs;
  const toMs = clock.nowMs;
  run(1, { latenessMs: durationMs - 600 });
  return { fromMs: toMs - durationMs, toMs };
}

function freeze(lateMs, jumpMs = 0) {
  clock.nowMs += lateMs + jumpMs;
  const toMs = clock.nowMs;
  run(1, { latenessMs: lateMs });
  return { fromMs: toMs - lateMs - 597, toMs };
}

function prune() {
  run(300);
  db.delete(tickTimings)
    .where(lte(tickTimings.tick, clock.tick - 100))
    .run();
}

const everything = () => ({ fromMs: START_MS, toMs: clock.nowMs });
const zoomsOn = ({ fromMs, toMs }) => [around(fromMs), around((fromMs + toMs) / 2), around(toMs)];
const healthAt = (atMs) => readTickHealth(db, atMs, clock.nowMs);

describe.each([25_000, 66_000, 15 * MINUTE])("commits that fail for %i ms", (durationMs) => {
  test("are one interruption and the slowest tick, from any stretch that they overlap, pruned or not", () => {
    const outage = blockCommits(durationMs);
    for (const [kind, then] of [
      ["commit", () => {}],
      ["commit", () => run(200)],
      ["stall", prune],
    ]) {
      then();
      for (const stretch of [everything(), ...zoomsOn(outage)]) {
        expect(readInterruptions(db, stretch)).toEqual([{ kind, ...outage }]);
        expect(readSlowestTicks(db, stretch, 1)).toMatchObject([{ tick: 291, durationMs }]);
      }
      expect(readInterruptions(db, around(outage.fromMs - 2000))).toEqual([]);
      expect(readInterruptions(db, around(outage.toMs + 2000))).toEqual([]);
    }
  });

  test("are charted for as long as they lasted, and counted once", () => {
    const outage = blockCommits(durationMs);
    run(200);
    for (const stretch of [around(outage.fromMs, 60 * MINUTE), everything(), ...zoomsOn(outage)]) {
      const { buckets } = readSeries(db, stretch);
      const during = ({ startMs }) => startMs > outage.fromMs && startMs < outage.toMs;
      expect(buckets.map(({ runningMs }) => runningMs)).toEqual(buckets.map((at) => (during(at) ? durationMs : null)));
    }
    expect(readSeries(db, everything()).buckets.filter(({ timing }) => timing?.overruns)).toHaveLength(1);
  });

  test("count in the minute after they end, and no longer", () => {
    blockCommits(durationMs);
    run(90);
    expect(summariseLastMinute(db, clock.nowMs)).toMatchObject({ stoppedMs: durationMs, p99Ms: durationMs });
    run(20);
    expect(summariseLastMinute(db, clock.nowMs)).toMatchObject({ stoppedMs: 0, overruns: 0 });
  });

  test("get the same verdict on a death's page, pruned or not", () => {
    const { fromMs, toMs } = blockCommits(durationMs);
    for (const then of [() => run(100), prune]) {
      then();
      const lag = { overruns: 1, slowestMs: durationMs, stoppedMs: 0 };
      expect(healthAt(fromMs - 3000)).toMatchObject({ verdict: "lagged_after", ...lag });
      for (const atMs of [fromMs, toMs]) expect(healthAt(atMs)).toMatchObject({ verdict: "lagged", ...lag });
    }
  });

  test("and end in a kill are one restart, up to the first tick, however many starts that took", () => {
    const fromMs = clock.nowMs - 597;
    history.loseTick();
    history.restart(durationMs);
    history.restart(4000);
    clock.nowMs += 20_000;
    const outage = { fromMs, toMs: clock.nowMs };
    run(5);
    for (const stretch of [everything(), ...zoomsOn(outage)])
      expect(readInterruptions(db, stretch)).toEqual([{ kind: "restart", ...outage }]);
    const stoppedMs = outage.toMs - fromMs;
    expect(summariseLastMinute(db, clock.nowMs)).toMatchObject({ stoppedMs });
    expect(healthAt(outage.toMs)).toMatchObject({ verdict: "lagged", stoppedMs });
    prune();
    expect(healthAt(outage.toMs).verdict).toBe("lagged");
  });
});

test("commits that fail at tick after tick are one interruption", () => {
  const fromMs = clock.nowMs;
  run(1, { durationMs: 8000 });
  run(19, { durationMs: 8000, latenessMs: 7400 });
  expect(readInterruptions(db, everything())).toEqual([{ kind: "commit", fromMs, toMs: clock.nowMs }]);
});

test.each([3000, 10 * MINUTE])("a pause of %i ms is found from a stretch that holds either end, or neither", (ms) => {
  const pause = freeze(ms);
  run(200);
  for (const stretch of zoomsOn(pause)) expect(readInterruptions(db, stretch)).toEqual([{ kind: "pause", ...pause }]);
});

test("a manual clock's waits are no interruption", () => {
  clock.nowMs += 10 * MINUTE;
  run(1, { latenessMs: 0 });
  expect(readInterruptions(db, everything())).toEqual([]);
});

describe("a wall clock that jumps", () => {
  test.each([20_000, DAY])("forward by %i ms is named as that, and is no lag", (jumpMs) => {
    clock.nowMs += jumpMs;
    const atMs = clock.nowMs;
    run(20);
    expect(summariseLastMinute(db, clock.nowMs).stoppedMs).toBe(0);
    run(200);
    expect(readInterruptions(db, everything()).map(({ kind }) => kind)).toEqual(["clock"]);
    expect(healthAt(atMs)).toMatchObject({ verdict: "unknown", stoppedMs: 0, clockJumpMs: jumpMs });
  });

  test("back is no interruption, and brings no old one into the last minute", () => {
    const outage = blockCommits(25_000);
    run(300);
    clock.nowMs = outage.toMs - MINUTE;
    run(210);
    expect(readInterruptions(db, { fromMs: START_MS, toMs: START_MS + DAY })).toEqual([{ kind: "commit", ...outage }]);
    expect(summariseLastMinute(db, clock.nowMs)).toMatchObject({ stoppedMs: 0, overruns: 0 });
  });

  describe.each([3 * DAY, -3 * DAY])("by %i ms", (jumpMs) => {
    test.each([
      ["commit", blockCommits],
      ["pause", freeze],
    ])("in an interruption of the kind %s leaves it its length, ending where its deaths are", (kind, interrupt) => {
      const outage = interrupt(66_000, jumpMs);
      run(5);
      expect(summariseLastMinute(db, clock.nowMs).stoppedMs).toBe(outage.toMs - outage.fromMs);
      run(200);
      expect(readInterruptions(db, around(outage.toMs))).toEqual([{ kind, ...outage }]);
      expect(healthAt(outage.toMs).verdict).toBe("lagged");
    });
  });

  test("back over pruned minutes keeps their stalls", () => {
    const outage = blockCommits(25_000);
    prune();
    clock.nowMs = outage.fromMs - MINUTE;
    run(300);
    expect(readInterruptions(db, around(outage.fromMs))).toEqual([{ kind: "stall", ...outage }]);
  });
});
