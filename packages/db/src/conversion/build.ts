// Builds a format 2 file from a format 1 file. Each batch is committed with the note of how far it got.
import { existsSync } from "node:fs";
import { UserError } from "@sexton/protocol";
import {
  applySql,
  closingAfter,
  connect,
  type Db,
  flushFile,
  listMigrations,
  migrationsApplied,
  readTogether,
  removeDatabase,
  sqliteCode,
  writeTogether,
} from "@sexton/sqlite";
import { copyAddedTable, copying } from "./copy.ts";
import { fingerprintOf, readBatch, rowidRange, showLastLayout, tablesOf, tablesOfFormat1 } from "./source.ts";
import { requireSpace } from "./space.ts";
import type { ConversionStep, Files } from "./step.ts";
import { STEPS } from "./steps.ts";

const CACHE_KIB = 64 * 1024;
/** Tables of a format 1 file that are no part of its world. */
const NOT_THE_WORLD = ["sexton_backup"];

/** `notice` is for what a person must see however soon it is over. */
export type ConversionProgress = (doing: string, notice?: boolean) => void;

export interface BuildOptions {
  onProgress?: ConversionProgress;
  /** What to do about too little room. */
  spaceAdvice: string;
}

/** Leaves `draft` whole and flushed. Goes on from an earlier try, if that was of the same source in the same state. */
export function buildFormat2(source: Db, draft: string, { onProgress = () => {}, spaceAdvice }: BuildOptions): void {
  showLastLayout(source, migrationsApplied(source));
  readTogether(source, () => {
    // With this release's own tables, since another release's draft may have others.
    const origin = JSON.stringify([fingerprintOf(source), listMigrations("world").map(({ hash }) => hash)]);
    const resuming = originOf(draft) === origin;
    if (!resuming) removeDatabase(draft);
    const need = requireSpace(source, draft, spaceAdvice);
    onProgress(`${resuming ? "Going on with converting" : "Converting"} the world to format 2. That ${need}`, true);

    closingAfter(connect(draft), (target) => {
      // A loss of power may take the last batches, and their notes with them.
      target.$client.pragma("synchronous = normal");
      target.$client.pragma(`cache_size = -${CACHE_KIB}`);
      if (!resuming) begin(target, origin);
      fill({ source, target }, onProgress);
      target.$client.pragma("wal_checkpoint(truncate)");
    });
  });
  flushFile(draft);
}

/** Call once the file has its final name. Until then, the notes show that there is nothing left to do. */
export function dropConversionNotes({ $client }: Db): void {
  $client.exec("drop table if exists conversion_origin; drop table if exists conversion_steps");
}

function originOf(draft: string): string | undefined {
  if (!existsSync(draft)) return undefined;
  try {
    return closingAfter(connect(draft), ({ $client }) =>
      $client.prepare<[], string>("select origin from conversion_origin").pluck().get(),
    );
  } catch (error) {
    // Cut short before its first commit, or damaged since.
    if (/^SQLITE_(ERROR|CORRUPT|NOTADB)/.test(sqliteCode(error) ?? "")) return undefined;
    throw error;
  }
}

function begin(target: Db, origin: string): void {
  writeTogether(target, () => {
    applySql(target, listMigrations("world"));
    target.$client.exec(`
      create table conversion_origin (origin text not null);
      create table conversion_steps (name text primary key, after_rowid integer not null, done integer not null)`);
    target.$client.prepare("insert into conversion_origin values (?)").run(origin);
  });
}

function fill(files: Files, onProgress: ConversionProgress): void {
  const { source, target } = files;
  const known = tablesOfFormat1();
  const replaced = STEPS.flatMap(({ table, alsoReplaces = [] }) => [table, ...alsoReplaces]);
  const namesOf = (columns: { name: string }[]) => columns.map(({ name }) => name);
  const copies = [...known].filter(([table]) => !replaced.includes(table));
  const steps: ConversionStep[] = [...copies.map(([table, columns]) => copying(table, namesOf(columns))), ...STEPS];

  for (const [index, step] of steps.entries()) {
    const { first, last } = rowidRange(source, step.table);
    advance(target, step.table, (afterRowid) => {
      const percent = Math.floor((100 * Math.max(0, afterRowid - first)) / (last - first + 1));
      onProgress(`Converting ${step.subject}: ${percent}% (step ${index + 1} of ${steps.length})`);
      const { rows, lastRowid } =
        step.read?.(source, afterRowid, step.batchRows) ?? readBatch(source, step.table, afterRowid, step.batchRows);
      if (rows.length > 0) step.convert(rows, files);
      else step.finish?.(files);
      return lastRowid;
    });
  }

  advance(target, "the end", () => {
    for (const step of steps) {
      onProgress(`Checking ${step.subject}`);
      const [problem] = step.check?.(files) ?? [];
      if (problem) throw new UserError(`Converting ${source.$client.name} went wrong, so it is unchanged: ${problem}.`);
    }
    for (const [table, columns] of tablesOf(source))
      if (!known.has(table) && !NOT_THE_WORLD.includes(table)) copyAddedTable(source, target, table, namesOf(columns));
    return undefined;
  });
}

/** Runs `batch`, in a transaction each time, from the rowid that it last gave until it gives none. */
function advance(target: Db, name: string, batch: (afterRowid: number) => number | undefined): void {
  const read = target.$client.prepare<[string], { after_rowid: number; done: number }>(
    "select after_rowid, done from conversion_steps where name = ?",
  );
  const note = target.$client.prepare("insert or replace into conversion_steps values (?, ?, ?)");
  for (let noted = read.get(name); !noted?.done; noted = read.get(name)) {
    const after = noted?.after_rowid ?? Number.MIN_SAFE_INTEGER;
    writeTogether(target, () => {
      const reached = batch(after);
      note.run(name, reached ?? after, Number(reached === undefined));
    });
  }
}
