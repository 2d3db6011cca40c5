// The numbers under which the index files a block. Two things may share a key, so a search also tests each row.
import { crc32 } from "node:zlib";
import { FLAGS, type Row, type Shape } from "./rows.ts";

export const KEY_KINDS = [
  "player",
  "item",
  "reason",
  "instance",
  "tile",
  "death",
  "ground",
  "minute",
  "ticks",
] as const;
export type KeyKind = (typeof KEY_KINDS)[number];

/** The keys in a group of `ledger_spans`, for the kinds that it lists. */
export const GROUP_SIZES: Partial<Record<KeyKind, number>> = { death: 64, ground: 1024, minute: 64, ticks: 64 };

export const keyOfText = (text: string): number => crc32(text);
export const keyOfTile = (x: number, z: number): number => ((x & 1023) << 10) | (z & 1023);
export const keyOfTime = (timeMs: number): number => Math.max(0, Math.floor(timeMs / 60_000));
export const keyOfTick = (tick: number): number => Math.floor(tick / 100);

/** Both ends are included. */
export interface KeyRange {
  low: number;
  high: number;
}

/** Each kind's keys, once each and rising. */
export type BlockKeys = Record<KeyKind, Float64Array>;

function byKind<T>(make: (kind: KeyKind) => T): Record<KeyKind, T> {
  return Object.fromEntries(KEY_KINDS.map((kind) => [kind, make(kind)])) as Record<KeyKind, T>;
}

export function keysOfRows(rows: readonly Row[]): BlockKeys {
  const keys = byKind(() => new Set<number>());
  const shapes = new Set<Shape>();
  let previous: Row | undefined;
  for (const row of rows) {
    const { flags, from, to } = row.shape;
    if (row.shape !== previous?.shape) shapes.add(row.shape);
    if (row.timeMs !== previous?.timeMs) keys.minute.add(keyOfTime(row.timeMs));
    if (row.tick !== previous?.tick) keys.ticks.add(keyOfTick(row.tick));
    keys.item.add(row.item);
    if (from === "player" || from === "ground") keys[from].add(row.from);
    if (to === "player" || to === "ground") keys[to].add(row.to);
    if (flags & FLAGS.death) keys.death.add(row.death);
    if (flags & FLAGS.tile) keys.tile.add(keyOfTile(row.x, row.z));
    if (flags & FLAGS.instanceId) keys.instance.add(keyOfText(row.instanceId));
    if (row.rare?.copyOf !== undefined) keys.instance.add(keyOfText(row.rare.copyOf));
    previous = row;
  }
  for (const { reason } of shapes) keys.reason.add(keyOfText(reason));
  return byKind((kind) => new Float64Array(keys[kind]).sort());
}

export function hasKeyIn(keys: Float64Array, { low, high }: KeyRange): boolean {
  let [from, before] = [0, keys.length];
  while (from < before) {
    const middle = (from + before) >>> 1;
    const key = keys[middle] ?? 0;
    if (key < low) from = middle + 1;
    else if (key > high) before = middle;
    else return true;
  }
  return false;
}
