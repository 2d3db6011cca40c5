import type { MissingWorld } from "@sexton/fleet";
import { leavingOut, type Scope } from "../server/across-worlds";
import { type CsvColumns, streamPages } from "../server/csv";
import { type AuditQuery, type LogEntry, readLog } from "./read-log";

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

const FLEET_COLUMNS: CsvColumns<LogEntry> = {
  ...COLUMNS,
  world: (entry) => entry.worldId,
  imported_hash: (entry) => entry.origin?.hash ?? null,
};

type Line = LogEntry | MissingWorld;

/** A world that stops answering gets a line that says so, and none of its own rows come after that line. */
function withGaps(columns: CsvColumns<LogEntry>): CsvColumns<Line> {
  const gap = ({ worldId, problem }: MissingWorld): Record<string, string> => {
    return { action: "export.incomplete", outcome: "failed", failure_reason: problem, world: worldId };
  };
  return Object.fromEntries(
    Object.entries(columns).map(([name, cell]) => [
      name,
      (line: Line) => ("problem" in line ? (gap(line)[name] ?? null) : cell(line)),
    ]),
  );
}

/** Every matching row, newest first. */
export function streamCsv(scope: Scope, query: AuditQuery): ReadableStream<Uint8Array> {
  let answering = scope;
  return streamPages(withGaps(scope.hasWorldsFile ? FLEET_COLUMNS : COLUMNS), async (cursor) => {
    const page = await readLog(answering, { ...query, cursor }, CHUNK_ROWS, { timeoutMs: Infinity });
    answering = leavingOut(answering, page.missing);
    return { rows: [...page.missing, ...page.rows], nextCursor: page.nextCursor };
  });
}
