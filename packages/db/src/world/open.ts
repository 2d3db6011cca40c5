import { existsSync, statSync } from "node:fs";
import { UserError } from "@sexton/protocol";
import { type Catalog, emptyState } from "@sexton/sim";
import {
  CHAIN_START,
  closingAfter,
  connect,
  type Db,
  damaged,
  dataFiles,
  explainingProblems,
  migrationsApplied,
  migrationsPending,
  RESTORE_ADVICE,
  refuseUnfinishedRestore,
  removeDatabase,
  renameDurably,
  writeTogether,
} from "@sexton/sqlite";
import { type ConversionProgress, dropConversionNotes } from "../conversion/build.ts";
import { convertWorldFile } from "../conversion/folder.ts";
import { isFormat1, migrateWorld } from "../migrations/index.ts";
import { catalogs, world } from "../schema/index.ts";
import { refuseSuperseded } from "./superseded.ts";
import { lockDataFolder } from "./writer-lock.ts";

/** Short, because the tick reports a blocked commit and tries again. */
const WRITER_BUSY_TIMEOUT_MS = 250;
/** Nothing tries a start again, and Litestream takes the write lock now and then. */
const STARTING_BUSY_TIMEOUT_MS = 5000;
const SMALLEST_PAGE_BYTES = 512;
/** Holds the pages that ticks come back to. A larger one only fills with history, which the writer never reads again. */
const WRITER_CACHE_KIB = 16 * 1024;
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
export function openWorldWriter(dataDir: string, ifNew: NewWorld, onProgress?: ConversionProgress): WorldWriter {
  const file = dataFiles(dataDir).world;
  refuseUnfinishedRestore(dataDir);
  refuseSuperseded(dataDir);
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
        createWorldFile(dataDir, ifNew);
      }
      bringUpToDate(dataDir, onProgress);
      db = connectToWorld(file, false);
      db.$client.pragma(`busy_timeout = ${WRITER_BUSY_TIMEOUT_MS}`);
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

/** For the writes of a start, which wait longer for the write lock than a tick does. */
export function whileStarting<T>({ $client }: Db, write: () => T): T {
  $client.pragma(`busy_timeout = ${STARTING_BUSY_TIMEOUT_MS}`);
  try {
    return write();
  } finally {
    $client.pragma(`busy_timeout = ${WRITER_BUSY_TIMEOUT_MS}`);
  }
}

/** Brings a stopped world to this release's format, and says whether there was anything to do. */
export function migrateFolder(dataDir: string, onProgress?: ConversionProgress): boolean {
  const file = existingWorldFile(dataDir);
  const lock = lockDataFolder(dataDir, `A worker or another migration is running on ${dataDir}. Stop it first.`);
  try {
    return explainingProblems(file, () => bringUpToDate(dataDir, onProgress));
  } finally {
    lock.release();
  }
}

function bringUpToDate(dataDir: string, onProgress?: ConversionProgress): boolean {
  const file = dataFiles(dataDir).world;
  const { mustConvert, pending } = closingAfter(connectToWorld(file, false), (db) => {
    const [problem] = statSync(file).size <= CHECKED_AT_START_BYTES ? checkPages(db) : [];
    if (problem) throw damaged(file, problem);
    return { mustConvert: isFormat1(db), pending: migrationsPending(db, "world") };
  });
  if (mustConvert) convertWorldFile(dataDir, onProgress);
  closingAfter(connectToWorld(file, false), (db) => {
    dropConversionNotes(db);
    migrateWorld(db);
  });
  return pending > 0;
}

/** The world is whole, but must be converted before it can be read. */
export class UnconvertedWorld extends UserError {}

/** Opens a folder's world read-only. This works beside a running worker, and with none. */
export function openWorldReader(dataDir: string): Db {
  const db = openWorldInAnyFormat(dataDir);
  if (!isFormat1(db)) return db;
  db.$client.close();
  throw new UnconvertedWorld(
    `The world in ${dataDir} is in format 1, and can be read once it is converted. This release's worker does that as it starts, and so does \`sexton migrate --data ${dataDir}\`.`,
  );
}

/** As `openWorldReader`, for a caller that can deal with format 1. */
export function openWorldInAnyFormat(dataDir: string): Db {
  const file = existingWorldFile(dataDir);
  return explainingProblems(file, () => connectToWorld(file, true));
}

function existingWorldFile(dataDir: string): string {
  const file = dataFiles(dataDir).world;
  refuseUnfinishedRestore(dataDir);
  if (!existsSync(file)) throw new UserError(`There is no world in ${dataDir}. Name its data folder with --data.`);
  return file;
}

function connectToWorld(file: string, readonly: boolean): Db {
  // SQLite would take a file this short for a new database, and drop the WAL beside it.
  if (statSync(file).size < SMALLEST_PAGE_BYTES) throw damaged(file, "it is empty, or nearly so");
  const db = connect(file, readonly ? { readonly } : { busyTimeoutMs: STARTING_BUSY_TIMEOUT_MS });
  try {
    if (migrationsApplied(db) === 0) throw damaged(file, "it holds no world");
    // Refuses the file of a later release.
    migrationsPending(db, "world");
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
function createWorldFile(dataDir: string, { worldId, demo, seed, catalog, timeMs }: NewWorld): void {
  const { world: file, worldDraft: draft } = dataFiles(dataDir);
  removeDatabase(draft);
  const db = connect(draft);
  try {
    migrateWorld(db);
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
  renameDurably(draft, file);
}
