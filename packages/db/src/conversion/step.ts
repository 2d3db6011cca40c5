import type { Db } from "@sexton/sqlite";

export interface Files {
  /** The format 1 file, read-only. Whichever migrations it has had, it shows the tables and columns of the last. */
  source: Db;
  target: Db;
}

export interface Batch<Row> {
  rows: Row[];
  /** Undefined when there are no more. */
  lastRowid: number | undefined;
}

/**
 * Turns one table of format 1 into its form in format 2. The work may go on in another process after any batch, so a
 * step keeps nothing in memory that it can't read back from `target`.
 */
export interface ConversionStep<Row = unknown> {
  table: string;
  /** What progress calls it, such as "the ledger". */
  subject: string;
  /** Other tables of format 1 that this step stands for, and that are therefore not copied. */
  alsoReplaces?: readonly string[];
  /** A batch has fewer rows if they are the last, or large. */
  batchRows: number;
  /** Without it, rows come as SQLite gives them, each with its `rowid`. */
  read?(source: Db, afterRowid: number, limit: number): Batch<Row>;
  /** Takes rows in rowid order. Runs in a transaction of `target`. */
  convert(rows: Row[], files: Files): void;
  /** Runs once, in the transaction that marks the step done. */
  finish?(files: Files): void;
  /** Runs when every step is done. Gives a sentence for each thing that `target` has lost or changed. */
  check?(files: Files): string[];
  /** A cautious estimate of how much less room these rows take in format 2, made without a scan. */
  savedBytes?(source: Db): number;
}
