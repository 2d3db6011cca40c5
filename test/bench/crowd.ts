// Many worlds' players in one, on the real clock.
import { closingAfter, listCheckpoints, openWorldReader, readMeta, type TickTiming } from "@sexton/db";
import { TICK_MS } from "@sexton/sim";
import { describe, figure, progress, report, spreadOf } from "./report.ts";
import { durationsOf, runWorkload } from "./run.ts";
import { DAY_MS, warmWorld } from "./worlds.ts";

const CROWD = 20_000;
const TICKS = 500;
/** Starts the run about 150 ticks before the hourly checkpoint of tick 6,000. */
const SKIP_TICKS = 5800;
const CAPACITY_STEP = 5000;
const CAPACITY_TICKS = 60;

const overrunsIn = (timings: TickTiming[]) => timings.filter(({ durationMs }) => durationMs > TICK_MS).length;

export async function benchCrowd(redisUrl: string): Promise<void> {
  progress(`running 20,000 players for ${TICKS} ticks, which takes ${(TICKS * TICK_MS) / 60_000} minutes`);
  const world = warmWorld(CROWD, { ageMs: 40 * DAY_MS, skipTicks: SKIP_TICKS });
  const timings = await runWorkload(world, { redisUrl, ticks: TICKS, clock: "realtime" });
  const [hourly, pruned] = closingAfter(openWorldReader(world.dataDir), (db) => [
    listCheckpoints(db).filter(({ reason }) => reason === "hourly").length,
    readMeta(db).prunedThroughEntry,
  ]);

  const spread = spreadOf(durationsOf(timings));
  const commands = timings.reduce((sum, timing) => sum + timing.commands, 0) / timings.length;
  report(
    `Durable tick, 20,000 players, ${timings.length} ticks of ${figure(commands)} commands, ${hourly} checkpoint, ${pruned} entries pruned`,
    `${describe(spread)}, worst ${figure(spread.max)} ms; ${overrunsIn(timings)} over ${TICK_MS} ms (target 0)`,
    overrunsIn(timings) === 0 && hourly > 0 && pruned > 0,
  );
}

/** Goes up from 20,000 until a run has an overrun or the worker falls behind the game, or down until neither happens. */
export async function benchCapacity(redisUrl: string): Promise<void> {
  const holds = async (players: number) => {
    progress(`trying ${players} players`);
    const timings = await runWorkload(warmWorld(players), { redisUrl, ticks: CAPACITY_TICKS, clock: "realtime" });
    const elapsedMs = (timings.at(-1)?.timeMs ?? 0) - (timings[0]?.timeMs ?? 0);
    return overrunsIn(timings) === 0 && elapsedMs < (CAPACITY_TICKS + 3) * TICK_MS;
  };
  let players = CROWD;
  if (await holds(players)) while (await holds(players + CAPACITY_STEP)) players += CAPACITY_STEP;
  else
    do players -= CAPACITY_STEP;
    while (players > 0 && !(await holds(players)));
  report(`Most players with no overrun in ${CAPACITY_TICKS} ticks, in steps of ${CAPACITY_STEP}`, String(players));
}
