import { columnWriters, type Db, packColumns, unpackColumns } from "@sexton/sqlite";
import { eq } from "drizzle-orm";
import { economyProgress } from "../schema/index.ts";

const COLUMNS = ["json"] as const;

export function packSummary(value: unknown, label: string): Buffer {
  const columns = columnWriters(COLUMNS);
  columns.json.text(JSON.stringify(value));
  return packColumns(columns, label);
}

export function unpackSummary<Value>(body: Buffer, label: string): Value {
  return JSON.parse(unpackColumns(body, COLUMNS, label).json.text());
}

export type Progress = typeof economyProgress.$inferSelect;

export function readProgress(db: Db, summary: Progress["summary"]): Progress | undefined {
  return db.select().from(economyProgress).where(eq(economyProgress.summary, summary)).get();
}

export function saveProgress(db: Db, progress: Progress): void {
  db.insert(economyProgress)
    .values(progress)
    .onConflictDoUpdate({ target: economyProgress.summary, set: progress })
    .run();
}
