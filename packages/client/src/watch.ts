import { setMaxListeners } from "node:events";

/** Calls `onAbort` if the signal aborts, until the function that this returns is called. */
export function watchAbort(signal: AbortSignal | undefined, onAbort: (signal: AbortSignal) => void): () => void {
  if (!signal) return () => {};
  const listener = () => onAbort(signal);
  // One signal may stand for thousands of commands, which Node would take for a leak.
  setMaxListeners(0, signal);
  signal.addEventListener("abort", listener);
  return () => signal.removeEventListener("abort", listener);
}

/** A longer delay would overflow `setTimeout`, which then fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Calls `onTimeout` after a while, unless the function that this returns is called first. */
export function watchClock(timeoutMs: number, onTimeout: () => void): () => void {
  const timer = setTimeout(onTimeout, Math.min(timeoutMs, LONGEST_TIMER_MS));
  return () => clearTimeout(timer);
}
