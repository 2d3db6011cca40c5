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

/** A prepared insert of one row, which is several times faster than Drizzle's insert of many. */
export function prepareInsert<Table extends SQLiteTable>(
  db: Db,
  table: Table,
  { except = [], onConflict }: InsertOptions<Table> = {},
) {
  const columns: Record<string, Column> = getTableColumns(table);
  const fields = Object.keys(columns).filter((field) => !columns[field]?.generated && !except.includes(field));
  const byField = (names: string[], value: (field: string) => unknown) =>
    Object.fromEntries(names.map((name) => [name, value(name)]));

  // Object.fromEntries forgets the keys, which are the table's own.
  const insert = db.insert(table).values(byField(fields, sql.placeholder) as SQLiteInsertValue<Table>);
  if (onConflict) {
    const set = byField(onConflict.update, (field) => sql`excluded.${sql.identifier(toSnakeCase(field))}`);
    insert.onConflictDoUpdate({
      target: onConflict.key,
      set: set as SQLiteUpdateSetSource<Table>,
      setWhere: onConflict.when,
    });
  }
  const statement = insert.prepare();
  return (row: Row<Table>): void => void statement.run(row);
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
