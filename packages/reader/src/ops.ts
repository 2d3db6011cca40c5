// How the world's ticks went.

import { readPlayerName } from "@sexton/db/live";
import {
  readDeathsDuring,
  readInterruptions,
  readRetryFailures,
  readSeries,
  readSlowestTicks,
  summariseLastMinute,
} from "@sexton/db/ops";
import { z } from "zod";
import { nameItem } from "./items.ts";
import { question, router } from "./question.ts";

const SLOWEST_TICKS = 10;
const DEATHS_PER_PAGE = 8;
const FAILURES_LISTED = 5;

const stretch = z.object({ fromMs: z.int(), toMs: z.int() });

export const opsRouter = router({
  recent: question(z.object({ nowMs: z.int(), failuresSinceMs: z.int() }), ({ db }, { nowMs, failuresSinceMs }) => ({
    lastMinute: summariseLastMinute(db, nowMs),
    retryFailures: readRetryFailures(db, failuresSinceMs, FAILURES_LISTED),
  })),

  history: question(stretch, ({ db }, stretch) => ({
    ...readSeries(db, stretch),
    slowest: readSlowestTicks(db, stretch, SLOWEST_TICKS),
    interruptions: readInterruptions(db, stretch),
  })),

  /** For the ids in the worker's status, in their order. */
  names: question(
    z.object({
      playerIds: z.array(z.string()),
      items: z.array(z.object({ itemId: z.string(), quantity: z.number() })),
    }),
    ({ db, catalog }, { playerIds, items }) => ({
      playerNames: playerIds.map((playerId) => readPlayerName(db, playerId)),
      items: items.map((item) => nameItem(catalog, item)),
    }),
  ),

  /** Oldest first. */
  deaths: question(z.object({ stretch, after: z.int().optional() }), ({ db }, { stretch, after }) => {
    const { rows, nextAfter, total } = readDeathsDuring(db, stretch, { after, limit: DEATHS_PER_PAGE });
    return { rows, total, nextCursor: nextAfter?.toString() ?? null };
  }),
});
