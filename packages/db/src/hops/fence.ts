// A restored world has forgotten hops, and would use their numbers again. So it takes none until the fleet check has run.
import { randomUUID } from "node:crypto";
import type { Db } from "@sexton/sqlite";
import { desc, eq } from "drizzle-orm";
import { restores } from "../schema/index.ts";
import { readMeta } from "../world/meta.ts";
import { keepsHops } from "./tables.ts";

export type Fence = Omit<typeof restores.$inferSelect, "id" | "liftedAtTick">;

/** Call in the transaction that ends any restore. */
export function markRestored(db: Db, nowMs: number): void {
  const { tick, timeMs } = readMeta(db);
  // A backup of a world that was still fenced lacks what that world lacked.
  const knownUntilMs = readFence(db)?.knownUntilMs ?? timeMs;
  db.insert(restores).values({ restoreId: randomUUID(), timeMs: nowMs, tick, knownUntilMs }).run();
}

export function readFence(db: Db): Fence | null {
  const last = keepsHops(db) ? db.select().from(restores).orderBy(desc(restores.id)).limit(1).get() : undefined;
  if (last?.liftedAtTick !== null) return null;
  const { restoreId, timeMs, tick, knownUntilMs } = last;
  return { restoreId, timeMs, tick, knownUntilMs };
}

export function liftFence(db: Db, restoreId: string, tick: number): void {
  db.update(restores).set({ liftedAtTick: tick }).where(eq(restores.restoreId, restoreId)).run();
}
