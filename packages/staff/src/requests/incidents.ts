import { PAGE_ROWS, type Page, toPage } from "@sexton/protocol";
import type { Db } from "@sexton/sqlite";
import { and, count, desc, eq, gt, inArray, lt, sql } from "drizzle-orm";
import { announceDecision, announceStarted } from "./announce.ts";
import type { ItemRequest, NewRequest } from "./requests.ts";
import { incidents, type RequestState, requests } from "./schema.ts";

export type Incident = typeof incidents.$inferSelect;

const ROWS_PER_INSERT = 200;
const INCIDENTS_PER_PAGE = 10;

/** Call it inside a transaction. */
export function addIncident(
  db: Db,
  fields: typeof incidents.$inferInsert & { worldId: string },
  restores: NewRequest[],
): Incident {
  const incident = db.insert(incidents).values(fields).returning().get();
  for (let start = 0; start < restores.length; start += ROWS_PER_INSERT) {
    const rows = restores.slice(start, start + ROWS_PER_INSERT).map((row) => ({ ...row, incidentId: incident.id }));
    db.insert(requests).values(rows).run();
  }
  announceStarted(db, incident.id);
  return incident;
}

export function readIncident(db: Db, id: number): Incident | undefined {
  return db.select().from(incidents).where(eq(incidents.id, id)).get();
}

export function findIncidentByIntent(db: Db, intentId: string): Incident | undefined {
  return db.select().from(incidents).where(eq(incidents.intentId, intentId)).get();
}

/** Newest first. */
export function pageIncidents(db: Db, worldId: string, beforeId = Number.MAX_SAFE_INTEGER): Page<Incident> {
  const rows = db
    .select()
    .from(incidents)
    .where(and(eq(incidents.worldId, worldId), lt(incidents.id, beforeId)))
    .orderBy(desc(incidents.id))
    .limit(INCIDENTS_PER_PAGE + 1)
    .all();
  return toPage(rows, INCIDENTS_PER_PAGE, ({ id }) => id);
}

export function markIncidentStopped(db: Db, id: number, stoppedBy: string): void {
  db.update(incidents).set({ stoppedBy }).where(eq(incidents.id, id)).run();
}

/** The `+` keeps SQLite off the index of states, in which every incident's rows are mixed. */
const inStates = (states: RequestState[]) => inArray(sql`+${requests.state}`, states);

export function listIncidentRequests(db: Db, id: number, states: RequestState[]): ItemRequest[] {
  return db
    .select()
    .from(requests)
    .where(and(eq(requests.incidentId, id), inStates(states)))
    .all();
}

/** Approves or withdraws them together, and gives their number. Call it inside a transaction. */
export function changeIncidentRequests(db: Db, id: number, from: RequestState[], change: Partial<NewRequest>): number {
  announceDecision(db, id, from, change);
  return db
    .update(requests)
    .set(change)
    .where(and(eq(requests.incidentId, id), inStates(from)))
    .run().changes;
}

export type Tally = Record<RequestState, { deaths: number; value: number }>;

export function tallyIncident(db: Db, id: number): Tally {
  const rows = db
    .select({ state: requests.state, deaths: count(), value: sql<number>`total(${requests.value})` })
    .from(requests)
    .where(eq(requests.incidentId, id))
    .groupBy(sql`+${requests.state}`)
    .all();
  const of = (state: RequestState) => {
    const { deaths = 0, value = 0 } = rows.find((row) => row.state === state) ?? {};
    return { deaths, value };
  };
  return {
    queued: of("queued"),
    waiting: of("waiting"),
    sending: of("sending"),
    delivered: of("delivered"),
    failed: of("failed"),
    rejected: of("rejected"),
    withdrawn: of("withdrawn"),
  };
}

/** An incident's players by id, each with their requests in it. With `state`, only those who have one in that state. */
export function pageIncidentPlayers(
  db: Db,
  id: number,
  { state, cursor = "" }: { state?: RequestState; cursor?: string },
): Page<{ playerId: string; requests: ItemRequest[] }> {
  const ofIncident = eq(requests.incidentId, id);
  const rows = db
    .selectDistinct({ playerId: requests.playerId })
    .from(requests)
    .where(and(ofIncident, gt(requests.playerId, cursor), state && inStates([state])))
    .orderBy(requests.playerId)
    .limit(PAGE_ROWS + 1)
    .all();
  const ofPlayer = db
    .select()
    .from(requests)
    .where(and(ofIncident, eq(requests.playerId, sql.placeholder("playerId"))))
    .prepare();
  return toPage(
    rows.map((row) => ({ ...row, requests: ofPlayer.all(row) })),
    PAGE_ROWS,
    ({ playerId }) => playerId,
  );
}
