// A test death as text for a terminal.
import { type DeathPreview, type ItemStack, type Moment, TICK_MS, type ZoneType } from "@sexton/sim";
import { counted, grouped } from "../terminal/text.ts";

const ZONE_NAMES: Record<ZoneType, string> = {
  SAFE_AREA: "a safe area",
  WILDERNESS: "the wilderness",
  DUEL_ARENA: "a duel or the arena",
};

export function describePreview({ zoneType, areaName, position, kept, dropped }: DeathPreview): string {
  const rows = Object.entries({ Kept: kept, Dropped: dropped }).flatMap(([fate, items]) =>
    items.length === 0
      ? [[fate, "nothing"]]
      : items.map(({ name, quantity, value }, index) => [
          index === 0 ? fate : "",
          name,
          grouped(quantity),
          grouped(quantity * value),
        ]),
  );
  const place = `${areaName ?? "unmapped land"} (x ${position.x}, z ${position.z})`;
  const heading = printable(`A death in ${place} counts as one in ${ZONE_NAMES[zoneType]}.`);
  return `${heading}\n\n${table(["", "Item", "Quantity", "Value"], rows, [2, 3])}`;
}

export function describeTimeline(timeline: Moment[]): string {
  const units = (items: ItemStack[]) =>
    items.length === 0
      ? "-"
      : counted(
          items.reduce((sum, item) => sum + item.quantity, 0),
          "unit",
        );
  const rows = timeline.flatMap(({ tick, headlines: [first = "", ...rest], lock, gravestone, pile }) => [
    [grouped(tick), clock(tick), first, lock ? "open" : "-", units(gravestone?.items ?? []), units(pile.items)],
    ...rest.map((headline) => ["", "", headline]),
  ]);
  return table(["Tick", "Time", "If nobody steps in", "Lock", "Gravestone", "Pile"], rows, [0, 1]);
}

function clock(tick: number): string {
  const seconds = Math.ceil((tick * TICK_MS) / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** Names come from manifests, and must not be able to steer the terminal. */
const printable = (text: string) => text.replace(/\p{Cc}/gu, " ");

function table(headers: string[], rows: string[][], rightAligned: number[]): string {
  const lines = [headers, ...rows].map((cells) => cells.map(printable));
  const widths = headers.map((_, column) => Math.max(...lines.map((cells) => cells[column]?.length ?? 0)));
  const pad = (cell: string, column: number) =>
    rightAligned.includes(column) ? cell.padStart(widths[column] ?? 0) : cell.padEnd(widths[column] ?? 0);
  return lines.map((cells) => cells.map(pad).join("  ").trimEnd()).join("\n");
}
