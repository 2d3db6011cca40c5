import type { Db } from "@sexton/sqlite";
import { namesOf } from "../names/names.ts";
import type { Block, Series } from "./series.ts";

/** About 40 MB. Blocks that don't fit are unpacked again when they are needed. */
const MOST_ROWS = 200_000;

export type BlockReader = (series: Series, number: number) => Block;

/**
 * For many searches about the same few items, within one `readTogether`: it unpacks each block once, and keeps the
 * rows of those items alone.
 */
export function blocksNarrowedTo(db: Db, itemIds: readonly string[]): BlockReader {
  const items = new Set(itemIds.map((itemId) => namesOf(db).find(itemId)));
  const kept = new Map<string, Block>();
  let keptRows = 0;
  return (series, number) => {
    const key = `${series.name} ${number}`;
    const known = kept.get(key);
    if (known) return known;
    const whole = series.read(number);
    const block = { ...whole, rows: whole.rows.filter(({ item }) => items.has(item)) };
    keptRows += block.rows.length;
    if (keptRows <= MOST_ROWS) kept.set(key, block);
    return block;
  };
}
