import { chmodSync, statSync } from "node:fs";
import { UserError } from "@sexton/protocol";
import { closingAfter, connect, type Db, dataFiles, renameDurably, sqliteCode } from "@sexton/sqlite";
import { withScratchFile } from "../history/scratch.ts";
import { buildFormat2, type ConversionProgress } from "./build.ts";
import { fingerprintOf } from "./source.ts";

/**
 * Replaces a folder's format 1 world with the same world in format 2. Call with the writer's lock. One rename does it:
 * until then the folder is whole in format 1, and from then on in format 2.
 */
export function convertWorldFile(dataDir: string, onProgress?: ConversionProgress): void {
  const { world: file, worldConversion: draft } = dataFiles(dataDir);
  // First as well as last, so that nobody waits hours for this refusal.
  requireNoReaders(file);
  closingAfter(connect(file, { readonly: true }), (source) => {
    const before = fingerprintOf(source);
    buildFormat2(source, draft, { onProgress, spaceAdvice: "Make room there, or move the folder to a larger disk." });
    if (fingerprintOf(source) !== before)
      throw new UserError(`Another program wrote to ${file} while it was being converted. Try again.`);
  });
  chmodSync(draft, statSync(file).mode);
  requireNoReaders(file);
  renameDurably(draft, file);
}

/**
 * A program that had the old file open would go on showing it. Closing the only connection also removes the WAL, which
 * SQLite would otherwise apply to the new file.
 */
function requireNoReaders(file: string): void {
  try {
    closingAfter(connect(file), ({ $client }) => {
      $client.exec("pragma locking_mode = exclusive; begin exclusive; commit");
      // Closing would do this too, but would hide a failure.
      $client.pragma("wal_checkpoint(truncate)");
    });
  } catch (error) {
    if (sqliteCode(error) !== "SQLITE_BUSY") throw error;
    throw new UserError(
      `${file} must be converted to format 2, but another program has it open, such as the last release's console. Stop that program and try again.`,
    );
  }
}

/** Reads a format 1 world through a temporary copy in format 2. A worker of its own release may be running on it. */
export function readingConvertedCopy<T>(source: Db, read: (copy: Db) => T, onProgress?: ConversionProgress): T {
  return withScratchFile((copy) => {
    const spaceAdvice = "Set TMPDIR to a folder with more room, or convert the world itself with `sexton migrate`.";
    buildFormat2(source, copy, { onProgress, spaceAdvice });
    return closingAfter(connect(copy, { readonly: true }), read);
  });
}
