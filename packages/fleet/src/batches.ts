// Working through lists that may hold hundreds of thousands.
import type { Page } from "@sexton/protocol";

/** The most ids that one question takes. */
export const IDS_AT_ONCE = 1000;

export function* batchesOf<Item>(items: readonly Item[], size: number): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/** Runs `size` at a time. After a failure it starts no more, and throws once those under way are over. */
export async function mapInBatches<Item, Outcome>(
  items: readonly Item[],
  size: number,
  work: (item: Item) => Promise<Outcome>,
): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const batch of batchesOf(items, size)) {
    for (const settled of await Promise.allSettled(batch.map(work))) {
      if (settled.status === "rejected") throw settled.reason;
      outcomes.push(settled.value);
    }
  }
  return outcomes;
}

type ReadPage<Row> = (cursor: string | null) => Promise<Page<Row>>;

export async function forEachRow<Row>(readPage: ReadPage<Row>, use: (row: Row) => void): Promise<void> {
  let cursor: string | null = null;
  do {
    const page: Page<Row> = await readPage(cursor);
    for (const row of page.rows) use(row);
    cursor = page.nextCursor;
  } while (cursor !== null);
}

export async function allRows<Row>(readPage: ReadPage<Row>, wanted = (_row: Row) => true): Promise<Row[]> {
  const rows: Row[] = [];
  await forEachRow(readPage, (row) => wanted(row) && rows.push(row));
  return rows;
}
