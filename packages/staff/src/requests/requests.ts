import { PAGE_ROWS, type Page, toPage } from "@sexton/protocol";
import { type Db, perConnection, writeTogether } from "@sexton/sqlite";
import { and, count, desc, eq, gt, gte, inArray, lt, max, not, type SQL, sql } from "drizzle-orm";
import { inWorlds, type Worlds } from "../worlds.ts";
import { announceRequest } from "./announce.ts";
import { IS_OPEN, NEEDED_APPROVAL, type RequestState, requests, requestTakers } from "./schema.ts";

export type ItemRequest = typeof requests.$inferSelect;
export type NewRequest = typeof requests.$inferInsert & { worldId: string };

const select = (db: Db, where: SQL | undefined) => db.select().from(requests).where(where);

// The `+` keeps SQLite on the index of the death or the player.
const ofWorld = eq(sql`+${requests.worldId}`, sql.placeholder("worldId"));

// An incident's preview asks these of thousands of deaths.
const open = perConnection((db) => ({
  ofDeath: select(db, and(eq(requests.deathId, sql.placeholder("id")), ofWorld, IS_OPEN)).prepare(),
  ofPlayer: select(db, and(eq(requests.playerId, sql.placeholder("id")), ofWorld, IS_OPEN))
    .orderBy(requests.id)
    .prepare(),
}));
const everyOfDeath = perConnection((db) =>
  select(db, and(eq(requests.deathId, sql.placeholder("id")), ofWorld))
    .orderBy(desc(requests.id))
    .prepare(),
);

const paidElsewhere = perConnection((db) =>
  select(
    db,
    and(
      eq(requests.playerId, sql.placeholder("id")),
      not(ofWorld),
      sql`+${requests.state} in ('sending', 'delivered')`,
      gte(requests.sentAtMs, sql.placeholder("sinceMs")),
    ),
  ).prepare(),
);

/** What an import brings from another console is history, of which no webhook tells. */
const isImport = ({ formerId }: Partial<NewRequest>) => typeof formerId === "number";

export function addRequest(db: Db, request: NewRequest): ItemRequest {
  return writeTogether(db, () => {
    const added = db.insert(requests).values(request).returning().get();
    const takers = (added.asked.takers ?? []).map(({ playerId }) => ({ playerId, requestId: added.id }));
    if (takers.length > 0) db.insert(requestTakers).values(takers).onConflictDoNothing().run();
    if (!isImport(request)) announceRequest(db, undefined, added);
    return added;
  });
}

export function changeRequest(db: Db, id: number, change: Partial<NewRequest>): ItemRequest {
  return writeTogether(db, () => {
    const before = readRequest(db, id);
    const after = db.update(requests).set(change).where(eq(requests.id, id)).returning().get();
    if (!isImport(change)) announceRequest(db, before, after);
    return after;
  });
}

export function readRequest(db: Db, id: number): ItemRequest | undefined {
  return select(db, eq(requests.id, id)).get();
}

export function findRequestByIntent(db: Db, intentId: string): ItemRequest | undefined {
  return select(db, eq(requests.intentId, intentId)).get();
}

/** Those whose intent is `<stem>/<anything>`. "0" is the character after "/". */
export function listRequestsByStem(db: Db, stem: string): ItemRequest[] {
  return select(db, and(gt(requests.intentId, `${stem}/`), lt(requests.intentId, `${stem}0`))).all();
}

/** Reads every request, so ask it only of a command that nothing else accounts for. */
export function isCommandRecorded(db: Db, commandId: string): boolean {
  return select(db, eq(requests.commandId, commandId)).get() !== undefined;
}

/** A death has at most one. */
export function findOpenRequest(db: Db, worldId: string, deathId: string): ItemRequest | undefined {
  return open(db).ofDeath.get({ id: deathId, worldId });
}

export function listOpenRequests(db: Db, worldId: string, playerId: string): ItemRequest[] {
  return open(db).ofPlayer.all({ id: playerId, worldId });
}

/** What has been sent for a player to the other worlds since then, and not refused. */
export function listSentElsewhere(db: Db, worldId: string, playerId: string, sinceMs: number): ItemRequest[] {
  return paidElsewhere(db).all({ id: playerId, worldId, sinceMs });
}

