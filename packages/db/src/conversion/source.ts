// Reads a format 1 file without changing it, so that the release that wrote it can go on using it.
import { statSync } from "node:fs";
import { applySql, closingAfter, connect, type Db, migrationsOfFormat1 } from "@sexton/sqlite";
import type { Batch } from "./step.ts";

/** Bounds the memory of a batch of large rows. */
const BATCH_BYTES = 4 * 1024 * 1024;
const SAMPLED_ROWS = 1000;

interface Column {
  name: string;
  /** As SQL. */
  fallback: string | null;
}

/** The stored columns of each of the file's own tables. A full-text index is left out: its triggers fill it. */
export function tablesOf({ $client }: Db): Map<string, Column[]> {
  const names = $client.prepare<[], string>(
    `select name from pragma_table_list where schema = 'main' and type = 'table'
     and name not like 'sqlite%' and name <> '__drizzle_migrations' order by name`,
  );
  const columns = $client.prepare<[string], Column>(
    "select name, dflt_value as fallback from pragma_table_info(?, 'main')",
  );
  return new Map(
    names
      .pluck()
      .all()
      .map((name) => [name, columns.all(name)]),
  );
}

/** The tables that format 1 has after these many of its migrations, or after all. */
export function tablesOfFormat1(migrations?: number): Map<string, Column[]> {
  return closingAfter(connect(":memory:"), (model) => {
    applySql(model, migrationsOfFormat1().slice(0, migrations));
    return tablesOf(model);
  });
}

/** Covers the file's tables with temporary views that have what format 1's later migrations would have added. */
export function showLastLayout(source: Db, migrationsApplied: number): void {
  const layout = tablesOfFormat1(migrationsApplied);
  for (const [table, columns] of tablesOfFormat1()) {
    const own = layout.get(table);
    const added = columns
      .filter(({ name }) => !own?.some((column) => column.name === name))
      .map(({ name, fallback }) => `${fallback ?? "null"} as "${name}"`);
    if (added.length === 0) continue;
    const rows = own ? `rowid as rowid, *, ${added} from main."${table}"` : `0 as rowid, ${added} where false`;
    source.$client.exec(`create temp view if not exists "${table}" as select ${rows}`);
  }
}

export type SourceRow = Record<string, unknown> & { rowid: number };

export function readBatch(source: Db, table: string, afterRowid: number, limit: number): Batch<SourceRow> {
  const query = `select *, rowid as rowid from "${table}" where rowid > ? order by rowid limit ?`;
  const rows: SourceRow[] = [];
  let bytes = 0;
  for (const row of source.$client.prepare<[number, number], SourceRow>(query).iterate(afterRowid, limit)) {
    rows.push(row);
    for (const column in row) {
      const value = row[column];
      if (typeof value === "string" || value instanceof Buffer) bytes += value.length;
    }
    if (bytes > BATCH_BYTES) break;
  }
  return { rows, lastRowid: rows.at(-1)?.rowid };
}

export function rowidRange({ $client }: Db, table: string): { first: number; last: number } {
  const end = (order: string) =>
    $client.prepare<[], number>(`select rowid from "${table}" order by rowid ${order} limit 1`).pluck().get() ?? 0;
  return { first: end("asc"), last: end("desc") };
}

/** Estimates the sum of an SQL expression over the rows after `afterRowid`, from rows spread evenly among them. */
export function estimateTotal(source: Db, table: string, expression: string, afterRowid = 0): number {
  const { first, last } = rowidRange(source, table);
  const from = Math.max(first, afterRowid + 1);
  const stride = Math.max(1, Math.floor((last - from) / SAMPLED_ROWS));
  const valueAt = source.$client.prepare<[number], number>(`select ${expression} from "${table}" where rowid = ?`);
  let total = 0;
  for (let rowid = from; rowid <= last; rowid += stride) total += stride * (valueAt.pluck().get(rowid) ?? 0);
  return total;
}

/**
 * Differs after any write to the file. A worker's start stores a checkpoint and its ticks change the world's row,
 * whatever the clock does. The time and the WAL give away an edit by hand.
 */
export function fingerprintOf({ $client }: Db): string {
  const { size, mtimeMs } = statSync($client.name);
  const walBytes = statSync(`${$client.name}-wal`, { throwIfNoEntry: false })?.size ?? 0;
  const progress = $client.prepare("select *, (select max(id) from checkpoints) from world").raw().all();
  return JSON.stringify([size, mtimeMs, walBytes, progress]);
}
