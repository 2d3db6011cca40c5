import { writeTogether } from "@sexton/sqlite";
import { lte } from "drizzle-orm";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { audit, tickTimings } from "../schema/index.ts";
import { saveDeaths } from "../world/deaths.ts";
import {
  readDeathsDuring,
  readInterruptions,
  readRetryFailures,
  readSeries,
  readSlowestTicks,
  summariseLastMinute,
} from "./index.ts";
import { openHistory, START_MS } from "./testing.ts";

const MINUTE = 60_000;
const between = (fromMs, toMs) => ({ fromMs: START_MS + fromMs, toMs: START_MS + toMs });

let history: ReturnType<typeof openHistory>;
let db: typeof history.db;
beforeEach(() => {
  history = openHistory();
  db = history.db;
});
afterEach(() => history.close());

function die(serial, afterMs, more = {}) {
  const who = { deathId: `death_${serial}`, playerId: `p${serial}`, test: false, wasOnline: true, killerId: null };
  const where = { tick: 1, timeMs: START_MS + afterMs, zoneType: "WILDERNESS", position: { x: 0, y: 0, z: 0 } };
  const what = {
    killedBy: "lag",
    lock: null,
    respawnedTick: 6,
    gravestoneId: null,
    groundItemIds: [],
    carried: [],
    fates: [],
  };
  writeTogether(db, () => saveDeaths(db, [{ ...who, ...where, ...what, ...more }]));
}

const prune = (throughTick) => db.delete(tickTimings).where(lte(tickTimings.tick, throughTick)).run();
const ticksIn = ({ buckets }) => buckets.reduce((sum, { timing }) => sum + (timing?.ticks ?? 0), 0);

describe("a series", () => {
  test.each([
    [5, 2000],
    [15, 5000],
    [60, MINUTE],
    [360, 2 * MINUTE],
    [1440, 5 * MINUTE],
  ])("of %i minutes counts every tick once, the unfinished minute's too, and keeps a spike", (minutes, bucketMs) => {
    history.run(430, (tick) => (tick === 420 ? { durationMs: 2000 } : {}));
    const series = readSeries(db, between(0, minutes * MINUTE));
    expect(series.bucketMs).toBe(bucketMs);
    expect(ticksIn(series)).toBe(430);
    const spikes = series.buckets.filter(({ timing }) => timing?.maxMs === 2000);
    expect(spikes).toMatchObject([{ timing: { overruns: 1, p50Ms: 3 } }]);
  });

  test("has gaps, not zeros, where the worker was down", () => {
    history.run(100);
    history.restart(2 * MINUTE);
    history.run(100);
    const { buckets } = readSeries(db, between(0, 60 * MINUTE));
    expect(buckets.slice(0, 4).map(({ timing }) => timing?.ticks ?? timing)).toEqual([100, null, null, 100]);
  });

  test("keeps its buckets where they are as its stretch slides", () => {
    history.run(300);
    const [before, after] = [0, 1700].map((slideMs) => readSeries(db, between(slideMs, 15 * MINUTE + slideMs)));
    expect(after.buckets.slice(0, 100)).toEqual(before.buckets.slice(0, 100));
  });

  test("weighs each minute's phases by its ticks", () => {
    history.run(100, () => ({ durationMs: 10 }));
    history.run(25, () => ({ durationMs: 60 }));
    const [first] = readSeries(db, between(0, 360 * MINUTE)).buckets;
    expect(first.timing).toMatchObject({ ticks: 125, p99Ms: 60, meanPhasesMs: { commit: 20 }, commands: 250 });
  });

  test("falls back on minutes once its ticks are pruned", () => {
    history.run(1000);
    prune(250);
    const series = readSeries(db, between(0, 5 * MINUTE));
    expect([series.bucketMs, ticksIn(series)]).toEqual([MINUTE, 500]);
  });

  test("counts the deaths of each bucket, without test deaths", () => {
    for (const [index, afterMs] of [0, 4999, 5000].entries()) die(index + 1, afterMs);
    die(4, 5001, { test: true });
    const { buckets } = readSeries(db, between(0, 15 * MINUTE));
    expect(buckets.slice(0, 3).map((bucket) => bucket.deaths)).toEqual([2, 1, 0]);
  });
});

describe("the slowest ticks", () => {
  test("are those that reading every tick would find, wherever the stretch cuts a minute", () => {
    history.run(3050, (tick) => ({ durationMs: ((tick * 7919) % 5003) / 10 }));
    const all = db.select().from(tickTimings).all();
    for (let cutMs = 0; cutMs < 14 * MINUTE; cutMs += 37_000) {
      const stretch = between(cutMs, 31 * MINUTE - cutMs);
      const expected = all
        .filter(({ timeMs, durationMs }) => Math.round(timeMs + durationMs) > stretch.fromMs && timeMs < stretch.toMs)
        .sort((a, b) => b.durationMs - a.durationMs);
      expect(readSlowestTicks(db, stretch, 5)).toEqual(expected.slice(0, 5));
    }
  });

  test("outlive their timings, without their phases", () => {
    history.run(300, (tick) => (tick === 51 ? { durationMs: 500 } : {}));
    prune(200);
    const [slowest] = readSlowestTicks(db, between(0, 5 * MINUTE), 3);
    expect(slowest).toEqual({ tick: 51, timeMs: START_MS + 30_000, durationMs: 500 });
  });
});

