// Unpacks a backup. From its first write to its last, the folder is marked, so that nothing takes it for a new one.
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
import { adoptRestoredStaff } from "@sexton/staff";
import { buildFormat2, type ConversionProgress, dropConversionNotes } from "../conversion/build.ts";
import { isFormat1, migrateWorld } from "../migrations/index.ts";
import { world } from "../schema/index.ts";
import { readMeta, type WorldMeta } from "../world/meta.ts";
import { checkPages } from "../world/open.ts";
import { readState } from "../world/reads.ts";
import { lockDataFolder } from "../world/writer-lock.ts";
import { packCheckpoint, saveCheckpoint } from "./checkpoints.ts";
import { restoredCounters } from "./restored-counters.ts";

/** Restores into a folder that is empty, or in which a restore was cut short. */
export function restoreBackup(
  file: string,
  dataDir: string,
  nowMs = Date.now(),
  onProgress?: ConversionProgress,
): WorldMeta {
  if (!existsSync(file)) throw new UserError(`${file} doesn't exist.`);
  return explainingProblems(dataDir, () => {
    // Before the check, which takes minutes for a large backup.
    const unmark = markFolder(dataDir);
    const problem = problemWith(file);
    if (problem) {
      unmark();
      throw new UserError(`${file} is not a whole Sexton backup: ${problem}.`);
    }
    const lock = lockDataFolder(dataDir, `Another restore or a worker is already running on ${dataDir}.`);
    try {
      // Another restore may have finished during the check.
      if (!hasUnfinishedRestore(dataDir)) throw notEmpty(dataDir);
      lock.noteWorld();
      return unpack(file, dataDir, nowMs, onProgress);
    } finally {
      lock.release();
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

function problemWith(file: string): string | undefined {
  try {
    return closingAfter(connect(file, { readonly: true }), (db) => {
      const isBackup = db.$client.prepare("select 1 from sqlite_master where name = 'sexton_backup'").get();
      return isBackup ? checkPages(db)[0] : "it was not made by `sexton backup`";
    });
  } catch (error) {
    if (sqliteCode(error) && error instanceof Error) return error.message;
    throw error;
  }
}

function unpack(file: string, dataDir: string, nowMs: number, onProgress?: ConversionProgress): WorldMeta {
  const { world: worldFile, worldDraft, staff, restoreMark } = dataFiles(dataDir);
  const removeDrafts = () => [worldDraft, staff].forEach(removeDatabase);
  removeDrafts();
  let meta: WorldMeta;
  try {
    closingAfter(connect(file, { readonly: true }), (backup) => {
      copyWorld(backup, dataDir, onProgress);
      unpackStaff(backup, staff);
    });
    // A copy has the backup's mode, which may be read-only.
    chmodSync(worldDraft, 0o600);
    meta = closingAfter(connect(worldDraft), (db) => unpackWorld(db, nowMs));
    flushFile(worldDraft);
  } catch (error) {
    removeDrafts();
    throw error;
  }
  // By way of the mark's name, so that a single rename both removes the mark and makes the world.
  renameDurably(worldDraft, restoreMark);
  renameDurably(restoreMark, worldFile);
  return meta;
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

function unpackStaff(backup: Db, staffFile: string): void {
  const content = backup.$client.prepare<[], Buffer | null>("select staff from sexton_backup").pluck().get();
  if (!content) return;
  writeFileSync(staffFile, content, { mode: 0o600, flush: true });
  adoptRestoredStaff(staffFile);
}

function unpackWorld(db: Db, nowMs: number): WorldMeta {
  db.$client.exec("drop table if exists sexton_backup");
  dropConversionNotes(db);
  migrateWorld(db);
  writeTogether(db, () => {
    const meta = readMeta(db);
    db.update(world)
      .set({ counters: restoredCounters(meta, nowMs) })
      .run();
    saveCheckpoint(db, packCheckpoint(readState(db), { ...meta, timeMs: nowMs, reason: "backup_restored" }));
  });
  db.$client.pragma("wal_checkpoint(truncate)");
  return readMeta(db);
}
