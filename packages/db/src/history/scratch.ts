// Temporary copies of a world, which may be very large.
import { existsSync, mkdtempSync, readdirSync, rmSync, statfsSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { UserError } from "@sexton/protocol";
import { closingAfter, connect, type Db, dataFiles, explainingProblems, writeSnapshot } from "@sexton/sqlite";
import { lockDataFolder } from "../world/writer-lock.ts";

const PREFIX = "sexton-copy-";
/** A worker writes far more often than this. */
const RUNNING_IF_WRITTEN_WITHIN_MS = 60_000;
/** The copy may share the worker's disk, and the world grows while it is made. */
const ROOM_PER_BYTE = 1.2;

/** Gives `use` the name for a file in the system's temporary folder, and removes that file afterwards. */
export function withScratchFile<T>(use: (file: string) => T): T {
  const folder = explainingProblems(tmpdir(), () => {
    removeAbandoned();
    return mkdtempSync(join(tmpdir(), PREFIX));
  });
  const lock = lockDataFolder(folder);
  try {
    return use(dataFiles(folder).world);
  } finally {
    lock.release();
    rmSync(folder, { recursive: true, force: true });
  }
}

/** What a command that was killed left behind. One that is still running holds its folder's lock. */
function removeAbandoned(): void {
  for (const entry of readdirSync(tmpdir(), { withFileTypes: true })) {
    if (!entry.isDirectory() || !entry.name.startsWith(PREFIX)) continue;
    const folder = join(tmpdir(), entry.name);
    // Not yet locked, or another user's.
    if (!existsSync(dataFiles(folder).world)) continue;
    try {
      lockDataFolder(folder).release();
      rmSync(folder, { recursive: true, force: true });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
    }
  }
}

export interface LongReadOptions {
  onProgress(doing: string): void;
  onWarning(warning: string): void;
}

/**
 * For reads that take long, during which a running worker could not reuse its WAL: they are given a snapshot.
 * `stored` is good for nothing but closing afterwards.
 */
export function readingAtLength<T>(stored: Db, { onProgress, onWarning }: LongReadOptions, read: (db: Db) => T): T {
  const file = stored.$client.name;
  const wal = statSync(`${file}-wal`, { throwIfNoEntry: false });
  if (!wal?.size || Date.now() - wal.mtimeMs > RUNNING_IF_WRITTEN_WITHIN_MS) return read(stored);

  const { bavail, bsize } = explainingProblems(tmpdir(), () => statfsSync(tmpdir()));
  if (bavail * bsize < ROOM_PER_BYTE * (statSync(file).size + wal.size)) {
    onWarning(
      `${tmpdir()} has no room for a copy of the world, so it is read where it is, and the worker's WAL grows meanwhile. Set TMPDIR to a folder with more room.`,
    );
    return read(stored);
  }
  return withScratchFile((copy) => {
    writeSnapshot(file, copy, (share) =>
      onProgress(`Taking a snapshot of the running world: ${Math.floor(100 * share)}%`),
    );
    return closingAfter(connect(copy, { readonly: true }), read);
  });
}
