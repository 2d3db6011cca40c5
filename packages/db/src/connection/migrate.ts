import { migrate as applyMigrations } from "drizzle-orm/better-sqlite3/migrator";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { packagePath } from "../files.ts";
import { UserError } from "../user-error.ts";
import type { Db } from "./connect.ts";

/** Brings a file to this release's format, in one transaction. A file from a later release is refused. */
export function migrate(db: Db, which: "world" | "staff"): void {
  const migrationsFolder = packagePath("drizzle", which);
  const known = readMigrationFiles({ migrationsFolder }).length;
  const applied = migrationsApplied(db);
  if (applied > known) {
    throw new UserError(
      `${db.$client.name} was written by a newer Sexton (format ${applied}; this one knows up to ${known}). Upgrade Sexton.`,
    );
  }
  if (applied < known) applyMigrations(db, { migrationsFolder });
}

export function migrationsApplied({ $client }: Db): number {
  const started = $client.prepare("select 1 from sqlite_master where name = '__drizzle_migrations'").get();
  return started ? Number($client.prepare("select count(*) from __drizzle_migrations").pluck().get()) : 0;
}
