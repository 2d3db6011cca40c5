// A world file that tests fill with history.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { TICK_MS } from "@sexton/sim";
import { tinyCatalog } from "@sexton/sim/testing";
import { type Db, writeTogether } from "@sexton/sqlite";
import { saveTiming, zeroPhaseTimes } from "../history/timings.ts";
import { checkpoints, type TickTiming, world } from "../schema/index.ts";
import { openWorldWriter } from "../world/open.ts";

/** A midnight, so that every length of bucket starts on it. */
export const START_MS = Date.UTC(2030, 0, 1);

export function saveStart(db: Db, tick: number, timeMs: number): void {
  db.insert(checkpoints)
    .values({ tick, timeMs, reason: "start", simulationVersion: 1, catalogId: 1, state: Buffer.alloc(1) })
    .run();
}

export function openHistory() {
  const dataDir = mkdtempSync(join(tmpdir(), "sexton-ops-"));
  const ifNew = { worldId: "w", demo: false, seed: 1, catalog: tinyCatalog(), timeMs: START_MS };
  const { db, close } = openWorldWriter(dataDir, ifNew);
  const clock = { tick: 0, nowMs: START_MS };
  return {
    db,
    clock,
    /** Stores ticks of 3 ms, or as `vary` says, each as soon after the last as a real clock would run it. */
    run(ticks: number, vary: (tick: number) => Partial<TickTiming> = () => ({})) {
      writeTogether(db, () => {
        for (let left = ticks; left > 0; left--) {
          const tick = ++clock.tick;
          const usual = { tick, timeMs: clock.nowMs, durationMs: 3, latenessMs: 0, commands: 2, playersOnline: 5 };
          const timing = { ...usual, ...vary(tick) };
          saveTiming(db, { ...timing, phasesMs: { ...zeroPhaseTimes(), commit: timing.durationMs } });
          clock.nowMs += Math.max(TICK_MS, timing.durationMs);
        }
        db.update(world)
          .set({ tick: clock.tick, timeMs: clock.nowMs - TICK_MS })
          .run();
      });
    },
    /** A tick whose timing a crash kept from being stored. */
    loseTick() {
      clock.tick++;
      clock.nowMs += TICK_MS;
    },
    restart(downMs: number) {
      clock.nowMs += downMs;
      saveStart(db, clock.tick, clock.nowMs);
    },
    close() {
      close();
      rmSync(dataDir, { recursive: true });
    },
  };
}
