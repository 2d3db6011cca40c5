import { existsSync, renameSync, rmSync, statSync } from "node:fs";
import { type Catalog, emptyState } from "@sexton/sim";
import { CHAIN_START } from "../audit/chain.ts";
import { connect, type Db, writeTogether } from "../connection/connect.ts";
import { migrate, migrationsApplied } from "../connection/migrate.ts";
import { damaged, explainingProblems, RESTORE_ADVICE } from "../connection/problems.ts";
import { lockDataFolder } from "../connection/writer-lock.ts";
import { dataFiles } from "../files.ts";
import { catalogs, world } from "../schema/index.ts";
import { UserError } from "../user-error.ts";

/** Short, because the tick reports a blocked commit and tries again. */
const WRITER_BUSY_TIMEOUT_MS = 250;
const SMALLEST_PAGE_BYTES = 512;
const WRITER_CACHE_KIB = 32 * 1024;
/** The worker drains the WAL between ticks. SQLite does it inside a commit only if the WAL gets this long even so. */
const WAL_BACKSTOP_PAGES = 25_000;
/** Checking every page of a larger file would slow the start. `sexton verify` checks any size. */
const CHECKED_AT_START_BYTES = 64 * 1024 * 1024;

export interface NewWorld {
  worldId: string;
  demo: boolean;
  seed: number;
  catalog: Catalog;
  timeMs: number;
}

export interface WorldWriter {
  db: Db;
  close(): void;
}

/** Opens a folder's world as its only writer, in this release's format. `ifNew` is used only on a first start. */
export function openWorldWriter(dataDir: string, ifNew: NewWorld): WorldWriter {
  const file = dataFiles(dataDir).world;
  const lock = lockDataFolder(dataDir);
  let db: Db | undefined;
  const close = () => {
    db?.$client.close();
    lock.release();
  };
  try {
    return explainingProblems(file, () => {
      if (!existsSync(file)) {
        if (lock.hasHeldWorld)
          throw new UserError(`${file} is missing, though a world has run in that folder. ${RESTORE_ADVICE}`);
        createWorldFile(file, ifNew);
      }
      db = connectToWorld(file, false);
      if (statSync(file).size <= CHECKED_AT_START_BYTES) {
        const [problem] = checkPages(db);
        if (problem) throw damaged(file, problem);
      }
      migrate(db, "world");
      db.$client.pragma(`cache_size = -${WRITER_CACHE_KIB}`);
      // A statement of many rows keeps a journal of its own, which would otherwise spill into a temporary file.
      db.$client.pragma("temp_store = memory");
      db.$client.pragma(`wal_autocheckpoint = ${WAL_BACKSTOP_PAGES}`);
      if (!lock.hasHeldWorld) lock.noteWorld();
      return { db, close };
    });
  } catch (error) {
    close();
    throw error;
  }
}

/** Opens a folder's world read-only. This works beside a running worker, and with none. */
export function openWorldReader(dataDir: string): Db {
  const file = dataFiles(dataDir).world;
  if (!existsSync(file)) throw new UserError(`There is no world in ${dataDir}. Name its data folder with --data.`);
  return explainingProblems(file, () => connectToWorld(file, true));
}

function connectToWorld(file: string, readonly: boolean): Db {
  // SQLite would take a file this short for a new database, and drop the WAL beside it.
  if (statSync(file).size < SMALLEST_PAGE_BYTES) throw damaged(file, "it is empty, or nearly so");
  const db = connect(file, readonly ? { readonly } : { busyTimeoutMs: WRITER_BUSY_TIMEOUT_MS });
  try {
    if (migrationsApplied(db) === 0) throw damaged(file, "it holds no world");
    return db;
  } catch (error) {
    db.$client.close();
    throw error;
  }
}

/** SQLite's own check of the file's structure. */
export function checkPages(db: Db): string[] {
  const findings = db.$client.prepare<[], string>("pragma quick_check(5)").pluck().all();
  return findings.filter((finding) => finding !== "ok").map((finding) => finding.replaceAll("\n", " "));
}

/** Built under another name and then renamed, so that a world file is never half made. */
function createWorldFile(file: string, { worldId, demo, seed, catalog, timeMs }: NewWorld): void {
  const draft = `${file}.new`;
  for (const suffix of ["", "-wal", "-shm", "-journal"]) rmSync(draft + suffix, { force: true });
  const db = connect(draft);
  try {
    migrate(db, "world");
    const { tick, random, counters } = emptyState(seed);
    writeTogether(db, () => {
      const { catalogId } = db.insert(catalogs).values({ catalog }).returning({ catalogId: catalogs.id }).get();
      const positions = { savedThroughEntry: 0, prunedThroughEntry: 0, auditHash: CHAIN_START };
      db.insert(world)
        .values({ worldId, demo, createdAtMs: timeMs, tick, timeMs, random, counters, catalogId, ...positions })
        .run();
    });
    // Closing would do this too, but would hide a failure.
    db.$client.pragma("wal_checkpoint(truncate)");
  } finally {
    db.$client.close();
  }
  renameSync(draft, file);
}
