import type { Db } from "@sexton/sqlite";
import { and, eq } from "drizzle-orm";
import { callBacks } from "./schema.ts";

export type CallBack = typeof callBacks.$inferSelect;

/** Gives false if that hop was already being called back, which is then left as it was first asked. */
export function addCallBack(db: Db, callBack: CallBack): boolean {
  return db.insert(callBacks).values(callBack).onConflictDoNothing().run().changes > 0;
}

/** Oldest first. */
export function listCallBacks(db: Db): CallBack[] {
  return db.select().from(callBacks).orderBy(callBacks.askedAtMs).all();
}

export function removeCallBack(db: Db, key: Pick<CallBack, "worldId" | "playerId" | "home" | "hop">): void {
  const { worldId, playerId, home, hop } = callBacks;
  db.delete(callBacks)
    .where(and(eq(worldId, key.worldId), eq(playerId, key.playerId), eq(home, key.home), eq(hop, key.hop)))
    .run();
}
