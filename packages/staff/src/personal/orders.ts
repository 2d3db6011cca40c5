// An admin's order to erase a player is written down for every world before any of them hears of it.
import { type Db, writeTogether } from "@sexton/sqlite";
import { and, eq, sql } from "drizzle-orm";
import { inWorlds, type Worlds } from "../worlds.ts";
import { overwriteDeletions } from "./apply-erasures.ts";
import { erasureOrders } from "./schema.ts";

export type ErasureOrder = typeof erasureOrders.$inferSelect;
type NewOrder = Pick<ErasureOrder, "intentId" | "playerId" | "orderedBy" | "reason"> & { ticket?: string };

const IS_PENDING = sql`state = 'pending'`;
const ofIntent = (intentId: string) => eq(erasureOrders.intentId, intentId);

export function orderErasure(db: Db, order: NewOrder, worldIds: string[]): void {
  const rows = worldIds.map((worldId) => ({ ...order, worldId, state: "pending" as const, orderedAtMs: Date.now() }));
  db.insert(erasureOrders).values(rows).run();
}

export function listErasureOrders(db: Db, intentId: string): ErasureOrder[] {
  return db.select().from(erasureOrders).where(ofIntent(intentId)).orderBy(erasureOrders.id).all();
}

/** Oldest first. */
export function listPendingErasures(db: Db, worlds: Worlds): ErasureOrder[] {
  const pending = db
    .select()
    .from(erasureOrders)
    .where(and(IS_PENDING, inWorlds(erasureOrders.worldId, worlds)));
  return pending.all().sort((a, b) => a.id - b.id);
}

/** `refused` makes way for a new command, since the worker would only repeat its answer to the last one. */
export function postponeErasure(db: Db, order: ErasureOrder, problem: string, { refused = false } = {}): void {
  if (!refused && problem === order.problem) return;
  db.update(erasureOrders)
    .set({ problem, ...(refused && { refusals: order.refusals + 1 }) })
    .where(and(eq(erasureOrders.id, order.id), IS_PENDING))
    .run();
}

export function finishErasure(db: Db, { id, intentId, problem }: ErasureOrder, state: "erased" | "absent"): void {
  writeTogether(db, () => {
    const change = (to: Partial<ErasureOrder>) => db.update(erasureOrders).set(to);
    const finished = change({ state, problem: null }).where(and(eq(erasureOrders.id, id), IS_PENDING));
    if (finished.run().changes === 0) return;
    // While this world was held up, the player may have taken their name from it to one that didn't know them.
    const unknownThere = and(ofIntent(intentId), eq(erasureOrders.state, "absent"));
    if (state === "erased" && problem !== null) change({ state: "pending" }).where(unknownThere).run();
    if (listErasureOrders(db, intentId).some((order) => order.state === "pending")) return;
    overwriteDeletions(db);
    change({ reason: "", ticket: null }).where(ofIntent(intentId)).run();
  });
}
