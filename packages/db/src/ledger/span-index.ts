// Which blocks mention a key. A span is indexed once, when the first block after it is begun.
import { columnWriters, DamagedBlock, packColumns, perConnection, prepareInsert, unpackColumns } from "@sexton/sqlite";
import { and, between, eq, gte, sql } from "drizzle-orm";
import { ledgerIndex, ledgerSpans } from "../schema/index.ts";
import { type BlockKeys, GROUP_SIZES, KEY_KINDS, type KeyKind, type KeyRange } from "./keys.ts";
import type { Series } from "./series.ts";

/** So that a set of a span's blocks is the bits of one 32-bit number. */
export const SPAN_BLOCKS = 32;
export const spanOf = (block: number): number => Math.floor(block / SPAN_BLOCKS);
export const bitOf = (block: number): number => 1 << (block % SPAN_BLOCKS);

const PAGE_KEYS = 512;
const COLUMNS = ["unread", "key", "blocks"] as const;

const statements = perConnection((db) => {
  const [permanent, kind, span] = [sql.placeholder("permanent"), sql.placeholder("kind"), sql.placeholder("span")];
  const ofSeries = (table: typeof ledgerIndex | typeof ledgerSpans) => sql`${table.permanent} = ${permanent}`;
  const { lowKey, highKey, page } = ledgerIndex;
  return {
    addPages: prepareInsert(db, ledgerIndex),
    addGroups: prepareInsert(db, ledgerSpans),
    page: db
      .select({ lowKey, highKey, page })
      .from(ledgerIndex)
      .where(
        and(
          ofSeries(ledgerIndex),
          eq(ledgerIndex.span, span),
          eq(ledgerIndex.kind, kind),
          gte(highKey, sql.placeholder("key")),
        ),
      )
      .orderBy(highKey)
      .prepare(),
    spans: db
      .selectDistinct({ span: sql<number>`+${ledgerSpans.span}` })
      .from(ledgerSpans)
      .where(
        and(
          ofSeries(ledgerSpans),
          eq(ledgerSpans.kind, kind),
          between(ledgerSpans.keyGroup, sql.placeholder("low"), sql.placeholder("high")),
        ),
      )
      .prepare(),
    deletions: [ledgerIndex, ledgerSpans].map((table) =>
      db
        .delete(table)
        .where(and(ofSeries(table), between(table.span, sql.placeholder("from"), span)))
        .prepare(),
    ),
  };
});

const labelOf = (series: Series, span: number, kind: KeyKind, low: number, high: number) =>
  `the index of ${series.name} ledger span ${span} (${kind} keys ${low} to ${high})`;

/** Each key of one kind, with the blocks that have it. */
export function blocksByKey(blocks: ReadonlyMap<number, BlockKeys>, kind: KeyKind): Map<number, number> {
  const byKey = new Map<number, number>();
  for (const [number, keys] of blocks)
    for (const key of keys[kind]) byKey.set(key, (byKey.get(key) ?? 0) | bitOf(number));
  return byKey;
}

export function indexSpan(series: Series, span: number): void {
  const blocks = new Map<number, BlockKeys>();
  let unread = 0;
  const first = Math.max(span * SPAN_BLOCKS, series.extent()?.first ?? 0);
  for (let number = first; spanOf(number) === span; number++) {
    try {
      blocks.set(number, series.keys(number));
    } catch (error) {
      if (!(error instanceof DamagedBlock)) throw error;
      // An old fault must not stop the world. Every search of the span will try the block, and report it.
      unread |= bitOf(number);
    }
  }
  // Left from before, if the span's newest blocks were lost and are being written again.
  deleteIndex(series, span, span);
  for (const kind of KEY_KINDS) writeKind(series, span, kind, blocksByKey(blocks, kind), unread);
}

function writeKind(series: Series, span: number, kind: KeyKind, byKey: Map<number, number>, unread: number): void {
  const { addPages, addGroups } = statements(series.db);
  const { permanent } = series;
  const keys = new Float64Array(byKey.keys()).sort();
  for (let start = 0, lowKey = 0; lowKey <= Number.MAX_SAFE_INTEGER; start += PAGE_KEYS) {
    const highKey = (keys[start + PAGE_KEYS] ?? Number.MAX_SAFE_INTEGER + 1) - 1;
    const columns = columnWriters(COLUMNS);
    columns.unread.uint(unread >>> 0);
    let previous = lowKey;
    for (const key of keys.subarray(start, start + PAGE_KEYS)) {
      const bits = byKey.get(key) ?? 0;
      columns.key.uint(key - previous);
      // Most keys are in one block, whose place in the span is shorter than its bit.
      columns.blocks.uint((bits & (bits - 1)) === 0 ? 31 - Math.clz32(bits) : SPAN_BLOCKS + (bits >>> 0));
      previous = key;
    }
    const page = packColumns(columns, labelOf(series, span, kind, lowKey, highKey));
    addPages([{ permanent, span, kind, lowKey, highKey, page }]);
    lowKey = highKey + 1;
  }
  addGroups([...groupsOf(kind, keys)].map((keyGroup) => ({ permanent, kind, keyGroup, span })));
}

export function groupsOf(kind: KeyKind, keys: Iterable<number>): Set<number> {
  const size = GROUP_SIZES[kind];
  const groups = new Set<number>();
  if (size) for (const key of keys) groups.add(Math.floor(key / size));
  return groups;
}

/** Visits a span's keys within a range. Returns the blocks that could not be read when the span was indexed. */
export function visitKeys(
  series: Series,
  span: number,
  kind: KeyKind,
  { low, high }: KeyRange,
  visit: (key: number, blocks: number) => void,
): number {
  let unread = 0;
  for (let next = low; next <= high; ) {
    const row = statements(series.db).page.get({ permanent: Number(series.permanent), span, kind, key: next });
    if (!row || row.lowKey > next)
      throw new DamagedBlock(`the index of ${series.name} ledger span ${span} lacks a page of ${kind} keys`);
    const columns = unpackColumns(row.page, COLUMNS, labelOf(series, span, kind, row.lowKey, row.highKey));
    unread |= columns.unread.uint();
    for (let key = row.lowKey; !columns.key.done && key <= high; ) {
      key += columns.key.uint();
      const stored = columns.blocks.uint();
      if (key >= low && key <= high) visit(key, stored < SPAN_BLOCKS ? 1 << stored : (stored - SPAN_BLOCKS) | 0);
    }
    next = row.highKey + 1;
  }
  return unread;
}

/** The blocks of an indexed span that may have a key in one of `ranges`. */
export function blocksWith(series: Series, span: number, kind: KeyKind, ranges: readonly KeyRange[]): number {
  let found = 0;
  for (const range of ranges) {
    const unread = visitKeys(series, span, kind, range, (_, blocks) => {
      found |= blocks;
    });
    found |= unread;
  }
  return found;
}

/** The indexed spans that may have a key in one of `ranges`. Undefined for a kind whose spans aren't listed. */
export function spansWith(series: Series, kind: KeyKind, ranges: readonly KeyRange[]): Set<number> | undefined {
  const size = GROUP_SIZES[kind];
  if (!size) return undefined;
  const permanent = Number(series.permanent);
  const rows = ranges.flatMap(({ low, high }) =>
    statements(series.db).spans.all({ permanent, kind, low: Math.floor(low / size), high: Math.floor(high / size) }),
  );
  return new Set(rows.map(({ span }) => span));
}

export function deleteIndex(series: Series, from: number, through: number): void {
  const permanent = Number(series.permanent);
  for (const deletion of statements(series.db).deletions) deletion.run({ permanent, from, span: through });
}
