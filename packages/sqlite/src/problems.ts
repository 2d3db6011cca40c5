// Puts SQLite's and the file system's errors in words that say what to do.

import { UserError } from "@sexton/protocol";
import { sqliteCode } from "./connect.ts";
import { UnreadableLog } from "./packing.ts";
import { DamagedBlock } from "./varints.ts";

export const RESTORE_ADVICE = "Restore a backup into an empty folder with `sexton backup restore FILE --data DIR`.";

export function damaged(file: string, how: string): UserError {
  return new UserError(`${file} is damaged: ${how}. ${RESTORE_ADVICE}`);
}

const CAUSES: [RegExp, string][] = [
  [/^(SQLITE_FULL|ENOSPC|EDQUOT)/, "the disk is full"],
  [/^SQLITE_(BUSY|LOCKED)/, "another process holds the database's write lock"],
  [/^(SQLITE_IOERR|EIO|EFBIG)/, "the disk refused a read or a write, and may be full"],
  [/^(SQLITE_READONLY|SQLITE_CANTOPEN|EACCES|EPERM|EROFS)/, "it is not writable by this user"],
  [/^(ENOTDIR|EEXIST)/, "a file is in the way of that folder"],
  [/^ENOENT/, "that folder doesn't exist and can't be made"],
  [/^SQLITE_(CORRUPT|NOTADB)/, "the file is damaged"],
];

function codeOf(error: unknown): string {
  return sqliteCode(error) ?? (error instanceof Error && "code" in error ? String(error.code) : "");
}

/** Why storage failed, or undefined for an error that is not storage's, and so is a bug. */
export function storageProblem(error: unknown): string | undefined {
  const code = codeOf(error);
  const cause = CAUSES.find(([pattern]) => pattern.test(code))?.[1];
  return cause && `${cause} (${code})`;
}

/** Runs `use`, and turns a storage error into one line about `path`. */
export function explainingProblems<T>(path: string, use: () => T): T {
  try {
    return use();
  } catch (error) {
    if (/^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error))) throw damaged(path, "SQLite can't read it");
    if (error instanceof SyntaxError) throw damaged(path, "a stored record is no longer JSON");
    if (error instanceof DamagedBlock) throw damaged(path, error.message);
    if (error instanceof UnreadableLog) throw damaged(path, "a row of its log can't be unpacked");
    if (error instanceof Error && /^no such (table|column)/.test(error.message)) throw damaged(path, error.message);
    const problem = storageProblem(error);
    throw problem ? new UserError(`Can't use ${path}: ${problem}.`) : error;
  }
}
