const { stderr } = process;
const CLEAR_LINE = "\r\x1b[K";
/** A terminal's line is rewritten in place. A log gets a new line now and then. */
const UPDATE_EVERY_MS = stderr.isTTY ? 100 : 5000;

/** Runs `work`, showing on standard error what it reports, if it takes long enough to need that. */
export function withProgress<T>(work: (report: (doing: string) => void) => T): T {
  let shownAt = performance.now();
  try {
    return work((doing) => {
      if (performance.now() - shownAt < UPDATE_EVERY_MS) return;
      shownAt = performance.now();
      stderr.write(stderr.isTTY ? `${CLEAR_LINE}${doing}…` : `${doing}…\n`);
    });
  } finally {
    if (stderr.isTTY) stderr.write(CLEAR_LINE);
  }
}

/** For work that is one long step: a terminal shows what is being done until it ends. */
export function announcing<T>(doing: string, work: () => T): T {
  if (stderr.isTTY) stderr.write(`${doing}…`);
  return withProgress(work);
}
