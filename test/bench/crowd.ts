// Many worlds' players in one, on the real clock.

import { listCheckpoints, openWorldReader, readMeta, type TickTiming } from "@sexton/db";
import { TICK_MS } from "@sexton/sim";
import { closingAfter } from "@sexton/sqlite";
import type { Bench } from "./bench.ts";
import { REAL } from "./game.ts";
import { describe, figure, progress, report, spreadOf } from "./report.ts";
import { durationsOf, runWorkload } from "./run.ts";
import { DAY_MS, warmWorld } from "./worlds.ts";

const CROWD = 20_000;
const TICKS = 150;
/** Starts the run about 50 ticks before the hourly checkpoint of tick 6,000. */
const SKIP_TICKS = 5900;
const CAPACITY_STEP = 5000;
const CAPACITY_TARGET = 15_000;
const CAPACITY_TICKS = 60;

const overrunsIn = (timings: TickTiming[]) => timings.filter(({ durationMs }) => durationMs > TICK_MS).length;

export async function benchCrowd({ games, redisUrl }: Bench): Promise<void> {
  const game = games.at(-1) ?? REAL;
  progress(`running 20,000 players for ${TICKS} ticks, which takes ${(TICKS * TICK_MS) / 60_000} minutes`);
  const world = warmWorld(game, CROWD, { ageMs: 40 * DAY_MS, skipTicks: SKIP_TICKS });
  const timings = await runWorkload(world, { redisUrl, ticks: TICKS, clock: "realtime" });
  const [hourly, pruned] = closingAfter(openWorldReader(world.dataDir), (db) => [
    listCheckpoints(db).filter(({ reason }) => reason === "hourly").length,
    readMeta(db).prunedThroughEntry,
  ]);

  const spread = spreadOf(durationsOf(timings));
  const commands = timings.reduce((sum, timing) => sum + timing.commands, 0) / timings.length;
  report(
    `Durable tick, 20,000 players, ${timings.length} ticks of ${figure(commands)} commands, ${hourly} checkpoint, ${figure(pruned)} entries pruned, ${game.name}`,
    `${describe(spread)}, worst ${figure(spread.max)} ms; ${overrunsIn(timings)} over ${TICK_MS} ms`,
    { target: `None over ${TICK_MS} ms`, met: overrunsIn(timings) === 0 && hourly > 0 && pruned > 0 },
  );
}

/** Goes down from 20,000 until a run has no overrun, and the worker keeps up with the game. */
export async function benchCapacity({ games, redisUrl }: Bench): Promise<void> {
  for (const game of games) {
    let [players, ticks] = [CROWD, ""];
    for (; players > 0; players -= CAPACITY_STEP) {
      const timings = await runWorkload(warmWorld(game, players), {
        redisUrl,
        ticks: CAPACITY_TICKS,
        clock: "realtime",
      });
      const elapsedMs = (timings.at(-1)?.timeMs ?? 0) - (timings[0]?.timeMs ?? 0);
      ticks = describe(spreadOf(durationsOf(timings)));
      if (overrunsIn(timings) === 0 && elapsedMs < (CAPACITY_TICKS + 3) * TICK_MS) break;
      progress(
        `${figure(players)} players are too many: ${ticks}, ${overrunsIn(timings)} overruns in ${figure(elapsedMs / 1000)} s`,
      );
    }
    report(
      `Most players with no overrun in ${CAPACITY_TICKS} ticks, from ${figure(CROWD)} down in steps of ${figure(CAPACITY_STEP)}, ${game.name}`,
      `${figure(players)}, at ${ticks}`,
      { target: figure(CAPACITY_TARGET), met: players >= CAPACITY_TARGET },
    );
  }
}
