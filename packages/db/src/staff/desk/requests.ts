import { and, count, desc, eq, gt, lt, type SQL, sql } from "drizzle-orm";
import type { Db } from "../../connection/connect.ts";
import { perConnection } from "../../connection/statements.ts";
import { PAGE_ROWS, type Page, toPage } from "../../live/page.ts";
import { IS_OPEN, NEEDED_APPROVAL, type RequestState, requests } from "./schema.ts";

export type ItemRequest = typeof requests.$inferSelect;
export type NewRequest = typeof requests.$inferInsert;

const select = (db: Db, where: SQL | undefined) => db.select().from(requests).where(where);

// An incident's preview asks these of thousands of deaths.
const open = perConnection((db) => ({
  ofDeath: select(db, and(eq(requests.deathId, sql.placeholder("id")), IS_OPEN)).prepare(),
  ofPlayer: select(db, and(eq(requests.playerId, sql.placeholder("id")), IS_OPEN))
    .orderBy(requests.id)
    .prepare(),
}));

export function addRequest(db: Db, request: NewRequest): ItemRequest {
  return db.insert(requests).values(request).returning().get();
}

export function changeRequest(db: Db, id: number, change: Partial<NewRequest>): ItemRequest {
  return db.update(requests).set(change).where(eq(requests.id, id)).returning().get();
}

export function readRequest(db: Db, id: number): ItemRequest | undefined {
  return select(db, eq(requests.id, id)).get();
}

export function findRequestByIntent(db: Db, intentId: string): ItemRequest | undefined {
  return select(db, eq(requests.intentId, intentId)).get();
}

/** A death has at most one. */
export function findOpenRequest(db: Db, deathId: string): ItemRequest | undefined {
  return open(db).ofDeath.get({ id: deathId });
}

export function listOpenRequests(db: Db, playerId: string): ItemRequest[] {
  return open(db).ofPlayer.all({ id: playerId });
}

/** Oldest first. */
export function listRequests(db: Db, state: RequestState, limit: number, afterId = 0): ItemRequest[] {
  return select(db, and(eq(requests.state, state), gt(requests.id, afterId)))
    .orderBy(requests.id)
    .limit(limit)
    .all();
}

/** Oldest first. */
export function pageWaitingRequests(db: Db, afterId?: number): Page<ItemRequest> {
  return toPage(listRequests(db, "waiting", PAGE_ROWS + 1, afterId), PAGE_ROWS, ({ id }) => id);
}

/** Those that needed approval and wait no longer, newest first. */
export function pageDecidedRequests(db: Db, beforeId = Number.MAX_SAFE_INTEGER): Page<ItemRequest> {
  const rows = select(db, and(NEEDED_APPROVAL, lt(requests.id, beforeId), sql`state <> 'waiting'`))
    .orderBy(desc(requests.id))
    .limit(PAGE_ROWS + 1)
    .all();
  return toPage(rows, PAGE_ROWS, ({ id }) => id);
}

export function countWaitingRequests(db: Db): number {
  return db.select({ count: count() }).from(requests).where(eq(requests.state, "waiting")).get()?.count ?? 0;
}
