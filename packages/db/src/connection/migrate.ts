import { migrate as applyMigrations } from "drizzle-orm/better-sqlite3/migrator";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { packagePath } from "../files.ts";
import { UserError } from "../user-error.ts";
import type { Db } from "./connect.ts";

type Schema = "world" | "staff";

/** Brings a file to this release's format, in one transaction. */
export function migrate(db: Db, schema: Schema): void {
  if (migrationsPending(db, schema) > 0) applyMigrations(db, { migrationsFolder: packagePath("drizzle", schema) });
}

/** Refuses a file from a later release. */
export function migrationsPending(db: Db, schema: Schema): number {
  const known = readMigrationFiles({ migrationsFolder: packagePath("drizzle", schema) }).length;
  const applied = migrationsApplied(db);
  if (applied <= known) return known - applied;
  throw new UserError(
    `${db.$client.name} was written by a newer Sexton (format ${applied}; this one knows up to ${known}). Upgrade Sexton.`,
  );
}

export function migrationsApplied({ $client }: Db): number {
  const started = $client.prepare("select 1 from sqlite_master where name = '__drizzle_migrations'").get();
  return started ? Number($client.prepare("select count(*) from __drizzle_migrations").pluck().get()) : 0;
}
