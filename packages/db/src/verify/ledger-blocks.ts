// Every block, page of the index and name can be read, and the index says what the blocks do. All in short reads.
import { DamagedBlock, type Db, inPages, readTogether } from "@sexton/sqlite";
import { and, eq, gt } from "drizzle-orm";
import { type BlockKeys, KEY_KINDS, type KeyKind, keysOfRows } from "../ledger/keys.ts";
import { type Series, seriesOf } from "../ledger/series.ts";
import { bitOf, blocksByKey, groupsOf, SPAN_BLOCKS, spanOf, visitKeys } from "../ledger/span-index.ts";
import { checksumOfName } from "../names/names.ts";
import { ledgerSpans, names } from "../schema/index.ts";
import { readRecountPosition } from "./recount-position.ts";

const EVERY_KEY = { low: 0, high: Number.MAX_SAFE_INTEGER };
const PAGE_ROWS = 5000;

export function checkLedgerBlocks(db: Db, onProgress: (doing: string) => void): string[] {
  const problems = checkNames(db);
  for (const series of Object.values(seriesOf(db))) {
    // What follows must meet the file, and not what this connection remembers of it.
    series.forget();
    for (let span = nextSpan(series, -1); span !== undefined; span = nextSpan(series, span)) {
      onProgress(`Checking the ledger: ${series.name} block ${(span * SPAN_BLOCKS).toLocaleString("en")}`);
      const current = span;
      problems.push(...readTogether(db, () => checkSpan(series, current)));
    }
  }
  return [...problems, ...damageIn(() => void readRecountPosition(db))];
}

/** Steps over spans with no blocks, which pruning leaves, and so does a block whose number is damaged. */
function nextSpan(series: Series, after: number): number | undefined {
  const number = series.firstFrom((after + 1) * SPAN_BLOCKS);
  return number === undefined ? undefined : spanOf(number);
}

function damageIn(check: () => string[] | undefined): string[] {
  try {
    return check() ?? [];
  } catch (error) {
    if (!(error instanceof DamagedBlock)) throw error;
    return [error.message.charAt(0).toUpperCase() + error.message.slice(1)];
  }
}

function checkNames(db: Db): string[] {
  const problems: string[] = [];
  const all = inPages<typeof names.$inferSelect>((last) =>
    db
      .select()
      .from(names)
      .where(gt(names.id, last?.id ?? 0))
      .orderBy(names.id)
      .limit(PAGE_ROWS)
      .all(),
  );
  let expected = 1;
  for (const { id, name, checksum } of all) {
    if (id > expected)
      problems.push(id > expected + 1 ? `Names ${expected} to ${id - 1} are missing` : `Name ${expected} is missing`);
    if (checksum !== checksumOfName(id, name)) problems.push(`Name ${id} fails its checksum`);
    expected = id + 1;
  }
  return problems;
}

function checkSpan(series: Series, span: number): string[] {
  const stored = series.extent();
  if (!stored || span < spanOf(stored.first)) return [];
  const problems: string[] = [];
  const blocks = new Map<number, BlockKeys>();
  const last = Math.min(stored.last, (span + 1) * SPAN_BLOCKS - 1);
  for (let number = Math.max(stored.first, span * SPAN_BLOCKS); number <= last; number++)
    problems.push(...damageIn(() => void blocks.set(number, keysOfRows(series.unpack(number).rows))));
  if (span < spanOf(stored.last) && blocks.size > 0)
    for (const kind of KEY_KINDS) problems.push(...damageIn(() => checkIndex(series, span, kind, blocks)));
  return problems;
}

function checkIndex(series: Series, span: number, kind: KeyKind, blocks: Map<number, BlockKeys>): string[] {
  const expected = blocksByKey(blocks, kind);
  const unlisted = groupsOf(kind, expected.keys());
  const ofSpan = and(eq(ledgerSpans.permanent, series.permanent), eq(ledgerSpans.span, span));
  for (const row of series.db.select().from(ledgerSpans).where(ofSpan).all())
    if (row.kind === kind) unlisted.delete(row.keyGroup);

  // The index also speaks of blocks that have since been pruned or damaged.
  const readable = [...blocks.keys()].reduce((bits, number) => bits | bitOf(number), 0);
  let agrees = unlisted.size === 0;
  visitKeys(series, span, kind, EVERY_KEY, (key, indexed) => {
    agrees &&= (indexed & readable) === (expected.get(key) ?? 0);
    expected.delete(key);
  });
  if (agrees && expected.size === 0) return [];
  return [`The index of ${series.name} ledger span ${span} disagrees with its blocks on ${kind} keys`];
}
