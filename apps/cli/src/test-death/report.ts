// A test death as text for a terminal.

import type { ItemStack, ZoneType } from "@sexton/protocol";
import { type DeathPreview, type Moment, TICK_MS } from "@sexton/sim";
import { counted, grouped } from "../terminal/text.ts";

const ZONE_NAMES: Record<ZoneType, string> = {
  SAFE_AREA: "a safe area",
  WILDERNESS: "the wilderness",
  DUEL_ARENA: "a duel or the arena",
};

export function describePreview(preview: DeathPreview): string {
  const { zoneType, areaName, position, kept, dropped, destroyed } = preview;
  const shares = { Kept: kept, Dropped: dropped, ...(destroyed && { Destroyed: destroyed }) };
  const rows = Object.entries(shares).flatMap(([fate, items]) =>
    items.length === 0
      ? [[fate, "nothing"]]
      : items.map(({ name, quantity, value, data }, index) => [
          index === 0 ? fate : "",
          data ? `${name} ${JSON.stringify(data)}` : name,
          grouped(quantity),
          grouped(quantity * value),
        ]),
  );
  const layer = position.layer === undefined ? "" : `, layer ${position.layer}`;
  const place = `${areaName ?? "unmapped land"} (x ${position.x}, z ${position.z}${layer})`;
  const heading = [`A death in ${place} counts as one in ${ZONE_NAMES[zoneType]}.`, ...describeRules(preview)];
  return `${heading.map(printable).join("\n")}\n\n${table(["", "Item", "Quantity", "Value"], rows, [2, 3])}`;
}

/** The rules that applied besides the zone's. */
function describeRules({ rules = {} }: DeathPreview): string[] {
  const { itemsKept, alwaysKept, alwaysDestroyed, bound, droppedContainers, gravestonePausesOffline } = rules;
  const lists = {
    "Always kept": alwaysKept,
    "Always destroyed": alwaysDestroyed,
    "Bound to the owner": bound,
    "Containers carried into it": droppedContainers,
  };
  return [
    ...(itemsKept === undefined ? [] : [`It keeps ${counted(itemsKept, "unit")} by value.`]),
    ...Object.entries(lists).flatMap(([label, ids]) => (ids ? [`${label}: ${ids.join(", ")}.`] : [])),
    ...(gravestonePausesOffline ? ["Its gravestone doesn't age while the owner is offline."] : []),
  ];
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
