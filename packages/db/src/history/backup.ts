// A backup is one SQLite file: a copy of the world, with the staff database inside it as a blob. A console of many
// worlds has none in its folder, and its backup has only the blob.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { UserError } from "@sexton/protocol";
import {
  closingAfter,
  connect,
  damaged,
  dataFiles,
  explainingProblems,
  flushFile,
  removeDatabase,
  renameDurably,
  sqliteCode,
  writeSnapshot,
} from "@sexton/sqlite";
import { copyStaffFile } from "@sexton/staff";
import Database from "better-sqlite3";
import { readHead, type WorldHead } from "../world/meta.ts";
import { checkPages, openWorldInAnyFormat } from "../world/open.ts";

export { restoreBackup } from "./restore.ts";

/** Copies both databases consistently, beside a running worker or not. Tokens are left out. */
export function writeBackup(dataDir: string, file: string, onProgress?: (doing: string) => void): WorldHead {
  refuseToReplace(file);
  const { world, staff: staffFile } = dataFiles(dataDir);
  const before = closingAfter(openWorldInAnyFormat(dataDir), (db) => explainingProblems(world, () => readHead(db)));
  const draft = `${file}.partial`;
  try {
    return explainingProblems(file, () => {
      // Staff first. An approval that looks unsent is found in the world's audit log; one that looks sent but wasn't would be lost.
      const staff = copyStaff(staffFile, draft);
      removeDatabase(draft);
      writeSnapshot(world, draft, (share) => onProgress?.(`Copying ${dataDir}: ${Math.floor(100 * share)}%`));
      onProgress?.("Checking the copy");
      const head = explainingProblems(world, () => checkCopy(draft, world, before));
      addStaff(draft, staff);
      renameDurably(draft, file);
      return head;
    });
  } finally {
    removeDatabase(draft);
  }
}

/** For a folder that `holdsOnlyStaff`, beside a running console or not. */
export function writeStaffBackup(dataDir: string, file: string): void {
  refuseToReplace(file);
  const { staff: staffFile } = dataFiles(dataDir);
  const [problem] = explainingProblems(staffFile, () =>
    closingAfter(connect(staffFile, { readonly: true }), checkPages),
  );
  if (problem) throw damaged(staffFile, problem);
  const draft = `${file}.partial`;
  try {
    explainingProblems(file, () => {
      const staff = copyStaff(staffFile, draft);
      writeFileSync(draft, "");
      addStaff(draft, staff);
      renameDurably(draft, file);
    });
  } finally {
    removeDatabase(draft);
  }
}

/** Whether it is the folder of a console of many worlds. One that has lost its world is not. */
export function holdsOnlyStaff(dataDir: string): boolean {
  const { staff, world, tokens, restoreMark, writerLock } = dataFiles(dataDir);
  if (!existsSync(staff) || [world, tokens, restoreMark].some(existsSync)) return false;
  if (!existsSync(writerLock)) return true;
  try {
    // A restore leaves its lock behind, and only a world is noted in it.
    const lock = connect(writerLock, { readonly: true, busyTimeoutMs: 0 });
    return closingAfter(lock, ({ $client }) => $client.pragma("user_version", { simple: true }) === 0);
  } catch (error) {
    if (sqliteCode(error)) return false;
    throw error;
  }
}

function refuseToReplace(file: string): void {
  if (existsSync(file)) throw new UserError(`${file} already exists. A backup never replaces a file.`);
}

/** Pages are copied unread, and a backup that a restore would refuse must not pass for a good one. */
function checkCopy(copy: string, original: string, before: WorldHead): WorldHead {
  return closingAfter(connect(copy, { readonly: true }), (db) => {
    const [problem] = checkPages(db);
    if (problem) throw damaged(original, problem);
    const head = readHead(db);
    if (head.tick < before.tick) throw new Error(`The copy ends at tick ${head.tick}, before tick ${before.tick}`);
    return head;
  });
}

function copyStaff(staffFile: string, scratch: string): Buffer | null {
  if (!existsSync(staffFile)) return null;
  copyStaffFile(staffFile, scratch);
  return readFileSync(scratch);
}

function addStaff(file: string, staff: Buffer | null): void {
  // Not `connect`, whose WAL would make the backup more than one file.
  const client = new Database(file);
  try {
    client.exec("create table sexton_backup (staff blob)");
    client.prepare("insert into sexton_backup values (?)").run(staff);
  } finally {
    client.close();
  }
  flushFile(file);
}
