// Drizzle's own migrator can't start a new file from a later baseline, so this one applies Drizzle's files and keeps
// Drizzle's table. A release refuses a file that has had more migrations than it knows.
import { readFileSync } from "node:fs";
import { UserError } from "@sexton/protocol";
import { type MigrationMeta, readMigrationFiles } from "drizzle-orm/migrator";
import { type Db, writeTogether } from "./connect.ts";
import { packagePath } from "./files.ts";

export type Schema = "world" | "staff";

export interface Migration extends MigrationMeta {
  name: string;
  /** It makes every table of its format from nothing, so a new file only records the migrations before it. */
  baseline: boolean;
}

/** The folders in `drizzle/`, one for each format. */
const FOLDERS = { world: ["world", "world-2"], staff: ["staff"] };

/** Oldest first. */
export const listMigrations = (schema: Schema): Migration[] => FOLDERS[schema].flatMap(readFolder);

export const migrationsOfFormat1 = (): Migration[] => readFolder("world");

function readFolder(folder: string): Migration[] {
  const journal: { entries: { tag: string }[] } = JSON.parse(
    readFileSync(packagePath("drizzle", folder, "meta", "_journal.json"), "utf8"),
  );
  return readMigrationFiles({ migrationsFolder: packagePath("drizzle", folder) }).map((migration, index) => ({
    ...migration,
    name: journal.entries[index]?.tag ?? "",
    baseline: index === 0,
  }));
}

/** Brings a file to this release's format, in one transaction. */
export function migrate(db: Db, schema: Schema): void {
  if (migrationsPending(db, schema) === 0) return;
  // Read again under the lock, since another process may have been first.
  writeTogether(db, () => applySql(db, pendingMigrations(db, schema)));
}

export function applySql({ $client }: Db, migrations: readonly Migration[]): void {
  $client.exec(
    "create table if not exists __drizzle_migrations (id SERIAL PRIMARY KEY, hash text NOT NULL, created_at numeric)",
  );
  const firstToRun = migrations.findLastIndex(({ baseline }) => baseline);
  for (const [index, { sql, hash, folderMillis }] of migrations.entries()) {
    if (index >= firstToRun) for (const statement of sql) $client.exec(statement);
    $client.prepare("insert into __drizzle_migrations (hash, created_at) values (?, ?)").run(hash, folderMillis);
  }
}

/** Refuses a file from a later release. */
export function pendingMigrations(db: Db, schema: Schema): Migration[] {
  const known = listMigrations(schema);
  const applied = migrationsApplied(db);
  if (applied <= known.length) return known.slice(applied);
  throw new UserError(
    `${db.$client.name} was written by a newer Sexton (it has had ${applied} migrations; this one knows ${known.length}). Upgrade Sexton.`,
  );
}

export function migrationsPending(db: Db, schema: Schema): number {
  return pendingMigrations(db, schema).length;
}

export function migrationsApplied({ $client }: Db): number {
  const started = $client.prepare("select 1 from sqlite_master where name = '__drizzle_migrations'").get();
  return started ? Number($client.prepare("select count(*) from __drizzle_migrations").pluck().get()) : 0;
}
