import type { LedgerEntry } from "@sexton/sim";
import { DamagedBlock, type Db, ifRolledBack } from "@sexton/sqlite";
import { namesOf } from "../names/names.ts";
import { isPermanent, type Row, toRows } from "./rows.ts";
import { type Block, FULL_WEIGHT, type Series, seriesOf, weightOf } from "./series.ts";
import { indexSpan, SPAN_BLOCKS, spanOf } from "./span-index.ts";
import { unsavedOf } from "./unsaved.ts";

/** A busy tick's entries go whole into a block that is nearly full, up to this weight. */
const MOST_WEIGHT = 2 * FULL_WEIGHT;

/** Adds entries, in the order of their ids, after those that are stored. Call inside `writeTogether`. */
export function appendEntries(db: Db, entries: readonly LedgerEntry[]): void {
  if (entries.length === 0) return;
  ifRolledBack(db, unsavedOf(db).forget);
  const rows = toRows(entries, namesOf(db));
  const { ordinary, permanent } = seriesOf(db);
  appendRows(
    ordinary,
    rows.filter((row) => !isPermanent(row)),
  );
  appendRows(permanent, rows.filter(isPermanent));
}

function appendRows(series: Series, added: readonly Row[]): void {
  if (added.length === 0) return;
  const last = series.extent()?.last ?? -1;
  const open = last < 0 ? undefined : ifOpen(series, last);
  let number = open ? last : last + 1;
  let rows = [...(open?.rows ?? [])];
  let weight = open?.weight ?? 0;
  const write = () => {
    if (number > last && number > 0 && number % SPAN_BLOCKS === 0) indexSpan(series, spanOf(number) - 1);
    series.write(number++, rows);
    [rows, weight] = [[], 0];
  };
  for (const row of added) {
    rows.push(row);
    weight += weightOf(row);
    if (weight >= MOST_WEIGHT) write();
  }
  if (rows.length > 0) write();
}

/** A damaged block is left as it is, for `verify` to name. */
function ifOpen(series: Series, number: number): Block | undefined {
  try {
    const block = series.read(number);
    return block.weight < FULL_WEIGHT ? block : undefined;
  } catch (error) {
    if (error instanceof DamagedBlock) return undefined;
    throw error;
  }
}
