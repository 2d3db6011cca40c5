import { setImmediate } from "node:timers/promises";
import type { LogEntry } from "@sexton/db/audit-log";
import { stringify } from "csv-stringify/sync";
import { type AuditQuery, type AuditReader, readLog } from "./read-log";

const CHUNK_ROWS = 500;

const COLUMNS: Record<string, (entry: LogEntry) => string | number | null> = {
  time: (entry) => new Date(entry.timeMs).toISOString(),
  tick: (entry) => entry.tick,
  action: (entry) => entry.action,
  outcome: (entry) => (entry.success ? "succeeded" : "failed"),
  failure_reason: (entry) => entry.failureReason,
  actor: (entry) => entry.actor,
  player_id: (entry) => entry.playerId,
  player_name: (entry) => entry.playerName,
  death_id: (entry) => entry.deathId,
  reason: (entry) => entry.reason,
  ticket: (entry) => entry.ticket,
  approved_by: (entry) => entry.approvedBy,
  details: (entry) => JSON.stringify(entry.details),
  log: (entry) => entry.source,
  row: (entry) => entry.id,
  hash: (entry) => entry.hash,
};

// csv-stringify's own `escape_formulas` looks only at a cell's first character. But a spreadsheet may trim the space
// before a formula, and one that expects semicolons or tabs starts a new cell at those, and at line breaks.
const BEFORE_FORMULA = /(^|[;\t\r\n])(?=[ "\p{Z}\p{Cf}]*[=+\-@＝＋－＠])/gu;

/** Puts an apostrophe before anything that a spreadsheet could run. */
export const keepAsText = (text: string) => text.replace(BEFORE_FORMULA, "$1'");

const toCsv = (rows: unknown[][], bom = false) =>
  stringify(rows, { bom, quoted_string: true, record_delimiter: "windows", cast: { string: keepAsText } });

async function* chunks(reader: AuditReader, query: AuditQuery): AsyncGenerator<string> {
  // Without the byte order mark, Excel reads names as Latin-1.
  yield toCsv([Object.keys(COLUMNS)], true);
  let cursor: string | undefined;
  do {
    const page = readLog(reader, { ...query, cursor }, CHUNK_ROWS);
    yield toCsv(page.rows.map((entry) => Object.values(COLUMNS).map((cell) => cell(entry))));
    cursor = page.nextCursor ?? undefined;
    // Lets other requests in, however fast this one is being read.
    await setImmediate();
  } while (cursor !== undefined);
}

/** Every matching row, newest first, read only as fast as it is taken. No transaction stays open meanwhile. */
export function streamCsv(reader: AuditReader, query: AuditQuery): ReadableStream<Uint8Array> {
  const source = chunks(reader, query);
  return new ReadableStream({
    async pull(controller) {
      const next = await source.next();
      if (next.done) controller.close();
      else controller.enqueue(Buffer.from(next.value));
    },
  });
}
