import { setTimeout } from "node:timers/promises";
import type { SextonError } from "./error.ts";

const FIRST_DELAY_MS = 100;
const LONGEST_DELAY_MS = 2000;

/** Waits before the next try, after `failures` in a row. Ends early, without an error, if `signal` aborts. */
export async function backOff(
  failures: number,
  error: SextonError,
  signal?: AbortSignal,
  atMostMs = Infinity,
): Promise<void> {
  const ceilingMs = Math.min(LONGEST_DELAY_MS, FIRST_DELAY_MS * 2 ** (failures - 1));
  // The jitter keeps many clients from all coming back in the same instant.
  const delayMs = error.retryAfterMs ?? ceilingMs * (0.5 + Math.random() / 2);
  await setTimeout(Math.min(delayMs, atMostMs), undefined, { signal }).catch(() => {});
}