describe("an interruption", () => {
  test("by a restart runs from the last tick's end, and is found from any stretch that it overlaps", () => {
    history.restart(0);
    history.run(100);
    history.restart(10 * MINUTE);
    history.run(100);
    const outage = { kind: "restart", ...between(59_403, 11 * MINUTE) };
    expect(readInterruptions(db, between(0, 20 * MINUTE))).toEqual([outage]);
    expect(readInterruptions(db, between(4 * MINUTE, 5 * MINUTE))).toEqual([outage]);
    expect(readInterruptions(db, between(0, 30_000))).toEqual([]);
  });

  test("is a frozen worker's pause, but not the lateness that follows a slow tick", () => {
    history.run(1, () => ({ durationMs: 3000 }));
    history.run(1, () => ({ latenessMs: 2400 }));
    history.clock.nowMs += 8000;
    history.run(1, () => ({ latenessMs: 8000 }));
    expect(readInterruptions(db, between(0, MINUTE))).toEqual([{ kind: "pause", ...between(3003, 11_600) }]);
  });
});

describe("the deaths of a stretch", () => {
  test("page through a tick that killed many, missing and repeating none", () => {
    die(1, -1);
    for (let serial = 2; serial <= 8; serial++) die(serial, 0);
    die(9, 1000);
    const first = readDeathsDuring(db, between(0, 1000), { limit: 4 });
    const second = readDeathsDuring(db, between(0, 1000), { limit: 4, after: first.nextAfter });
    expect([...first.rows, ...second.rows].map(({ serial }) => serial)).toEqual([2, 3, 4, 5, 6, 7, 8]);
    expect(second).toMatchObject({ total: 7, nextAfter: undefined });
  });

  test("value only what the player has not got", () => {
    const fates = ["kept", "recovered", "restored", "taken", "gravestone"].map((fate, index) => ({
      itemId: "shark",
      quantity: 10 ** index,
      fate,
      tick: 1,
    }));
    die(1, 0, { carried: [{ itemId: "shark", name: "Shark", quantity: 11_111, value: 2 }], fates });
    expect(readDeathsDuring(db, between(0, 1), { limit: 1 }).rows).toMatchObject([{ missingValue: 22_000 }]);
  });
});

test("retry failures of every kind come newest first, with a count of them all", () => {
  const actions = ["DEATH_PERSIST_DESYNC", "DEATH_PERSIST_RETRY_QUEUE_FULL", "LOOT_FAILED"];
  for (let id = 1; id <= 9; id++) {
    const row = { id, tick: id, timeMs: id, action: actions[id % 3], success: false, details: {}, hash: "" };
    db.insert(audit).values(row).run();
  }
  const { rows, total } = readRetryFailures(db, 2, 3);
  expect([rows.map(({ id }) => id), total]).toEqual([[9, 7, 6], 5]);
});

test("the last minute leaves out older ticks", () => {
  history.run(150, (tick) => (tick === 10 ? { durationMs: 900 } : { playersOnline: tick }));
  expect(summariseLastMinute(db, history.clock.nowMs)).toMatchObject({ ticks: 100, overruns: 0, playersOnline: 150 });
});

test("no query reads the whole of a table that grows with time", () => {
  history.run(150, () => ({ latenessMs: 700 }));
  history.restart(MINUTE);
  die(1, 0);
  const prepare = vi.spyOn(db.$client, "prepare");
  for (const stretch of [between(0, 15 * MINUTE), between(0, 1440 * MINUTE)]) {
    readSeries(db, stretch);
    readSlowestTicks(db, stretch, 10);
    readInterruptions(db, stretch);
    readDeathsDuring(db, stretch, { after: 1, limit: 8 });
  }
  readRetryFailures(db, 0, 5);
  summariseLastMinute(db, START_MS);

  const queries = [...new Set(prepare.mock.calls.map(([query]) => query))];
  const scanning = queries.filter((query) => {
    const plan = db.$client.prepare(`explain query plan ${query}`).all(Array.from(query.matchAll(/\?/g), () => 1));
    return plan.some(({ detail }) => /^SCAN (tick_timings|tick_minutes|deaths|audit|players)/.test(detail));
  });
  // SQLite calls it a scan to step back from a table's last row.
  expect(scanning).not.toEqual([]);
  expect(
    scanning.filter((query) => !/from "tick_timings" order by "tick_timings"."tick" desc limit/.test(query)),
  ).toEqual([]);
});
