// Workers that take turns under the workload, so that whatever disturbs one disturbs the others.
import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "@sexton/protocol";
import { GAME_TOKEN, TestWorker, type WorkerOptions } from "../harness/index.ts";
import { query, WalMeter } from "./disk.ts";
import { GameServer } from "./game-server.ts";
import type { Workload } from "./workload.ts";

const TICKS_A_TURN = 10;
/** Lets a worker finish draining its WAL before the next one is timed. */
const PAUSE_MS = 30;

/** A worker on the manual clock, with its game server. */
export class LoadedWorker {
  readonly worker: TestWorker;
  readonly server: GameServer;
  readonly wal: WalMeter;
  /** For each tick that was played, its number and the commands that had an id. */
  readonly played: { tick: number; commands: Command[] }[] = [];
  #stopFollowing = async () => {};

  static async start(options: WorkerOptions, workload: Workload): Promise<LoadedWorker> {
    const loaded = new LoadedWorker(await TestWorker.start(options), workload);
    loaded.#stopFollowing = await loaded.server.followEvents();
    return loaded;
  }

  constructor(worker: TestWorker, workload: Workload) {
    this.worker = worker;
    this.server = new GameServer(worker.url, GAME_TOKEN, workload);
    this.wal = new WalMeter(worker.dataDir);
  }

  async playTick(): Promise<void> {
    const { tick, commands } = await this.server.playTick();
    this.played.push({ tick, commands: commands.filter(({ id }) => id) });
    await this.wal.look();
  }

  async stop(): Promise<void> {
    await this.#stopFollowing();
    await this.worker.stop("SIGTERM");
  }

  /** Once it has stopped. */
  durationsOfLast(count: number): number[] {
    const ticks = this.played.slice(-count).map(({ tick }) => tick);
    return durationsAt(this.worker.dataDir, ticks);
  }
}

export async function playInTurns(workers: LoadedWorker[], ticks: number): Promise<void> {
  for (let left = ticks; left > 0; left -= TICKS_A_TURN) {
    for (const worker of workers) {
      for (let tick = 0; tick < Math.min(left, TICKS_A_TURN); tick++) await worker.playTick();
      await sleep(PAUSE_MS);
    }
  }
}

/** As the worker timed them itself. */
export const durationsAt = (dataDir: string, ticks: number[]) =>
  query<[number]>(dataDir, `select duration_ms from tick_timings where tick in (${ticks})`).flat();
