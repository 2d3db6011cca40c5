import type { Db } from "@sexton/sqlite";
import type { SourceRow } from "./source.ts";
import type { ConversionStep, Files } from "./step.ts";

export const countRows = ({ $client }: Db, table: string) =>
  $client.prepare<[], number>(`select count(*) from "${table}"`).pluck().get();

/** The check of a table that keeps one row for each that it had. */
export const sameRowCount =
  (table: string) =>
  ({ source, target }: Files): string[] => {
    const [had, has] = [countRows(source, table), countRows(target, table)];
    return had === has ? [] : [`${table} had ${had} rows, and has ${has}`];
  };

/** For a table that has the same columns in both formats. */
export function copying(table: string, columns: readonly string[]): ConversionStep<SourceRow> {
  const insert = `insert into "${table}" (${columns.map((name) => `"${name}"`)}) values (${columns.map(() => "?")})`;
  return {
    table,
    subject: `the table ${table}`,
    batchRows: 10_000,
    convert(rows, { target }) {
      const statement = target.$client.prepare(insert);
      for (const row of rows) statement.run(columns.map((name) => row[name]));
    },
    check: sameRowCount(table),
  };
}

/** Tables that an operator made in the file are theirs to keep. Each is copied whole, in the caller's transaction. */
export function copyAddedTable(source: Db, target: Db, table: string, columns: readonly string[]): void {
  const definitions = source.$client.prepare<[string], string>(
    "select sql from sqlite_master where tbl_name = ? and type in ('table', 'index') and sql is not null order by type desc",
  );
  for (const definition of definitions.pluck().all(table)) target.$client.exec(definition);
  const quoted = (name: string) => `"${name.replaceAll('"', '""')}"`;
  const [into, names] = [quoted(table), columns.map(quoted)];
  const insert = target.$client.prepare(`insert into ${into} (${names}) values (${names.map(() => "?")})`);
  for (const row of source.$client.prepare(`select ${names} from ${into}`).raw().safeIntegers().iterate())
    insert.run(row);
}
