// Runs the built worker under the workload, and reads back the timings that it stored.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { openWorldReader, readTimings, type TickTiming } from "@sexton/db";
import { TICK_MS } from "@sexton/sim";
import { closingAfter } from "@sexton/sqlite";
import { GAME_TOKEN, TestWorker } from "../harness/index.ts";
import type { BenchWorld } from "./worlds.ts";

/** The first ticks of a process compile its code and fill its caches. */
export const UNMEASURED_TICKS = 10;

export interface RunOptions {
  redisUrl: string;
  ticks: number;
  /** `manual` runs the ticks back to back, and is possible only while a tick's commands fit one request. */
  clock: "manual" | "realtime";
  port?: number;
  /** Runs beside the load, and should return once `signal` aborts. */
  meanwhile?: (worker: TestWorker, signal: AbortSignal) => Promise<void>;
}

export async function runWorkload(
  world: BenchWorld,
  { redisUrl, ticks, clock, port, meanwhile }: RunOptions,
): Promise<TickTiming[]> {
  const { game, dataDir, manifests, players } = world;
  const flags = ["--max-commands-per-tick", Math.max(5000, players * 1.5), ...(port ? ["--port", port] : [])];
  const worker = await TestWorker.start({ dataDir, manifests, clock, redisUrl, flags });
  const fromMs = Date.now();
  const loadEnded = new AbortController();
  try {
    const args = [
      worker.url,
      GAME_TOKEN,
      game.name,
      players,
      ticks + UNMEASURED_TICKS,
      clock === "manual" ? 0 : TICK_MS,
    ];
    const script = fileURLToPath(new URL("load.ts", import.meta.url));
    const load = spawn(process.execPath, [...process.execArgv, script, ...args.map(String)], { stdio: "inherit" });
    const exited = once(load, "exit").finally(() => loadEnded.abort());
    const [[exitCode]] = await Promise.all([exited, meanwhile?.(worker, loadEnded.signal)]);
    if (exitCode !== 0) throw new Error("The load failed");
  } finally {
    await worker.stop("SIGTERM");
  }
  const timings = closingAfter(openWorldReader(dataDir), (db) => readTimings(db, fromMs, Date.now()));
  const [first, last] = [timings.findIndex(isLoaded), timings.findLastIndex(isLoaded)];
  return timings.slice(first + UNMEASURED_TICKS, last + 1);
}

const isLoaded = ({ commands }: TickTiming) => commands > 0;
export const durationsOf = (timings: TickTiming[]) => timings.map(({ durationMs }) => durationMs);
