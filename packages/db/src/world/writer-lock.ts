import { existsSync } from "node:fs";
import { UserError } from "@sexton/protocol";
import { dataFiles, explainingProblems, makeDataFolder, sqliteCode } from "@sexton/sqlite";
import Database from "better-sqlite3";

export interface WriterLock {
  /** Whether a world has ever run in this folder, so that its absence is a loss and not a first start. */
  hasHeldWorld: boolean;
  noteWorld(): void;
  release(): void;
}

/** Makes the folder and claims it. The lock is SQLite's on a file of its own, so it ends with the process. */
export function lockDataFolder(
  dataDir: string,
  ifTaken = `Another worker is already running on ${dataDir}.`,
  waitMs = 0,
): WriterLock {
  return explainingProblems(dataDir, () => {
    makeDataFolder(dataDir);
    const lock = new Database(dataFiles(dataDir).writerLock, { timeout: waitMs });
    try {
      lock.exec("pragma locking_mode = exclusive; begin exclusive; commit");
    } catch (error) {
      lock.close();
      throw sqliteCode(error) === "SQLITE_BUSY" ? new UserError(ifTaken) : error;
    }
    return {
      hasHeldWorld: lock.pragma("user_version", { simple: true }) !== 0,
      noteWorld: () => void lock.pragma("user_version = 1"),
      release: () => void lock.close(),
    };
  });
}

/** Whether another process holds the folder's lock. */
export function hasWriter(dataDir: string): boolean {
  const { writerLock } = dataFiles(dataDir);
  if (!existsSync(writerLock)) return false;
  const lock = new Database(writerLock, { readonly: true, timeout: 0 });
  try {
    lock.pragma("user_version");
    return false;
  } catch (error) {
    if (sqliteCode(error) === "SQLITE_BUSY") return true;
    throw error;
  } finally {
    lock.close();
  }
}
