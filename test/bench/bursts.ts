// The worst single ticks, durable, through the API of the built worker.
import type { Command } from "@sexton/protocol";
import { DEFAULT_RULES, TICK_MS } from "@sexton/sim";
import { v7 as uuid } from "uuid";
import { TestWorker } from "../harness/index.ts";
import type { Bench } from "./bench.ts";
import { writeManifests } from "./game.ts";
import { inBatches } from "./game-server.ts";
import { figure, reportBeside, spreadOf } from "./report.ts";
import { tileFor } from "./simulation.ts";
import { durationsAt } from "./turns.ts";
import { Workload } from "./workload.ts";

const ROUNDS = 3;
const DEATHS = 2000;
const SETTLE_TICKS = 30;

interface Burst {
  name: string;
  targetMs: number;
  /** Causes one burst, and gives the ticks of which the longest counts. */
  play(worker: TestWorker, workload: Workload): Promise<number[]>;
}

const BURSTS: Burst[] = [
  { name: "2,000 deaths in one tick, in town", targetMs: TICK_MS, play: massDeath("SAFE_AREA") },
  { name: "2,000 deaths in one tick, in the wilderness", targetMs: 1500, play: massDeath("WILDERNESS") },
  { name: "65,536 items expiring at once", targetMs: TICK_MS, play: massExpiry },
];

export async function benchBursts({ games, builds, redisUrl }: Bench): Promise<void> {
  for (const game of games) {
    const manifests = writeManifests({ groundDespawnTicks: 10, gravestoneTicks: 10 }, game).dir;
    for (const { name, targetMs, play } of BURSTS) {
      const runs: { worker: TestWorker; workload: Workload; rounds: number[][] }[] = [];
      for (const build of builds()) {
        const worker = await TestWorker.start({ ...build, manifests, redisUrl });
        runs.push({ worker, workload: new Workload(game, DEATHS), rounds: [] });
      }
      for (let round = 0; round < ROUNDS; round++) {
        for (const { worker, workload, rounds } of runs) {
          rounds.push(await play(worker, workload));
          await worker.client.ticks(SETTLE_TICKS);
        }
      }
      for (const { worker } of runs) await worker.stop("SIGTERM");
      reportBeside(
        `${name}, ${game.name}`,
        runs.map(({ worker, rounds }) =>
          spreadOf(rounds.map((ticks) => Math.max(...durationsAt(worker.dataDir, ticks)))),
        ),
        ({ median, max }) => `Median ${figure(median)} ms, worst of ${ROUNDS} ${figure(max)} ms`,
        { target: `${figure(targetMs)} ms`, met: ({ max }) => max <= targetMs },
      );
    }
  }
}

function massDeath(zoneType: "SAFE_AREA" | "WILDERNESS"): Burst["play"] {
  return async (worker, workload) => {
    const victims = workload.playerIds;
    const dressing = victims.flatMap((playerId, i): Command[] => [
      { type: "player.join", playerId, position: tileFor(i) },
      ...workload.outfit(playerId),
    ]);
    for (const batch of inBatches(dressing)) await worker.ok(...batch);
    const { tick } = await worker.batch(
      victims.map((playerId) => ({ type: "player.kill", id: uuid(), playerId, zoneType })),
    );
    return [tick];
  };
}

async function massExpiry(worker: TestWorker, workload: Workload): Promise<number[]> {
  const [stacksPerTile, lifeTicks] = [16, 5];
  const spawn = (i: number) => ({
    type: "ground.spawn",
    itemId: workload.variant("bones"),
    quantity: stacksPerTile,
    position: tileFor(i),
    despawnTicks: lifeTicks,
  });
  const { tick } = await worker.batch(
    Array.from({ length: DEFAULT_RULES.maxGroundItems / stacksPerTile }, (_, i) => spawn(i)),
  );
  return Array.from({ length: SETTLE_TICKS }, (_, later) => tick + 1 + later);
}
