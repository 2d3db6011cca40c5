import { type Column, getTableColumns, type SQL, sql } from "drizzle-orm";
import { toSnakeCase } from "drizzle-orm/casing";
import type { SQLiteColumn, SQLiteInsertValue, SQLiteTable, SQLiteUpdateSetSource } from "drizzle-orm/sqlite-core";
import type { Db } from "./connect.ts";

type Row<Table extends SQLiteTable> = Table["$inferInsert"];
type Field<Table extends SQLiteTable> = keyof Row<Table> & string;

interface InsertOptions<Table extends SQLiteTable> {
  /** Columns that SQLite fills in. */
  except?: Field<Table>[];
  /** Makes it an upsert: a row with the same `key` takes the new values of `update`, if `when` holds. */
  onConflict?: { key: SQLiteColumn | SQLiteColumn[]; update: Field<Table>[]; when?: SQL };
}

/** A statement of many rows writes each in about half the time. Any number of rows is made up of these sizes. */
const ROWS_PER_STATEMENT = [64, 8, 1];
const ENCODED_TYPES = ["boolean", "json", "custom"];

/**
 * A prepared insert of any number of rows. Drizzle writes the SQL and encodes the values, but the statements run
 * directly: Drizzle's own runner inspects every parameter of every row, which is a quarter of a tick's commit.
 */
export function prepareInsert<Table extends SQLiteTable>(db: Db, table: Table, options: InsertOptions<Table> = {}) {
  const all: [Field<Table>, Column][] = Object.entries(getTableColumns(table));
  const columns = all
    .filter(([field, column]) => !column.generated && !options.except?.includes(field))
    .map(([field, column]) => ({ field, column, plain: !ENCODED_TYPES.includes(column.dataType) }));
  const fields = columns.map(({ field }) => field);
  const statements = ROWS_PER_STATEMENT.map((size) => ({
    size,
    statement: db.$client.prepare(insertSql(db, table, fields, size, options)),
    values: new Array<unknown>(size * columns.length),
  }));

  return (rows: readonly Row<Table>[]): void => {
    let written = 0;
    for (const { size, statement, values } of statements) {
      for (; written + size <= rows.length; written += size) {
        let next = 0;
        for (const row of rows.slice(written, written + size)) {
          for (const { field, column, plain } of columns) {
            const value = row[field];
            values[next++] = plain || value === null ? value : column.mapToDriverValue(value);
          }
        }
        statement.run(...values);
      }
    }
  };
}

/** A prepared delete of the rows with any number of keys. */
export function prepareDelete(db: Db, key: SQLiteColumn) {
  const statement = db
    .delete(key.table)
    .where(sql`${key} in (select value from json_each(${sql.placeholder("keys")}))`)
    .prepare();
  return (keys: readonly (string | number)[]): void => {
    if (keys.length > 0) statement.run({ keys: JSON.stringify(keys) });
  };
}

/** Its parameters go row by row, in the order of the table's columns. */
function insertSql<Table extends SQLiteTable>(
  db: Db,
  table: Table,
  fields: Field<Table>[],
  rows: number,
  { onConflict }: InsertOptions<Table>,
): string {
  // Object.fromEntries forgets the keys, which are the table's own.
  const placeholders = Object.fromEntries(fields.map((field) => [field, sql.placeholder(field)]));
  const insert = db.insert(table).values(Array.from({ length: rows }, () => placeholders as SQLiteInsertValue<Table>));
  if (onConflict) {
    const set = Object.fromEntries(
      onConflict.update.map((field) => [field, sql`excluded.${sql.identifier(toSnakeCase(field))}`]),
    );
    insert.onConflictDoUpdate({
      target: onConflict.key,
      set: set as SQLiteUpdateSetSource<Table>,
      setWhere: onConflict.when,
    });
  }
  return insert.toSQL().sql;
}
