import { setImmediate } from "node:timers/promises";
import { keepAsText, type Page } from "@sexton/protocol";
import { stringify } from "csv-stringify/sync";

export type CsvColumns<Row> = Record<string, (row: Row) => string | number | null>;
type ReadPage<Row> = (cursor: string | undefined) => Promise<Page<Row>>;

const toCsv = (rows: unknown[][], bom = false) =>
  stringify(rows, { bom, quoted_string: true, record_delimiter: "windows", cast: { string: keepAsText } });

async function* chunks<Row>(columns: CsvColumns<Row>, readPage: ReadPage<Row>): AsyncGenerator<string> {
  // Without the byte order mark, Excel reads names as Latin-1.
  yield toCsv([Object.keys(columns)], true);
  let cursor: string | undefined;
  do {
    const page = await readPage(cursor);
    yield toCsv(page.rows.map((row) => Object.values(columns).map((cell) => cell(row))));
    cursor = page.nextCursor ?? undefined;
    // Lets other requests in, however fast this one is being read.
    await setImmediate();
  } while (cursor !== undefined);
}

/** The rows of every page, read only as fast as they are taken. No transaction stays open meanwhile. */
export function streamPages<Row>(columns: CsvColumns<Row>, readPage: ReadPage<Row>): ReadableStream<Uint8Array> {
  const source = chunks(columns, readPage);
  return new ReadableStream({
    async pull(controller) {
      const next = await source.next();
      if (next.done) controller.close();
      else controller.enqueue(Buffer.from(next.value));
    },
  });
}

export function csvDownload(name: string, body: ReadableStream<Uint8Array>): Response {
  const stamp = new Date().toISOString().slice(0, 19).replaceAll(":", "");
  return new Response(body, {
    headers: {
      "Content-Type": "text/csv; charset=utf-8",
      "Content-Disposition": `attachment; filename="${name}-${stamp}Z.csv"`,
      "Cache-Control": "no-store",
    },
  });
}
