// A backup is one SQLite file: a copy of the world, with the staff database inside it as a blob.
import {
  closeSync,
  copyFileSync,
  existsSync,
  fsyncSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import type { Counters } from "@sexton/sim";
import Database from "better-sqlite3";
import { closingAfter, connect, type Db, sqliteCode, writeTogether } from "../connection/connect.ts";
import { migrate } from "../connection/migrate.ts";
import { explainingProblems } from "../connection/problems.ts";
import { dataFiles, makeDataFolder } from "../files.ts";
import { world } from "../schema/index.ts";
import { UserError } from "../user-error.ts";
import { readMeta, type WorldMeta } from "../world/meta.ts";
import { checkPages, openWorldReader } from "../world/open.ts";
import { readState } from "../world/reads.ts";
import { packCheckpoint, saveCheckpoint } from "./checkpoints.ts";

/** Far above what a world can issue, so that restoring one backup twice never reuses a number either. */
const JUMP_PER_MS = 100;
const LEAST_JUMP = 1_000_000_000;

/** Copies both databases consistently, beside a running worker or not. Tokens are left out. */
export function writeBackup(dataDir: string, file: string): WorldMeta {
  if (existsSync(file)) throw new UserError(`${file} already exists. A backup never replaces a file.`);
  const source = openWorldReader(dataDir);
  const draft = `${file}.partial`;
  try {
    return explainingProblems(file, () => {
      // Staff first. An approval that looks unsent is safe to send again; one that looks sent but wasn't would be lost.
      const staff = copyStaff(dataFiles(dataDir).staff, draft);
      copyInto(source, draft);
      const meta = addStaff(draft, staff);
      renameSync(draft, file);
      return meta;
    });
  } finally {
    source.$client.close();
    rmSync(draft, { force: true });
  }
}

/** `VACUUM INTO`, because SQLite's backup API starts again at every write, and so never ends on a live world. */
function copyInto(source: Db, file: string): void {
  rmSync(file, { force: true });
  writeFileSync(file, "", { mode: 0o600 });
  source.$client.prepare("vacuum into ?").run(file);
}

function copyStaff(staffFile: string, scratch: string): Buffer | null {
  if (!existsSync(staffFile)) return null;
  closingAfter(connect(staffFile, { readonly: true }), (staff) => copyInto(staff, scratch));
  return readFileSync(scratch);
}

function addStaff(file: string, staff: Buffer | null): WorldMeta {
  // Not `connect`, whose WAL would make the backup more than one file.
  const client = new Database(file);
  try {
    client.exec("create table sexton_backup (staff blob)");
    client.prepare("insert into sexton_backup values (?)").run(staff);
  } finally {
    client.close();
  }
  flush(file);
  return closingAfter(connect(file, { readonly: true }), readMeta);
}

/** Unpacks a backup into an empty folder, with its counters moved past anything issued since. */
export function restoreBackup(file: string, dataDir: string, nowMs = Date.now()): WorldMeta {
  checkBackup(file);
  const files = dataFiles(dataDir);
  const draft = `${files.world}.new`;
  return explainingProblems(dataDir, () => {
    makeDataFolder(dataDir);
    if (readdirSync(dataDir).some((name) => name !== "lost+found")) {
      throw new UserError(
        `${dataDir} is not empty. Restore into a new folder, and keep the old one until you are sure.`,
      );
    }
    try {
      copyFileSync(file, draft);
      const meta = closingAfter(connect(draft), (db) => unpackBackup(db, files.staff, nowMs));
      flush(draft);
      renameSync(draft, files.world);
      return meta;
    } catch (error) {
      for (const path of [draft, files.staff]) rmSync(path, { force: true });
      throw error;
    }
  });
}

function checkBackup(file: string): void {
  if (!existsSync(file)) throw new UserError(`${file} doesn't exist.`);
  let problem: string | undefined;
  try {
    problem = closingAfter(connect(file, { readonly: true }), (db) => {
      const isBackup = db.$client.prepare("select 1 from sqlite_master where name = 'sexton_backup'").get();
      return isBackup ? checkPages(db)[0] : "it was not made by `sexton backup`";
    });
  } catch (error) {
    if (!(sqliteCode(error) && error instanceof Error)) throw error;
    problem = error.message;
  }
  if (problem) throw new UserError(`${file} is not a whole Sexton backup: ${problem}.`);
}

function unpackBackup(db: Db, staffFile: string, nowMs: number): WorldMeta {
  const staff = db.$client.prepare<[], Buffer | null>("select staff from sexton_backup").pluck().get();
  if (staff) writeFileSync(staffFile, staff, { mode: 0o600, flush: true });
  db.$client.exec("drop table sexton_backup");
  migrate(db, "world");
  writeTogether(db, () => {
    const meta = readMeta(db);
    db.update(world)
      .set({ counters: jumped(meta.counters, nowMs - meta.timeMs) })
      .run();
    saveCheckpoint(db, packCheckpoint(readState(db), { ...meta, timeMs: nowMs, reason: "backup_restored" }));
  });
  db.$client.pragma("wal_checkpoint(truncate)");
  return readMeta(db);
}

/** Ledger positions never leave the database, and its indexes count on their having no gaps, so they stay. */
function jumped({ event, ledgerEntry, death, gravestone, groundStack, testPlayer }: Counters, ageMs: number): Counters {
  const jump = LEAST_JUMP + Math.max(0, ageMs) * JUMP_PER_MS;
  return {
    event: event + jump,
    ledgerEntry,
    death: death + jump,
    gravestone: gravestone + jump,
    groundStack: groundStack + jump,
    testPlayer: testPlayer + jump,
  };
}

function flush(file: string): void {
  const descriptor = openSync(file, "r+");
  fsyncSync(descriptor);
  closeSync(descriptor);
}
