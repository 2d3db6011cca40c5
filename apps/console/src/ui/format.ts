import type { Spot, ZoneType } from "@sexton/protocol";

const grouped = new Intl.NumberFormat("en-US", { maximumFractionDigits: 1 });

export const formatNumber = (value: number) => grouped.format(value);

/** "1 stack", "1,200 stacks". */
export const plural = (count: number, one: string, many = `${one}s`) =>
  `${formatNumber(count)} ${count === 1 ? one : many}`;

const list = new Intl.ListFormat("en-GB");

/** "a, b and c". */
export const formatList = (parts: readonly string[]) => list.format(parts);

const twoDigits = (value: number) => String(value).padStart(2, "0");

/** "4:12", or "1:04:12" from an hour up. */
export function formatDuration(durationMs: number): string {
  const seconds = Math.max(0, Math.ceil(durationMs / 1000));
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  const lead = hours > 0 ? `${hours}:${twoDigits(minutes % 60)}` : minutes;
  return `${lead}:${twoDigits(seconds % 60)}`;
}

const timeOfDay = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" });
const dayOfYear = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short" });
const fullDay = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium" });

/** In the browser's time zone, with as much of the date as differs from today's. */
export function formatTime(timeMs: number, now = new Date()): string {
  const date = new Date(timeMs);
  if (date.toDateString() === now.toDateString()) return timeOfDay.format(date);
  const day = date.getFullYear() === now.getFullYear() ? dayOfYear : fullDay;
  return `${day.format(date)}, ${timeOfDay.format(date)}`;
}

/** The tile that a position is on: "12, -4", or "12, -4 @ cellar". */
export const formatPosition = ({ x, z, layer }: Spot) =>
  `${Math.floor(x)}, ${Math.floor(z)}${layer === undefined ? "" : ` @ ${layer}`}`;

export const ZONE_NAMES: Record<ZoneType, string> = {
  SAFE_AREA: "Safe area",
  WILDERNESS: "Wilderness",
  DUEL_ARENA: "Duel arena",
};
