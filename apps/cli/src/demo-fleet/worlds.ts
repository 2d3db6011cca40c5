// The demo's worlds. They run in this process, each on its own threads, so that none can outlive it.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "@sexton/protocol";
import { dataFiles } from "@sexton/sqlite";
import { type RunningWorker, startWorker, tokensOf, type WorkerSettings } from "@sexton/worker";
import type { Logger } from "pino";
import { startReader } from "../reader/index.ts";

export const WORLD_IDS = ["alder", "birch", "cedar"];
/** Each world numbers its own players in a range of this size, so that no two share an id. */
export const MAX_PLAYERS_EACH = 500;

export interface DemoWorld {
  id: string;
  worker: RunningWorker;
  readerUrl: string;
  stop(): Promise<void>;
}

type Shared = Pick<
  WorkerSettings,
  "dataDir" | "manifestsDir" | "demoPlayers" | "redisUrl" | "gameToken" | "staffToken"
>;

const SETTINGS = {
  host: "127.0.0.1",
  port: 0,
  clock: "realtime",
  allowFaults: false,
  maxCommandsPerTick: 30_000,
  retention: { logDays: 2, ledgerDays: 30 },
} as const;

/** Each gets a folder inside `dataDir`, which also keeps their tokens. If one can't start, the others are stopped. */
export async function startWorlds(shared: Shared, log: Logger) {
  const { dataDir } = shared;
  if (existsSync(dataFiles(dataDir).world))
    throw new UserError(`${dataDir} holds a world. Give the demo fleet a --data of its own.`);
  const [[gameToken], [staffToken]] = [tokensOf("game", shared), tokensOf("staff", shared)];
  const starts = await Promise.allSettled(
    WORLD_IDS.map((worldId, index) => {
      const own = { worldId, dataDir: join(dataDir, worldId), firstDemoPlayer: index * MAX_PLAYERS_EACH + 1 };
      return startWorld({ ...SETTINGS, ...shared, ...own, gameToken, staffToken }, log);
    }),
  );
  const worlds = starts.flatMap((start) => (start.status === "fulfilled" ? start.value : []));
  const failed = starts.find((start) => start.status === "rejected");
  if (!failed) return { worlds, tokens: { game: gameToken, staff: staffToken } };
  await stopWorlds(worlds);
  throw failed.reason;
}

/** Waits for them all, and then throws what any of them ended with. */
export async function stopWorlds(worlds: DemoWorld[]): Promise<void> {
  const stops = worlds.map((world) => world.stop());
  await Promise.allSettled(stops);
  await Promise.all(stops);
}

async function startWorld(settings: WorkerSettings, log: Logger): Promise<DemoWorld> {
  const worker = await startWorker(settings, log, (doing) => console.error(`${settings.worldId}: ${doing}…`));
  // Its failure is reported by `stop`, even if it comes while the rest is starting.
  worker.ended.catch(() => {});
  try {
    const reader = await startReader(settings, log);
    return { id: worker.worldId, worker, readerUrl: reader.url, stop: () => reader.stop().finally(worker.stop) };
  } catch (error) {
    await worker.stop();
    throw error;
  }
}
