import { type CsvColumns, streamPages } from "../server/csv";
import { type AuditContext, type AuditQuery, type LogEntry, readLog } from "./read-log";

const CHUNK_ROWS = 500;

const COLUMNS: CsvColumns<LogEntry> = {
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
  value: (entry) => entry.value,
};

/** Every matching row, newest first. */
export function streamCsv(context: AuditContext, query: AuditQuery): ReadableStream<Uint8Array> {
  return streamPages(COLUMNS, (cursor) => readLog(context, { ...query, cursor }, CHUNK_ROWS));
}
