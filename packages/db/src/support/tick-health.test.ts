import { TICK_MS } from "@sexton/sim";
import { lt } from "drizzle-orm";
import { expect, test } from "vitest";
import { saveTiming, zeroPhaseTimes } from "../history/timings.ts";
import { saveStart } from "../ops/testing.ts";
import { tickTimings, world } from "../schema/index.ts";
import { StoredWorld } from "./stored-world.fixture.ts";
import { readTickHealth } from "./tick-health.ts";

const DEATH_TICK = 150;

interface Trouble {
  /** By tick: how long it took, or how long nothing ran before it. */
  slow?: Record<number, number>;
  down?: Record<number, number>;
  ticks?: number;
  /** A tick whose timing a crash lost. */
  lost?: number;
}

function run({ slow = {}, down = {}, ticks = 400, lost }: Trouble) {
  const { db } = new StoredWorld();
  let [timeMs, deathMs] = [0, 0];
  for (let tick = 1; tick <= ticks; tick++) {
    const durationMs = slow[tick] ?? 5;
    timeMs += down[tick] ?? 0;
    if (down[tick]) saveStart(db, tick - 1, timeMs);
    if (tick === DEATH_TICK) deathMs = timeMs;
    const idle = { latenessMs: 0, phasesMs: zeroPhaseTimes(), commands: 0, playersOnline: 0 };
    if (tick === ticks) db.update(world).set({ tick, timeMs }).run();
    else if (tick !== lost) saveTiming(db, { tick, timeMs, durationMs, ...idle });
    timeMs += Math.max(TICK_MS, durationMs);
  }
  return {
    health: (laterMs = 0) => readTickHealth(db, deathMs, timeMs + laterMs),
    prune: () =>
      db
        .delete(tickTimings)
        .where(lt(tickTimings.tick, ticks - 5))
        .run(),
  };
}

test("lag outside the minute around the death doesn't count", () => {
  const health = run({ slow: { 20: 5000 }, down: { 300: 9000 } }).health();
  expect(health).toMatchObject({ verdict: "steady", overruns: 0, slowestMs: 5, stoppedMs: 0 });
  expect(health.detail?.ticks).toHaveLength(100);
});

test.each([
  [DEATH_TICK - 10, "lagged"],
  [DEATH_TICK, "lagged"],
  [DEATH_TICK + 1, "lagged_after"],
])("a 2 s tick at %i is no gap, and gives the verdict %s", (tick, verdict) => {
  expect(run({ slow: { [tick]: 2000 } }).health()).toMatchObject({
    verdict,
    overruns: 1,
    slowestMs: 2000,
    stoppedMs: 0,
  });
});

test("an outage or a slow tick that began before the minute still counts", () => {
  const [down, slow] = [{ [DEATH_TICK]: 600_000 }, { [DEATH_TICK - 1]: 45_000 }];
  expect(run({ down }).health()).toMatchObject({ verdict: "lagged", stoppedMs: 600_595 });
  expect(run({ slow }).health()).toMatchObject({ verdict: "lagged", slowestMs: 45_000 });
});

test("a tick with no stored timing is not a gap", () => {
  expect(run({ lost: DEATH_TICK - 1 }).health().verdict).toBe("steady");
});

test("a worker that has been down since the death shows as a gap up to now", () => {
  const { health } = run({ ticks: DEATH_TICK });
  expect(health().verdict).toBe("steady");
  expect(health(20_000)).toMatchObject({ verdict: "lagged_after", stoppedMs: 20_000 });
});

test.each<[Trouble, object]>([
  [{}, { verdict: "steady" }],
  [{ slow: { [DEATH_TICK]: 2000 } }, { verdict: "lagged", slowestMs: 2000, stoppedMs: 0 }],
  [{ down: { [DEATH_TICK]: 12_000 } }, { verdict: "lagged", stoppedMs: 12_000 }],
])("once the ticks are pruned, the minutes give the verdict: %j", (trouble, expected) => {
  const { health, prune } = run(trouble);
  prune();
  expect(health()).toMatchObject({ ...expected, detail: null });
});
