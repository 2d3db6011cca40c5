// Where a restored world starts counting. A backup can't know what was issued after it, by its own world or by other
// restores, so the clock hands out the ranges: it is the one thing that they all share.
import { randomInt } from "node:crypto";
import { UserError } from "@sexton/protocol";
import type { Counters } from "@sexton/sim";
import type { WorldMeta } from "../world/meta.ts";

/** Far more than a world can issue, so that none catches up with a later restore. */
const NUMBERS_PER_MS = 1000;
/** In the year 2223. It leaves 10^15 safe integers above it. */
const LATEST_CREDIBLE_MS = 8e12;
const HIGHEST_START = 8.9e15;
const RANDOM_JUMP = { least: 1e10, most: 1e12 };

export function restoredCounters(
  { counters, timeMs }: Pick<WorldMeta, "counters" | "timeMs">,
  nowMs: number,
): Counters {
  // Ledger positions never leave the database, and its indexes count on their having no gaps, so they stay.
  const { ledgerEntry, ...issued } = counters;
  const start = startAbove(Math.max(...Object.values(issued)), timeMs, nowMs);
  if (start > HIGHEST_START) throw new UserError("This backup's ids are too large to be moved ahead safely.");
  return { event: start, ledgerEntry, death: start, gravestone: start, groundStack: start, testPlayer: start };
}

function startAbove(highest: number, backupMs: number, nowMs: number): number {
  const startAt = (timeMs: number) => (timeMs <= LATEST_CREDIBLE_MS ? Math.floor(timeMs) * NUMBERS_PER_MS : 0);
  const reached = Math.max(highest, startAt(backupMs));
  if (startAt(nowMs) >= reached + NUMBERS_PER_MS) return startAt(nowMs);
  // This clock is wrong, or an earlier one was. Chance then keeps two restores apart, where a fixed jump would not.
  return reached + randomInt(RANDOM_JUMP.least, RANDOM_JUMP.most);
}
