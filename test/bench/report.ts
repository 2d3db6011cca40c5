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
export const describe = ({ median, p99 }: Spread) => `median ${figure(median)} ms, p99 ${figure(p99)} ms`;

/** One line of the result. `met` is left out where there is no target. */
export function report(measure: string, result: string, met?: boolean): void {
  console.log(`${met === undefined ? "      " : met ? "met   " : "MISSED"} ${measure}: ${result}`);
}

export function progress(doing: string): void {
  console.error(`       (${doing}…)`);
}
