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
  onConflict?: { key: SQLiteColumn; update: Field<Table>[]; when?: SQL };
}

/**
 * A prepared insert of one row. Drizzle writes the SQL and encodes the values, but the statement runs directly:
 * Drizzle's own runner inspects every parameter of every row, which was a quarter of a tick's commit.
 */
export function prepareInsert<Table extends SQLiteTable>(
  db: Db,
  table: Table,
  { except = [], onConflict }: InsertOptions<Table> = {},
) {
  const all: [Field<Table>, Column][] = Object.entries(getTableColumns(table));
  const columns = all.filter(([field, column]) => !column.generated && !except.includes(field));

  // Object.fromEntries forgets the keys, which are the table's own.
  const placeholders = Object.fromEntries(columns.map(([field]) => [field, sql.placeholder(field)]));
  const insert = db.insert(table).values(placeholders as SQLiteInsertValue<Table>);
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
  // Its parameters are in the order of the table's columns.
  const statement = db.$client.prepare(insert.toSQL().sql);
  const encoders = columns.map(([field, column]) => {
    const plain = column.dataType !== "boolean" && column.dataType !== "json";
    return (row: Row<Table>) => (plain || row[field] === null ? row[field] : column.mapToDriverValue(row[field]));
  });
  return (row: Row<Table>): void => void statement.run(...encoders.map((encode) => encode(row)));
}

/** Prepares something once for each connection, on first use. */
export function perConnection<T>(prepare: (db: Db) => T): (db: Db) => T {
  const prepared = new WeakMap<Db, T>();
  return (db) => {
    const known = prepared.get(db) ?? prepare(db);
    prepared.set(db, known);
    return known;
  };
}

/** Every row of a table, read a page at a time by a rising key. */
export function* inPages<Item>(readAfter: (last: Item | undefined) => Item[]): Generator<Item> {
  for (let page = readAfter(undefined); page.length > 0; page = readAfter(page.at(-1))) yield* page;
}
