// A world file that tests fill with history.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { TICK_MS } from "@sexton/sim";
import { tinyCatalog } from "@sexton/sim/testing";
import { writeTogether } from "../connection/connect.ts";
import { saveTiming, zeroPhaseTimes } from "../history/timings.ts";
import type { TickTiming } from "../schema/index.ts";
import { openWorldWriter } from "../world/open.ts";

/** A midnight, so that every length of bucket starts on it. */
export const START_MS = Date.UTC(2030, 0, 1);

export function openHistory() {
  const dataDir = mkdtempSync(join(tmpdir(), "sexton-ops-"));
  const world = { worldId: "w", demo: false, seed: 1, catalog: tinyCatalog(), timeMs: START_MS };
  const { db, close } = openWorldWriter(dataDir, world);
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
      });
    },
    close() {
      close();
      rmSync(dataDir, { recursive: true });
    },
  };
}
