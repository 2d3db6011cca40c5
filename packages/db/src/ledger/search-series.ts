// Finds rows in one table of blocks: through the index where there is one, and by each block's keys after it.
import type { Condition } from "./filter.ts";
import { hasKeyIn } from "./keys.ts";
import type { BlockReader } from "./narrowed-blocks.ts";
import type { Row } from "./rows.ts";
import type { Block, Extent, Series } from "./series.ts";
import { bitOf, blocksWith, SPAN_BLOCKS, spanOf, spansWith } from "./span-index.ts";

export interface Search {
  conditions: readonly Condition[];
  from: number;
  before: number;
  newestFirst: boolean;
  readBlock?: BlockReader;
}

export interface FoundRows {
  /** In the order of the search. */
  rows: Row[];
  /** Nothing more will be found up to this id, or going backwards, down to it. */
  reached: number;
}

/** Yields after each block that it unpacks and each span that it looks up, so that a caller can stop in time. */
export function* searchSeries(series: Series, search: Search): Generator<FoundRows> {
  const { conditions, from, before, newestFirst } = search;
  const stored = series.extent();
  const wanted = stored && blocksBetween(series, stored, from, before);
  if (!stored || !wanted) return;
  const end = newestFirst ? "firstEntry" : "lastEntry";
  const matches = (row: Row) => {
    for (const { test } of conditions) if (!test(row)) return false;
    return row.id >= from && row.id < before;
  };
  const among = (block: Block) => ({ ...block, rows: block.rows.filter(matches) });
  const find = (number: number) => {
    if (search.readBlock) return among(search.readBlock(series, number));
    // Deaths are read one after another, and neighbours share their blocks.
    if (conditions[0]?.kind === "death" || number === stored.last) return among(series.readAndKeep(number));
    return conditions.length === 0 ? among(series.read(number)) : series.pick(number, matches);
  };

  for (const span of spansToSearch(series, search, wanted, spanOf(stored.last))) {
    const first = Math.max(wanted.first, span * SPAN_BLOCKS);
    const last = Math.min(wanted.last, (span + 1) * SPAN_BLOCKS - 1);
    const mayMatch = blockTest(series, conditions, span, stored.last);
    for (const number of counting(first, last, newestFirst)) {
      if (!mayMatch(number)) continue;
      const { rows, ...block } = find(number);
      yield { rows: newestFirst ? rows.reverse() : rows, reached: block[end] };
    }
    const edge = newestFirst ? first : last;
    if (edge !== (newestFirst ? wanted.first : wanted.last)) yield { rows: [], reached: series.head(edge)[end] };
  }
}

function* counting(first: number, last: number, down: boolean): Generator<number> {
  for (let step = 0; step <= last - first; step++) yield down ? last - step : first + step;
}

/** Rests only on rows whose checksums hold, so that a damaged one can't hide entries. */
function blocksBetween(series: Series, stored: Extent, from: number, before: number): Extent | undefined {
  const start = series.headAt(from);
  const first = start ? start.number + (start.lastEntry < from ? 1 : 0) : stored.first;
  if (first > stored.last || from >= before) return undefined;
  let last = series.headAt(before - 1)?.number ?? stored.first - 1;
  while (last < stored.last && series.head(last + 1).firstEntry < before) last++;
  return first <= last ? { first, last } : undefined;
}

function spansToSearch(series: Series, search: Search, wanted: Extent, unindexed: number): Iterable<number> {
  const [first, last] = [spanOf(wanted.first), spanOf(wanted.last)];
  if (first === last) return [first];
  const lists = search.conditions.flatMap(({ kind, ranges }) => spansWith(series, kind, ranges) ?? []);
  if (!lists[0]) return counting(first, last, search.newestFirst);
  const listed = [...lists[0]].filter((span) => span < unindexed && lists.every((list) => list.has(span)));
  return [...listed, unindexed]
    .filter((span) => span >= first && span <= last)
    .sort((a, b) => (search.newestFirst ? b - a : a - b));
}

function blockTest(series: Series, conditions: readonly Condition[], span: number, newest: number) {
  if (span === spanOf(newest)) {
    return (number: number) =>
      number === newest ||
      conditions.every(({ kind, ranges }) => ranges.some((range) => hasKeyIn(series.keys(number)[kind], range)));
  }
  let blocks = -1;
  for (const { kind, ranges } of conditions) if (blocks !== 0) blocks &= blocksWith(series, span, kind, ranges);
  return (number: number) => (blocks & bitOf(number)) !== 0;
}
