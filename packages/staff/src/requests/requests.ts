import { PAGE_ROWS, type Page, toPage } from "@sexton/protocol";
import type { Db } from "@sexton/sqlite";
import { perConnection } from "@sexton/sqlite";
import { and, count, desc, eq, gt, inArray, lt, max, type SQL, sql } from "drizzle-orm";
import { IS_OPEN, NEEDED_APPROVAL, type RequestState, requests, requestTakers } from "./schema.ts";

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
const everyOfDeath = perConnection((db) =>
  select(db, eq(requests.deathId, sql.placeholder("id")))
    .orderBy(desc(requests.id))
    .prepare(),
);

export function addRequest(db: Db, request: NewRequest): ItemRequest {
  const added = db.insert(requests).values(request).returning().get();
  const takers = (added.asked.takers ?? []).map(({ playerId }) => ({ playerId, requestId: added.id }));
  if (takers.length > 0) db.insert(requestTakers).values(takers).onConflictDoNothing().run();
  return added;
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

/** Reads every request, so ask it only of a command that nothing else accounts for. */
export function isCommandRecorded(db: Db, commandId: string): boolean {
  return select(db, eq(requests.commandId, commandId)).get() !== undefined;
}

/** A death has at most one. */
export function findOpenRequest(db: Db, deathId: string): ItemRequest | undefined {
  return open(db).ofDeath.get({ id: deathId });
}

export function listOpenRequests(db: Db, playerId: string): ItemRequest[] {
  return open(db).ofPlayer.all({ id: playerId });
}

/** Gives a function that reads, as they then stand, the player's requests that are open now or are made from now on. */
export function watchRequests(db: Db, playerId: string): () => ItemRequest[] {
  // In this order, one that is made between the two reads is not missed.
  const lastId =
    db
      .select({ id: max(requests.id) })
      .from(requests)
      .get()?.id ?? 0;
  const openIds = listOpenRequests(db, playerId)
    .map(({ id }) => id)
    .filter((id) => id <= lastId);
  return () => [
    ...openIds.flatMap((id) => readRequest(db, id) ?? []),
    ...select(db, and(gt(requests.id, lastId), eq(requests.playerId, playerId))).all(),
  ];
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

/** Newest first. */
export function listDeathRequests(db: Db, deathId: string): ItemRequest[] {
  return everyOfDeath(db).all({ id: deathId });
}

/** Those that give to a player or take from them, newest first. */
export function pagePlayerRequests(
  db: Db,
  playerId: string,
  size: number,
  beforeId = Number.MAX_SAFE_INTEGER,
): Page<ItemRequest> {
  const taking = db
    .select({ id: requestTakers.requestId })
    .from(requestTakers)
    .where(eq(requestTakers.playerId, playerId));
  const found = [eq(requests.playerId, playerId), inArray(requests.id, taking)].flatMap((about) =>
    select(db, and(about, lt(requests.id, beforeId)))
      .orderBy(desc(requests.id))
      .limit(size + 1)
      .all(),
  );
  const rows = [...new Map(found.map((request) => [request.id, request])).values()].sort((a, b) => b.id - a.id);
  return toPage(rows, size, ({ id }) => id);
}

/** Newest first, whatever the case of its letters. */
export function listTicketRequests(db: Db, ticket: string, limit: number): ItemRequest[] {
  return select(db, sql`${requests.ticket} = ${ticket} collate nocase`).orderBy(desc(requests.id)).limit(limit).all();
}
