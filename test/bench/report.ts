export interface Spread {
  median: number;
  p95: number;
  p99: number;
  max: number;
}

export function spreadOf(samples: readonly number[]): Spread {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (share: number) => sorted[Math.ceil(share * sorted.length) - 1] ?? Number.NaN;
  return { median: at(0.5), p95: at(0.95), p99: at(0.99), max: at(1) };
}

export function timeMs(work: () => unknown): number {
  const startedAt = performance.now();
  work();
  return performance.now() - startedAt;
}

export const figure = (value: number) => value.toLocaleString("en", { maximumSignificantDigits: 3 });
/** The median and the p99. */
export const describe = ({ median, p99 }: Spread) => `${figure(median)} / ${figure(p99)} ms`;

const printRow = (...cells: string[]) => console.log(`| ${cells.join(" | ")} |`);

/** Each part prints a table in Markdown, as docs/performance.md has it. */
export function reportHeading(part: string): void {
  console.log(`\n### ${part}\n`);
  printRow("Measure", "Result", "Released", "Target", "Met");
  printRow("---", "---", "---", "---", "---");
}

interface Judgement {
  released?: string;
  target?: string;
  /** Left out where there is no target, or nothing to compare with. */
  met?: boolean;
}

export function report(measure: string, result: string, { released = "", target = "", met }: Judgement = {}): void {
  printRow(measure, result, released, target, met === undefined ? "" : met ? "Yes" : "**No**");
}

/** For a result from each of `Bench.builds`. */
export function reportBeside<Result>(
  measure: string,
  [ours, released]: Result[],
  show: (result: Result) => string,
  goal?: { target: string; met(ours: Result, released?: Result): boolean | undefined },
): void {
  if (ours === undefined) throw new Error(`There is no result for "${measure}"`);
  report(measure, show(ours), {
    released: released === undefined ? undefined : show(released),
    target: goal?.target,
    met: goal?.met(ours, released),
  });
}

/** On standard error, to stay out of the tables. */
export function progress(doing: string): void {
  console.error(`(${doing})`);
}
