// The webhooks of requests and incidents. They follow from the change of a row, so no way of changing one is left out.
import { priced } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import { and, count, eq, inArray, ne, sql } from "drizzle-orm";
import { knownErasures } from "../erasures.ts";
import type { IncidentData, RequestData } from "../webhooks/events.ts";
import { hasListeners, queueWebhook } from "../webhooks/queue.ts";
import { incidents, type RequestState, requests } from "./schema.ts";

type Request = typeof requests.$inferSelect;

const OPEN: RequestState[] = ["queued", "waiting", "sending"];

/** One that needs no approval is also `waiting`, within the transaction that makes it. */
const waits = (request?: Request) => request?.state === "waiting" && request.grounds.length > 0;

function describeRequest(db: Db, request: Request): RequestData {
  const { id, state, playerId, playerName, deathId, incidentId, value, grounds, ticket, requestedBy } = request;
  const { moved, recreated, minted } = request.sent ?? request.asked;
  const all = [...moved, ...recreated, ...minted];
  // While its command may have run, a request keeps an erased name.
  const mask = (text: string) => knownErasures(db).maskText(text, { playerId, timeMs: request.requestedAtMs });
  const takingBack = grounds.find((ground) => ground === "confiscation" || ground === "reclaim");
  return {
    requestId: id,
    kind: takingBack ?? (deathId === null ? "compensation" : "restore"),
    state,
    playerId,
    playerName,
    deathId,
    incidentId,
    items: priced(all, all).map(({ itemId, name, quantity }) => ({ itemId, itemName: name, quantity })),
    value,
    grounds,
    reason: mask(request.reason),
    ticket: ticket && mask(ticket),
    requestedBy,
  };
}

function decisionOn({ state, approvedBy, approvalNote, closedBy, closingNote }: Request) {
  if (state === "rejected" || state === "withdrawn") return { decision: state, decidedBy: closedBy, note: closingNote };
  return { decision: approvedBy === null ? "settled" : "approved", decidedBy: approvedBy, note: approvalNote } as const;
}

/** Call it in the transaction that made or changed the request. */
export function announceRequest(db: Db, before: Request | undefined, after: Request): void {
  if (before?.state === after.state) return;
  const { worldId, incidentId, state } = after;
  const data = () => describeRequest(db, after);
  if (waits(before)) queueWebhook(db, { type: "request.decided", worldId, data: { ...data(), ...decisionOn(after) } });
  // An incident has thousands, which nobody wants to hear of one by one.
  if (incidentId !== null) announceProgress(db, incidentId, after);
  else if (waits(after)) queueWebhook(db, { type: "request.waiting", worldId, data: data() });
  else if (state === "delivered" || state === "failed")
    queueWebhook(db, { type: "request.finished", worldId, data: { ...data(), note: after.closingNote } });
}

function announceProgress(db: Db, incidentId: number, { id, worldId, state }: Request): void {
  // The `+` keeps SQLite on the index of states, where it passes none of the incident's closed requests.
  const isOther = and(eq(requests.worldId, worldId), eq(sql`+${requests.incidentId}`, incidentId), ne(requests.id, id));
  const noOtherIs = (states: RequestState[]) =>
    !db
      .select({ id: requests.id })
      .from(requests)
      .where(and(isOther, inArray(requests.state, states)))
      .limit(1)
      .get();
  if (state === "waiting" && hasListeners(db, "incident.waiting", worldId) && noOtherIs(["waiting"])) {
    queueWebhook(db, { type: "incident.waiting", ...describeIncident(db, incidentId) });
  }
  if (!OPEN.includes(state) && hasListeners(db, "incident.finished", worldId) && noOtherIs(OPEN)) {
    announceFinished(db, incidentId);
  }
}

function totalsOf(db: Db, incidentId: number, states?: RequestState[]) {
  const where = and(eq(requests.incidentId, incidentId), states && inArray(sql`+${requests.state}`, states));
  const totals = { deaths: count(), value: sql<number>`total(${requests.value})` };
  return db.select(totals).from(requests).where(where).get() ?? { deaths: 0, value: 0 };
}

/** Its totals are those of its requests in `states`, or of them all. */
function describeIncident(db: Db, id: number, states?: RequestState[]): { worldId: string; data: IncidentData } {
  const incident = db.select().from(incidents).where(eq(incidents.id, id)).get();
  if (!incident) throw new Error(`There is no incident ${id}`);
  const { worldId, fromMs, toMs, reason, ticket, startedBy } = incident;
  return { worldId, data: { incidentId: id, fromMs, toMs, ...totalsOf(db, id, states), reason, ticket, startedBy } };
}

export function announceStarted(db: Db, incidentId: number): void {
  queueWebhook(db, { type: "incident.started", ...describeIncident(db, incidentId) });
}

function announceFinished(db: Db, incidentId: number): void {
  const { worldId, data } = describeIncident(db, incidentId);
  const { deaths: delivered, value } = totalsOf(db, incidentId, ["delivered"]);
  queueWebhook(db, { type: "incident.finished", worldId, data: { ...data, delivered, value } });
}

/** Call it just before all of an incident's requests in `states` are approved or withdrawn, in that transaction. */
export function announceDecision(db: Db, incidentId: number, states: RequestState[], change: Partial<Request>): void {
  const { worldId, data } = describeIncident(db, incidentId, states);
  if (data.deaths === 0) return;
  const isStop = change.state === "withdrawn";
  const decidedBy = (isStop ? change.closedBy : change.approvedBy) ?? null;
  const note = (isStop ? change.closingNote : change.approvalNote) ?? null;
  const type = isStop ? "incident.stopped" : "incident.approved";
  queueWebhook(db, { type, worldId, data: { ...data, decidedBy, note } });
}
