// Keeps the Economy and Item pages' summaries up to date. This thread does the sums, and the ticker's stores them.
import { setTimeout as sleep } from "node:timers/promises";
import { foldHours, ItemCounter, summarisedThrough } from "@sexton/db/economy";
import { DamagedBlock, type Db } from "@sexton/sqlite";
import type { FromBackground } from "./protocol.ts";

type Post = (message: FromBackground) => void;

const MIN_REST_MS = 5000;
/** Each summary is stored less often the larger it is, so that it adds about 2.4 KB a tick to the WAL at most. */
const BYTES_PER_MS = 4;
const BYTES_PER_WRITE = 16_384;
/** Rest per unit of work, so that catching up takes a fifth of a core. */
const REST_WHILE_BEHIND = 4;
const POLL_MS = 50;

function restAfter(written: readonly { body: Uint8Array }[]): number {
  const bytes = written.reduce((sum, { body }) => sum + body.length, BYTES_PER_WRITE);
  return Math.max(MIN_REST_MS, bytes / BYTES_PER_MS);
}

/** A damaged ledger is for the recount to report. The summaries wait before it. */
function nextUpdate(db: Db) {
  try {
    return foldHours(db);
  } catch (error) {
    if (error instanceof DamagedBlock) return undefined;
    throw error;
  }
}

export async function keepSummarising(db: Db, post: Post): Promise<never> {
  for (;;) {
    const startedAt = performance.now();
    const update = nextUpdate(db);
    if (update) post({ kind: "economyHours", update });
    if (!update || update.complete) {
      await sleep(restAfter(update?.parts ?? []));
      continue;
    }
    await sleep((performance.now() - startedAt) * REST_WHILE_BEHIND);
    for (let waitedMs = 0; waitedMs < MIN_REST_MS && summarisedThrough(db) === update.afterEntry; waitedMs += POLL_MS)
      await sleep(POLL_MS);
  }
}

/** Runs a pass of the recount, with a counter if a count is due. */
export function countingItems(db: Db, post: Post) {
  let dueAt = 0;
  return <Result extends { tick: number }>(pass: (counter?: ItemCounter) => Result): Result => {
    const counter = performance.now() >= dueAt ? new ItemCounter() : undefined;
    const result = pass(counter);
    const update = counter?.update(db, result.tick);
    if (update) post({ kind: "itemCounts", update });
    if (counter) dueAt = performance.now() + restAfter(update?.changed ?? []);
    return result;
  };
}
