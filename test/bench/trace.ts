// A trace, over HTTP from the built console, while the world is under load.
import type { Command } from "@sexton/protocol";
import type { Answers } from "@sexton/reader";
import type { TestWorker } from "../harness/index.ts";
import { freePort } from "../tools/programs.ts";
import type { Bench } from "./bench.ts";
import { startConsole } from "./console.ts";
import { figure, progress, report, spreadOf } from "./report.ts";
import { runWorkload } from "./run.ts";

const VICTIM = "victim";
const MULES = 200;
/** Each lot of coins changes hands once a tick, so that the trace's entries lie among those of the load. */
const LOTS = 20;
const HOPS = 50;
const COINS_IN_A_LOT = 1000;
const TICKS = HOPS + 40;
const RUNS = 5;
const TARGET_MS = 2000;

async function stageTheft(worker: TestWorker): Promise<void> {
  const mule = (index: number) => `mule-${index % MULES}`;
  const players = [VICTIM, ...Array.from({ length: MULES }, (_, index) => mule(index))];
  await worker.ok(...players.map((playerId): Command => ({ type: "player.join", playerId })), {
    type: "item.grant",
    playerId: VICTIM,
    itemId: "coins",
    quantity: LOTS * COINS_IN_A_LOT,
  });
  for (let hop = 0; hop < HOPS; hop++) {
    const trades = Array.from({ length: LOTS }, (_, lot): Command => {
      const [from, to] = [hop === 0 ? VICTIM : mule((hop - 1) * LOTS + lot), mule(hop * LOTS + lot)];
      return {
        type: "item.exchange",
        reason: "trade",
        moves: [{ from, to, itemId: "coins", quantity: COINS_IN_A_LOT }],
      };
    });
    await worker.ok(...trades);
  }
}

export async function benchTrace({ oldWorld, redisUrl }: Bench): Promise<void> {
  const world = oldWorld();
  const port = await freePort();
  const { call, stop } = await startConsole(world.dataDir, ["--worker-url", `http://127.0.0.1:${port}`]);
  const runs: { ms: number; trace: Answers["ledger"]["trace"] }[] = [];
  progress(`passing stolen coins among ${MULES} mules under load`);
  await runWorkload(world, {
    redisUrl,
    ticks: TICKS,
    clock: "realtime",
    port,
    async meanwhile(worker, signal) {
      await stageTheft(worker);
      while (runs.length < RUNS && !signal.aborted) {
        const startedAt = performance.now();
        // The window is all of history, so that finding the start is measured too.
        const trace = (await call("query", "ledger.trace", { player: VICTIM, from: 0 })) as Answers["ledger"]["trace"];
        runs.push({ ms: performance.now() - startedAt, trace });
      }
    },
  }).finally(stop);
  if (runs.length === 0) throw new Error("The load ended before the theft did");

  const { median, max } = spreadOf(runs.map(({ ms }) => ms));
  const followed = Math.min(...runs.map(({ trace }) => trace.transactions));
  const whole = runs.every(({ trace }) => trace.ends.every(({ state }) => state === "held"));
  report(
    `A trace through ${figure(followed)} transactions and ${MULES} holders on the old world, under load, ${world.game.name}`,
    `Median ${figure(median)} ms, slowest of ${runs.length} ${figure(max)} ms`,
    { target: "1,000 in under 2 s", met: whole && followed >= LOTS * HOPS && max < TARGET_MS },
  );
}
