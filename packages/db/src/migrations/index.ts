import { type Db, listMigrations, migrate } from "@sexton/sqlite";

/** Such a file is not migrated in place, but converted into a new one. */
export function isFormat1(db: Db): boolean {
  const baseline = listMigrations("world").findLast(({ baseline }) => baseline);
  const record = db.$client.prepare("select 1 from __drizzle_migrations where created_at = ?");
  return record.get(baseline?.folderMillis) === undefined;
}

/** For an empty file, or one in format 2. */
export function migrateWorld(db: Db): void {
  migrate(db, "world");
}
