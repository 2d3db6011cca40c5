import Database from "better-sqlite3";
import { type BetterSQLite3Database, drizzle } from "drizzle-orm/better-sqlite3";

export type Db = BetterSQLite3Database & { $client: Database.Database };

const WAL_BYTES_KEPT = 64 * 1024 * 1024;

export interface ConnectOptions {
  readonly?: boolean;
  /** How long to wait for another connection's lock. The wait blocks the thread. */
  busyTimeoutMs?: number;
}

export function connect(file: string, { readonly = false, busyTimeoutMs = 5000 }: ConnectOptions = {}): Db {
  const client = new Database(file, { readonly, timeout: busyTimeoutMs });
  try {
    if (!readonly) {
      client.pragma("journal_mode = WAL");
      // Not stored in the file: a reopened WAL database falls back to NORMAL.
      client.pragma("synchronous = FULL");
      // On macOS, a plain fsync leaves the data in the drive's cache. Elsewhere this does nothing.
      client.pragma("fullfsync = ON");
      client.pragma(`journal_size_limit = ${WAL_BYTES_KEPT}`);
    }
  } catch (error) {
    client.close();
    throw error;
  }
  return drizzle(client, { casing: "snake_case" });
}

export function closingAfter<T>(db: Db, use: (db: Db) => T): T {
  try {
    return use(db);
  } finally {
    db.$client.close();
  }
}

/** Prepares something once for each connection, on first use. */
export function perConnection<T>(prepare: (db: Db) => T): (db: Db) => T {
  const prepared = new WeakMap<Db, T>();
  return (db) => {
    const known = prepared.get(db) ?? prepare(db);
    prepared.set(db, known);
    return known;
  };
}

// Made once, since making a transaction function costs more than a short read does.
const transactionOf = perConnection(({ $client }) => $client.transaction((work: () => unknown) => work()));

/** Runs reads against one state of the file, whatever is committed meanwhile. Keep it short: it holds up the WAL. */
export function readTogether<T>(db: Db, read: () => T): T {
  return db.$client.inTransaction ? read() : (transactionOf(db)(read) as T);
}

const undoing = new WeakMap<Db, Set<() => void>>();

/** Joins the transaction that is open, if there is one: a savepoint would copy every page that it changes. */
export function writeTogether<T>(db: Db, write: () => T): T {
  if (db.$client.inTransaction) return write();
  const undos = new Set<() => void>();
  undoing.set(db, undos);
  try {
    return db.transaction(write, { behavior: "immediate" });
  } catch (error) {
    for (const undo of undos) undo();
    throw error;
  } finally {
    undoing.delete(db);
  }
}

/** For what can be made again. A loss of power may take it, whole, until the next ordinary commit. */
export function writeUnflushed(db: Db, write: () => void): void {
  // The setting can't change inside a transaction.
  const flushes = db.$client.inTransaction ? undefined : db.$client.pragma("synchronous", { simple: true });
  if (flushes !== undefined) db.$client.pragma("synchronous = NORMAL");
  try {
    writeTogether(db, write);
  } finally {
    if (flushes !== undefined) db.$client.pragma(`synchronous = ${flushes}`);
  }
}

/** Finds out whether `write` would succeed, and keeps none of it. */
export function rehearseWrite(db: Db, write: () => void): void {
  if (db.$client.inTransaction) throw new Error("A write can't be rehearsed inside another");
  const rehearsed = new Error("Rehearsed");
  try {
    writeTogether(db, () => {
      write();
      throw rehearsed;
    });
  } catch (error) {
    if (error !== rehearsed) throw error;
  }
}

/** For memory that mirrors what is being written: `undo` runs once if the open `writeTogether` fails to commit. */
export function ifRolledBack(db: Db, undo: () => void): void {
  const undos = undoing.get(db);
  if (!undos) throw new Error("This write must be made inside writeTogether");
  undos.add(undo);
}

/** Copies what it can of the WAL into the main file, without waiting for readers. */
export function drainWal(db: Db): void {
  db.$client.pragma("wal_checkpoint(passive)");
}

/** SQLite's code for an error, such as `SQLITE_FULL`, however deeply it was wrapped. */
export function sqliteCode(error: unknown): string | undefined {
  if (error instanceof Database.SqliteError) return error.code;
  return error instanceof Error ? sqliteCode(error.cause) : undefined;
}
