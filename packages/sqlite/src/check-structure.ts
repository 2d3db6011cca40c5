// What holds for any of Sexton's files, whatever its records mean.

import { getTableColumns, getTableName, is } from "drizzle-orm";
import { toSnakeCase } from "drizzle-orm/casing";
import { SQLiteTable } from "drizzle-orm/sqlite-core";
import { breachesOf, checkRules, type Rule } from "./check-rules.ts";
import { closingAfter, connect, type Db } from "./connect.ts";
import { applySql, listMigrations, migrationsApplied, type Schema } from "./migrate.ts";

const PARTS = "select type || ' ' || name from sqlite_master where name not like 'sqlite%'";
const COLUMNS = `
  select 'column ' || t.name || '.' || c.name from sqlite_master t, pragma_table_xinfo(t.name) c
  where t.type = 'table' and t.name not like 'sqlite%' and t.sql not like 'create virtual%'`;
const MIGRATIONS = "select 'the record of migration ' || created_at from __drizzle_migrations";

const partsOf = (db: Db) => [PARTS, COLUMNS, MIGRATIONS].flatMap((query) => breachesOf(db, query));

/** Sets the file against a new one of its format. What an operator has added to it is no problem. */
export function findMissingParts(db: Db, schema: Schema): string[] {
  const expected = closingAfter(connect(":memory:"), (model) => {
    applySql(model, listMigrations(schema).slice(0, migrationsApplied(db)));
    return partsOf(model);
  });
  const found = new Set(partsOf(db));
  return expected.filter((part) => !found.has(part)).map((part) => `The ${schema} file has lost ${part}`);
}

/** Checks every page, every index against its table, and every JSON column of the tables in `definitions`. */
export function checkStructure(db: Db, schema: Schema, definitions: object): string[] {
  // A file of an older format may not have all of today's columns.
  const parts = new Set(partsOf(db));
  const jsonRules = jsonColumns(definitions)
    .filter(({ table, column }) => parts.has(`column ${table}.${column}`))
    .map(
      ({ table, column }): Rule => `
        select format('Row %d of the ${schema} file''s ${table} is damaged: its ${column} is not JSON', rowid)
        from "${table}" where "${column}" is not null and not json_valid("${column}")`,
    );
  return checkRules(db, `the ${schema} file`, [
    `select 'The ${schema} file is damaged: ' || replace(integrity_check, char(10), ' ')
     from pragma_integrity_check where integrity_check <> 'ok'`,
    `select format('Row %d of the ${schema} file''s %s refers to a row of %s that is missing', rowid, "table", parent)
     from pragma_foreign_key_check`,
    ...jsonRules,
  ]);
}

function jsonColumns(definitions: object): { table: string; column: string }[] {
  return Object.values(definitions)
    .filter((definition) => is(definition, SQLiteTable))
    .flatMap((table) =>
      Object.entries(getTableColumns(table))
        .filter(([, { dataType }]) => dataType === "json")
        .map(([field]) => ({ table: getTableName(table), column: toSnakeCase(field) })),
    );
}