/** Gives a function that reads, as they then stand, the player's requests that are open now or are made from now on. */
export function watchRequests(db: Db, worldId: string, playerId: string): () => ItemRequest[] {
  // In this order, one that is made between the two reads is not missed.
  const lastId =
    db
      .select({ id: max(requests.id) })
      .from(requests)
      .get()?.id ?? 0;
  const openIds = listOpenRequests(db, worldId, playerId)
    .map(({ id }) => id)
    .filter((id) => id <= lastId);
  return () => [
    ...openIds.flatMap((id) => readRequest(db, id) ?? []),
    ...select(
      db,
      and(gt(requests.id, lastId), eq(requests.playerId, playerId), inWorlds(requests.worldId, [worldId])),
    ).all(),
  ];
}

// Prepared, since the console asks it twice a second for each world.
const selectInState = perConnection((db) => {
  const { worldId, state, id } = requests;
  const given = sql.placeholder;
  return select(db, and(eq(worldId, given("worldId")), eq(state, given("state")), gt(id, given("afterId"))))
    .orderBy(id)
    .limit(given("limit"))
    .prepare();
});

/** Oldest first. */
export function listRequests(db: Db, worldId: string, state: RequestState, limit: number, afterId = 0): ItemRequest[] {
  return selectInState(db).all({ worldId, state, afterId, limit });
}

/** Oldest first. */
export function pageWaitingRequests(db: Db, worlds: Worlds, afterId = 0): Page<ItemRequest> {
  const rows = select(
    db,
    and(eq(requests.state, "waiting"), gt(requests.id, afterId), inWorlds(requests.worldId, worlds)),
  )
    .orderBy(requests.id)
    .limit(PAGE_ROWS + 1)
    .all();
  return toPage(rows, PAGE_ROWS, ({ id }) => id);
}

/** Those that needed approval and wait no longer, newest first. */
export function pageDecidedRequests(db: Db, worlds: Worlds, beforeId = Number.MAX_SAFE_INTEGER): Page<ItemRequest> {
  const rows = select(
    db,
    and(NEEDED_APPROVAL, lt(requests.id, beforeId), sql`state <> 'waiting'`, inWorlds(requests.worldId, worlds)),
  )
    .orderBy(desc(requests.id))
    .limit(PAGE_ROWS + 1)
    .all();
  return toPage(rows, PAGE_ROWS, ({ id }) => id);
}

export function countWaitingRequests(db: Db, worlds: Worlds): number {
  const waiting = and(eq(requests.state, "waiting"), inWorlds(requests.worldId, worlds));
  return db.select({ count: count() }).from(requests).where(waiting).get()?.count ?? 0;
}

/** For each of `worlds` that has any. */
export function countOpenRequests(db: Db, worlds: Worlds): { worldId: string; count: number }[] {
  return db
    .select({ worldId: requests.worldId, count: count() })
    .from(requests)
    .where(and(IS_OPEN, inWorlds(requests.worldId, worlds)))
    .groupBy(sql`+${requests.worldId}`)
    .all();
}

/** Newest first. */
export function listDeathRequests(db: Db, worldId: string, deathId: string): ItemRequest[] {
  return everyOfDeath(db).all({ id: deathId, worldId });
}

/** Those that give to a player or take from them, newest first. */
export function pagePlayerRequests(
  db: Db,
  worlds: Worlds,
  playerId: string,
  size: number,
  beforeId = Number.MAX_SAFE_INTEGER,
): Page<ItemRequest> {
  const taking = db
    .select({ id: requestTakers.requestId })
    .from(requestTakers)
    .where(eq(requestTakers.playerId, playerId));
  const found = [eq(requests.playerId, playerId), inArray(requests.id, taking)].flatMap((about) =>
    select(db, and(about, lt(requests.id, beforeId), inWorlds(requests.worldId, worlds)))
      .orderBy(desc(requests.id))
      .limit(size + 1)
      .all(),
  );
  const rows = [...new Map(found.map((request) => [request.id, request])).values()].sort((a, b) => b.id - a.id);
  return toPage(rows, size, ({ id }) => id);
}

/** Newest first, whatever the case of its letters. */
export function listTicketRequests(db: Db, worlds: Worlds, ticket: string, limit: number): ItemRequest[] {
  return select(db, and(sql`${requests.ticket} = ${ticket} collate nocase`, inWorlds(requests.worldId, worlds)))
    .orderBy(desc(requests.id))
    .limit(limit)
    .all();
}
