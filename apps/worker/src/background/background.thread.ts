// Work that reads the whole world, kept off the tick's thread: the continuing recount, and hourly checkpoints.
import { setTimeout as sleep } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";
import { listCheckpoints, openWorldReader, Recount, readMeta, takeHourlyCheckpoint } from "@sexton/db";
import { msToTicks } from "@sexton/sim";
import type { FromBackground } from "./protocol.ts";

const hourOf = (tick: number) => Math.floor(tick / msToTicks(60 * 60 * 1000));
const MIN_REST_MS = 2000;
/** Rest per unit of work, so that the recount takes about 5% of a core, and 20% while it first reads the ledger. */
const REST_AFTER_COMPARING = 20;
const REST_AFTER_READING = 4;
const ITEMS_NAMED = 20;

const db = openWorldReader(workerData);
// It reads each page once in a pass, so a cache would only take memory.
db.$client.pragma("cache_size = -2000");
const post = (message: FromBackground) => parentPort?.postMessage(message);
const recount = new Recount(db, "item");

function compare(): void {
  const { tick, surpluses, unreadable } = recount.compare();
  const imbalance = surpluses.reduce((sum, { quantity }) => sum + Math.abs(quantity), unreadable.length);
  const named = surpluses.slice(0, ITEMS_NAMED).map(({ itemId, quantity }) => ({ itemId, quantity }));
  post({ kind: "recounted", check: { atMs: Date.now(), tick, imbalance, surpluses: named } });
}

async function keepRecounting(): Promise<never> {
  for (;;) {
    const startedAt = performance.now();
    const caughtUp = recount.advance() === 0;
    if (caughtUp) compare();
    const workedMs = performance.now() - startedAt;
    await sleep(caughtUp ? Math.max(MIN_REST_MS, workedMs * REST_AFTER_COMPARING) : workedMs * REST_AFTER_READING);
  }
}

async function keepCheckpointing(): Promise<never> {
  // Remembered here and not read back, so that one which can't be stored isn't made again and again.
  let lastTick = listCheckpoints(db).at(-1)?.tick ?? 0;
  for (;;) {
    await sleep(MIN_REST_MS);
    if (hourOf(readMeta(db).tick) === hourOf(lastTick)) continue;
    const checkpoint = takeHourlyCheckpoint(db);
    lastTick = checkpoint.tick;
    post({ kind: "checkpoint", checkpoint });
  }
}

await Promise.all([keepRecounting(), keepCheckpointing()]);
