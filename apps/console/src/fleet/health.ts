import { askWorlds, type FleetWorld } from "@sexton/fleet";
import { VERSION } from "@sexton/reader/wire";
import { WORKER_PATIENCE_MS } from "../ops/timing";

async function askWorker({ worker }: FleetWorld) {
  const { problem, tick, ledgerCheck } = await worker.status({ timeoutMs: WORKER_PATIENCE_MS });
  return { problem, tick, imbalance: ledgerCheck?.imbalance ?? 0 };
}

async function askReader({ reader }: FleetWorld) {
  const [version, vitals] = await Promise.all([reader.world.version(), reader.support.vitals()]);
  return { version, ...vitals };
}

/** What a world's worker and its reader say of themselves. Either may be silent while the other answers. */
export async function readWorldHealth(world: FleetWorld) {
  const patience = { timeoutMs: WORKER_PATIENCE_MS };
  const [worker, reader] = await Promise.all([
    askWorlds([world], askWorker, patience),
    askWorlds([world], askReader, patience),
  ]);
  return {
    consoleVersion: VERSION,
    worker: worker.answers[0]?.answer ?? null,
    workerProblem: worker.missing[0] ?? null,
    reader: reader.answers[0]?.answer ?? null,
    readerProblem: reader.missing[0] ?? null,
  };
}

export type WorldHealth = Awaited<ReturnType<typeof readWorldHealth>>;
