// For events that are found by reading a world, which knows nothing of webhooks.
import { hash } from "node:crypto";
import { type Db, writeTogether } from "@sexton/sqlite";
import { and, eq } from "drizzle-orm";
import type { EventType } from "./events.ts";
import { cursors, findings } from "./schema.ts";

export interface Watch {
  worldId: string;
  type: EventType;
}

const cursorOf = ({ worldId, type }: Watch) => and(eq(cursors.worldId, worldId), eq(cursors.type, type));

export const readCursor = (db: Db, watch: Watch) => db.select().from(cursors).where(cursorOf(watch)).get()?.timeMs;

export function saveCursor(db: Db, watch: Watch, timeMs: number): void {
  db.insert(cursors)
    .values({ ...watch, timeMs })
    .onConflictDoUpdate({ target: [cursors.worldId, cursors.type], set: { timeMs } })
    .run();
}

export function forgetCursor(db: Db, watch: Watch): void {
  if (readCursor(db, watch) !== undefined) db.delete(cursors).where(cursorOf(watch)).run();
}

/** Runs `tell` in the transaction that notes the finding, unless it was noted before. Only a digest of `key` is kept. */
export function tellOnce(db: Db, { worldId, type }: Watch, key: unknown[], tell: () => void): void {
  const digest = hash("sha256", JSON.stringify([worldId, type, ...key]), "base64url");
  const isKnown = () => db.select().from(findings).where(eq(findings.digest, digest)).get() !== undefined;
  if (isKnown()) return;
  writeTogether(db, () => {
    if (db.insert(findings).values({ digest, foundAtMs: Date.now() }).onConflictDoNothing().run().changes > 0) tell();
  });
}
