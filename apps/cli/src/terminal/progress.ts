const { stderr } = process;
const CLEAR_LINE = "\r\x1b[K";
/** A terminal's line is rewritten in place. A log gets a new line now and then. */
const UPDATE_EVERY_MS = stderr.isTTY ? 100 : 5000;

/** Shows on standard error what is being done, if it takes long enough to need that. */
export class ProgressLine {
  #shownAt = performance.now();

  show(doing: string): void {
    if (performance.now() - this.#shownAt < UPDATE_EVERY_MS) return;
    this.#shownAt = performance.now();
    stderr.write(stderr.isTTY ? `${CLEAR_LINE}${doing}…` : `${doing}…\n`);
  }

  /** A message that stays. */
  print(message: string): void {
    this.clear();
    stderr.write(`${message}\n`);
  }

  clear(): void {
    if (stderr.isTTY) stderr.write(CLEAR_LINE);
  }
}

/** Runs `work`, showing what it reports. */
export function withProgress<T>(work: (report: (doing: string) => void) => T): T {
  const line = new ProgressLine();
  try {
    return work((doing) => line.show(doing));
  } finally {
    line.clear();
  }
}

/** For work that is one long step: a terminal shows what is being done until it ends. */
export function announcing<T>(doing: string, work: (report: (doing: string) => void) => T): T {
  if (stderr.isTTY) stderr.write(`${doing}…`);
  return withProgress(work);
}
