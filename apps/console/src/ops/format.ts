import { formatNumber } from "../ui/format";

const threeDigits = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });

/** "0.04 ms", "3.2 ms", "412 ms", "2.01 s". */
export function formatMs(durationMs: number): string {
  if (durationMs >= 999.5) return `${threeDigits.format(durationMs / 1000)} s`;
  return `${Number(durationMs.toFixed(durationMs < 1 ? 2 : durationMs < 10 ? 1 : 0))} ms`;
}

/** In its two largest units: "8 s", "4 min 12 s", "3 h", "2 d 5 h". */
export function formatSpan(spanMs: number): string {
  const seconds = Math.max(0, Math.round(spanMs / 1000));
  const parts = [
    { unit: "d", amount: Math.floor(seconds / 86_400) },
    { unit: "h", amount: Math.floor(seconds / 3600) % 24 },
    { unit: "min", amount: Math.floor(seconds / 60) % 60 },
    { unit: "s", amount: seconds % 60 },
  ];
  const largest = parts.findIndex(({ amount }) => amount > 0);
  if (largest < 0) return "0 s";
  const shown = parts.slice(largest, largest + 2).filter(({ amount }) => amount > 0);
  return shown.map(({ unit, amount }) => `${formatNumber(amount)} ${unit}`).join(" ");
}

/** Anything within a couple of ticks is "just now", so that a healthy page doesn't flicker. */
export const formatAgo = (ageMs: number) => (ageMs < 2000 ? "just now" : `${formatSpan(ageMs)} ago`);

export function formatBytes(bytes: number): string {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  const power = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${threeDigits.format(bytes / 1024 ** power)} ${units[power]}`;
}
