// Every restore's steps. From its first write to its last, the folder is marked, so that nothing takes it for a new one.
import { chmodSync, copyFileSync, existsSync, readdirSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { UserError } from "@sexton/protocol";
import {
  closingAfter,
  connect,
  type Db,
  dataFiles,
  explainingProblems,
  flushFile,
  flushFolder,
  hasUnfinishedRestore,
  makeDataFolder,
  removeDatabase,
  renameDurably,
  sqliteCode,
  writeTogether,
} from "@sexton/sqlite";
import { adoptRestoredStaff, verifyStaff } from "@sexton/staff";
import { buildFormat2, type ConversionProgress, dropConversionNotes } from "../conversion/build.ts";
import { markRestored } from "../hops/fence.ts";
import { markKeysRestored } from "../keys/index.ts";
import { isFormat1, migrateWorld } from "../migrations/index.ts";
import { world } from "../schema/index.ts";
import { verifyWorld } from "../verify/world.ts";
import { readMeta, type WorldMeta } from "../world/meta.ts";
import { checkPages } from "../world/open.ts";
import { readState } from "../world/reads.ts";
import { lockDataFolder, type WriterLock } from "../world/writer-lock.ts";
import { packCheckpoint, saveCheckpoint } from "./checkpoints.ts";
import { restoredCounters } from "./restored-counters.ts";

/** A restore into a folder that is empty, or in which one was cut short. Fill either draft or both, and `finish`. */
export class Restore {
  readonly drafts: { world: string; staff: string };
  readonly #dataDir: string;
  readonly #lock: WriterLock;

  constructor(dataDir: string) {
    this.#dataDir = dataDir;
    this.drafts = { world: dataFiles(dataDir).worldDraft, staff: dataFiles(dataDir).staff };
    markFolder(dataDir);
    this.#lock = lockDataFolder(dataDir, `Another restore or a worker is already running on ${dataDir}.`);
    if (!hasUnfinishedRestore(dataDir)) {
      // Another restore has just finished.
      this.#lock.release();
      throw notEmpty(dataDir);
    }
    this.#removeDrafts();
  }

  /** Runs the checks of `sexton verify` on the drafts. */
  verify(onProgress?: (doing: string) => void): { tick?: number; problems: string[] } {
    const { problems } = verifyStaff(this.#dataDir);
    if (!existsSync(this.drafts.world)) return { problems };
    const verdict = explainingProblems(this.drafts.world, () =>
      closingAfter(connect(this.drafts.world), (db) => {
        migrateWorld(db);
        return verifyWorld(db, onProgress);
      }),
    );
    return { tick: verdict.tick, problems: [...verdict.problems, ...problems] };
  }

  /** Sets the drafts apart from their originals, and lets the folder be used. Gives the world, if there is one. */
  finish(nowMs: number): WorldMeta | undefined {
    const { world: worldFile, restoreMark } = dataFiles(this.#dataDir);
    // A copy has its original's mode, which may be read-only or open to all.
    for (const draft of Object.values(this.drafts).filter(existsSync)) chmodSync(draft, 0o600);
    if (existsSync(this.drafts.staff)) {
      adoptRestoredStaff(this.drafts.staff);
      flushFile(this.drafts.staff);
    }
    if (!existsSync(this.drafts.world)) {
      rmSync(restoreMark);
      flushFolder(this.#dataDir);
      return undefined;
    }
    this.#lock.noteWorld();
    const meta = closingAfter(connect(this.drafts.world), (db) => adoptRestoredWorld(db, nowMs));
    flushFile(this.drafts.world);
    // By way of the mark's name, so that a single rename both removes the mark and makes the world.
    renameDurably(this.drafts.world, restoreMark);
    renameDurably(restoreMark, worldFile);
    return meta;
  }

  /** A restore that didn't finish leaves its mark, and no drafts. */
  close(): void {
    try {
      if (hasUnfinishedRestore(this.#dataDir)) this.#removeDrafts();
    } finally {
      this.#lock.release();
    }
  }

  #removeDrafts(): void {
    for (const draft of Object.values(this.drafts)) removeDatabase(draft);
  }
}

/** Gives the world, unless the backup is of a staff file alone. */
export function restoreBackup(
  file: string,
  dataDir: string,
  nowMs = Date.now(),
  onProgress?: ConversionProgress,
): WorldMeta | undefined {
  if (!existsSync(file)) throw new UserError(`${file} doesn't exist.`);
  return explainingProblems(dataDir, () => {
    // Before the check, which takes minutes for a large backup.
    const unmark = markFolder(dataDir);
    const problem = problemWith(file);
    if (problem) {
      unmark();
      throw new UserError(`${file} is not a whole Sexton backup: ${problem}.`);
    }
    const restore = new Restore(dataDir);
    try {
      closingAfter(connect(file, { readonly: true }), (backup) => {
        if (isOfWorld(backup)) copyWorld(backup, dataDir, onProgress);
        const staff = staffIn(backup);
        if (staff) writeFileSync(restore.drafts.staff, staff, { mode: 0o600 });
      });
      return restore.finish(nowMs);
    } finally {
      restore.close();
    }
  });
}

const notEmpty = (dataDir: string) =>
  new UserError(`${dataDir} is not empty. Restore into a new folder, and keep the old one until you are sure.`);

/** Gives a function that leaves the folder as it was found. */
function markFolder(dataDir: string): () => void {
  const { restoreMark } = dataFiles(dataDir);
  const [existed, resuming] = [existsSync(dataDir), hasUnfinishedRestore(dataDir)];
  makeDataFolder(dataDir);
  if (!resuming && readdirSync(dataDir).some((name) => name !== "lost+found")) throw notEmpty(dataDir);
  writeFileSync(restoreMark, "", { flag: "a", mode: 0o600 });
  flushFolder(dataDir);
  return () => {
    if (!resuming) rmSync(restoreMark);
    if (!existed) rmdirSync(dataDir);
  };
}

const hasTable = ({ $client }: Db, name: string) =>
  $client.prepare("select 1 from sqlite_master where name = ?").get(name) !== undefined;
const isOfWorld = (backup: Db) => ["world", "__drizzle_migrations"].some((table) => hasTable(backup, table));
const staffIn = ({ $client }: Db) =>
  $client.prepare<[], Buffer | null>("select staff from sexton_backup").pluck().get();

function problemWith(file: string): string | undefined {
  try {
    return closingAfter(connect(file, { readonly: true }), (db) => {
      if (!hasTable(db, "sexton_backup")) return "it was not made by `sexton backup`";
      return checkPages(db)[0] ?? (isOfWorld(db) || staffIn(db) ? undefined : "it holds nothing");
    });
  } catch (error) {
    if (sqliteCode(error) && error instanceof Error) return error.message;
    throw error;
  }
}

function copyWorld(backup: Db, dataDir: string, onProgress?: ConversionProgress): void {
  const { worldDraft, worldConversion } = dataFiles(dataDir);
  if (isFormat1(backup)) {
    // Under a name of its own, so that a restore that was cut short goes on from where it was.
    buildFormat2(backup, worldConversion, { onProgress, spaceAdvice: "Make room there, or restore to a larger disk." });
    renameDurably(worldConversion, worldDraft);
  } else {
    removeDatabase(worldConversion);
    copyFileSync(backup.$client.name, worldDraft);
  }
}

function adoptRestoredWorld(db: Db, nowMs: number): WorldMeta {
  db.$client.exec("drop table if exists sexton_backup");
  dropConversionNotes(db);
  migrateWorld(db);
  writeTogether(db, () => {
    const meta = readMeta(db);
    db.update(world)
      .set({ counters: restoredCounters(meta, nowMs) })
      .run();
    markRestored(db, nowMs);
    markKeysRestored(db, nowMs);
    saveCheckpoint(db, packCheckpoint(readState(db), { ...meta, timeMs: nowMs, reason: "backup_restored" }));
  });
  db.$client.pragma("wal_checkpoint(truncate)");
  return readMeta(db);
}
