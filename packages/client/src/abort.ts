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
