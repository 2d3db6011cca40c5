import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
  writeSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** The files of a world's data folder. */
export function dataFiles(dataDir: string) {
  return {
    world: join(dataDir, "world.sqlite"),
    worldDraft: join(dataDir, "world.sqlite.new"),
    worldConversion: join(dataDir, "world.sqlite.converting"),
    restoreMark: join(dataDir, "restore.unfinished"),
    staff: join(dataDir, "staff.sqlite"),
    tokens: join(dataDir, "tokens.json"),
    queue: join(dataDir, "queue"),
    writerLock: join(dataDir, "worker.lock"),
    replica: join(dataDir, "replica"),
    supersededMark: join(dataDir, "superseded"),
  };
}

/** Makes a private folder and those above it. Node's `recursive` never returns where a parent takes no new folder. */
export function makeDataFolder(dir: string): void {
  if (!existsSync(dirname(dir))) makeDataFolder(dirname(dir));
  try {
    mkdirSync(dir, { mode: 0o700 });
  } catch (error) {
    if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) throw error;
    return;
  }
  flushFolder(dirname(dir));
}

function flush(path: string, flags: string): void {
  const descriptor = openSync(path, flags);
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

export const flushFile = (file: string) => flush(file, "r+");

/** Windows, some network file systems and a folder that can't be listed offer no way to flush one. */
const CANNOT_FLUSH = ["EPERM", "EINVAL", "EACCES"];

/** Makes the names in a folder last through a loss of power. */
export function flushFolder(dir: string): void {
  try {
    flush(dir, "r");
  } catch (error) {
    if (!(error instanceof Error && "code" in error && CANNOT_FLUSH.includes(String(error.code)))) throw error;
  }
}

/** On a disk that is filling up, one write may take only part of its bytes. The next then says why. */
export function writeFully(descriptor: number, bytes: Buffer, position: number): void {
  for (let done = 0; done < bytes.length; )
    done += writeSync(descriptor, bytes, done, bytes.length - done, position + done);
}

/** For a file that has been flushed, within one folder. */
export function renameDurably(from: string, to: string): void {
  renameSync(from, to);
  flushFolder(dirname(to));
}

/** With the files that SQLite keeps beside it, which it would otherwise apply to the next database of that name. */
export function removeDatabase(file: string): void {
  for (const suffix of ["", "-wal", "-shm", "-journal"]) rmSync(file + suffix, { force: true });
}

/** A path inside the Sexton package, whether this code runs from its source or from the bundle. */
export function packagePath(...segments: string[]): string {
  const isRoot = (dir: string) => existsSync(join(dir, "package.json")) && existsSync(join(dir, "drizzle"));
  let dir = dirname(fileURLToPath(import.meta.url));
  while (!isRoot(dir)) {
    if (dir === dirname(dir)) throw new Error("Sexton's drizzle/ folder is missing from its installation");
    dir = dirname(dir);
  }
  return join(dir, ...segments);
}
