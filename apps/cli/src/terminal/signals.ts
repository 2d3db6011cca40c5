/** One Ctrl-C can arrive twice, from the terminal and from npm, so only a later signal means "now". */
const SAME_SIGNAL_MS = 1000;

/** Resolves at the first SIGINT or SIGTERM. Another one ends the process at once, which loses nothing either. */
export function stopRequested(): Promise<void> {
  return new Promise((resolve) => {
    let firstAt: number | undefined;
    for (const signal of ["SIGINT", "SIGTERM"]) {
      process.on(signal, () => {
        firstAt ??= performance.now();
        if (performance.now() - firstAt > SAME_SIGNAL_MS) process.exit(130);
        resolve();
      });
    }
  });
}

/**
 * Waits for `start`. Once that has said that its work can be resumed, as a conversion that takes hours can, `stop` ends
 * the process without waiting for it.
 */
export async function untilStarted<T>(stop: Promise<void>, start: (onResumable: () => void) => Promise<T>): Promise<T> {
  let started = false;
  try {
    return await start(() => void stop.then(() => started || process.exit(0)));
  } finally {
    started = true;
  }
}
