// A trial puts a real worker through one kind of trouble, for a few seconds.
import { WITH_CONTAINERS } from "@sexton/sim/testing";
import { Dice } from "../../../apps/worker/src/demo/dice.ts";
import { tinyManifests } from "../../faults/rig.ts";
import { TestWorker, type WorkerOptions } from "../../harness/index.ts";
import { has } from "../../tools/programs.ts";
import { RedisServer } from "../../tools/redis-server.ts";
import type { Tally } from "../auditor/tally.ts";
import { LiveWorld } from "../live-world.ts";

export interface Setting {
  dice: Dice;
  /** Counts all that happened. */
  seen: Tally;
  /** Starts a worker, by default on the tiny manifests, which is stopped with the trial. */
  start(options?: WorkerOptions): Promise<LiveWorld>;
}

/** Throws a `Finding` if a promise is broken. */
export type Trial = (setting: Setting) => Promise<void>;

/** The seed fixes what is sent and what goes wrong, but the timing is the machine's. */
export async function runSeeded(seed: number, seen: Tally, trial: Trial): Promise<void> {
  const dice = new Dice(seed);
  // Each start would otherwise spend seconds on its embedded queue.
  const redis = has("redis-server") ? await RedisServer.start() : undefined;
  const worlds: LiveWorld[] = [];
  const start = async (options?: WorkerOptions) => {
    const worker = await TestWorker.start({
      manifests: tinyManifests(WITH_CONTAINERS.rules),
      redisUrl: redis?.url,
      ...options,
    });
    const world = new LiveWorld(worker, dice, seen);
    worlds.push(world);
    return world;
  };
  try {
    await trial({ dice, seen, start });
  } finally {
    for (const world of worlds) await world.stop();
    await redis?.stop();
  }
}

export function shuffled<T>(dice: Dice, list: readonly T[]): T[] {
  return list
    .map((entry) => ({ entry, place: dice.fraction() }))
    .sort((a, b) => a.place - b.place)
    .map(({ entry }) => entry);
}
