// Work that reads the whole world, kept off the tick's thread: the continuing recount, summaries and checkpoints.
import { constants, getPriority, setPriority } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";
import { listCheckpoints, openWorldReader, Recount, readMeta, takeHourlyCheckpoint } from "@sexton/db";
import { msToTicks } from "@sexton/sim";
import { DamagedBlock } from "@sexton/sqlite";
import type { FromBackground } from "./protocol.ts";
import { countingItems, keepSummarising } from "./summaries.ts";

const hourOf = (tick: number) => Math.floor(tick / msToTicks(60 * 60 * 1000));
const MIN_REST_MS = 2000;
/** Rest per unit of work, so that the recount takes about 5% of a core, and 20% while it first reads the ledger. */
const REST_AFTER_COMPARING = 20;
const REST_AFTER_READING = 4;
const ITEMS_NAMED = 20;
const STORE_POSITION_EVERY_MS = 60_000;

// Only Linux gives each thread a priority of its own. Elsewhere this would lower the tick's too.
if (process.platform === "linux") setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));

const db = openWorldReader(workerData);
// It reads each page once in a pass, so a cache would only take memory.
db.$client.pragma("cache_size = -2000");
const post = (message: FromBackground) => parentPort?.postMessage(message);
const recount = Recount.resume(db);
const withCounter = countingItems(db, post);
let stored = { throughEntry: recount.position().throughEntry, atMs: Number.NEGATIVE_INFINITY };

function compare(): void {
  const { tick, surpluses, unreadable } = withCounter((counter) => recount.compare(undefined, counter));
  const imbalance = surpluses.reduce((sum, { quantity }) => sum + Math.abs(quantity), unreadable.length);
  const named = surpluses.slice(0, ITEMS_NAMED).map(({ itemId, quantity }) => ({ itemId, quantity }));
  post({ kind: "recounted", check: { atMs: Date.now(), tick, imbalance, surpluses: named } });
  // Totals that don't balance may be what is wrong, so the next start works them out again.
  if (imbalance === 0) storePosition();
}

function storePosition(): void {
  if (performance.now() < stored.atMs + STORE_POSITION_EVERY_MS) return;
  const position = recount.position();
  if (position.throughEntry <= Math.max(0, stored.throughEntry)) return;
  stored = { throughEntry: position.throughEntry, atMs: performance.now() };
  post({ kind: "recountPosition", position });
}

/** A ledger that can't be read can't be said to balance, so that raises the same alarm. */
function advance(): number {
  try {
    return recount.advance();
  } catch (error) {
    if (error instanceof DamagedBlock)
      post({ kind: "recounted", check: { atMs: Date.now(), tick: readMeta(db).tick, imbalance: 1, surpluses: [] } });
    throw error;
  }
}

async function keepRecounting(): Promise<never> {
  for (;;) {
    const startedAt = performance.now();
    const caughtUp = advance() === 0;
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

await Promise.all([keepRecounting(), keepCheckpointing(), keepSummarising(db, post)]);
