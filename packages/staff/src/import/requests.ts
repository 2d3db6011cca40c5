// Requests and incidents get new numbers, and keep all that their commands are made from.
import { UserError } from "@sexton/protocol";
import { ERASED_NAME } from "@sexton/sim";
import { type Db, inPages, MASK, perConnection, prepareInsert } from "@sexton/sqlite";
import { and, eq, gt, max, sql } from "drizzle-orm";
import { findIncidentByIntent } from "../requests/incidents.ts";
import { addRequest, changeRequest, findOpenRequest, type ItemRequest } from "../requests/requests.ts";
import { incidents, type RequestState, requests } from "../requests/schema.ts";

const PAGE_ROWS = 2000;

/** The numbers here, by the numbers there. */
export type Numbers = Record<"requestId" | "incidentId", Map<number, number>>;

const CLOSED = 2;
const PROGRESS: Record<RequestState, number> = {
  queued: 0,
  waiting: 0,
  sending: 1,
  delivered: CLOSED,
  failed: CLOSED,
  rejected: CLOSED,
  withdrawn: CLOSED,
};

/** An asker takes the name of their account here, by which they are kept from approving their own request. */
export function importRequests(source: Db, db: Db, names: Map<string, string>) {
  const numbers: Numbers = { requestId: new Map(), incidentId: new Map() };
  const counts = { incidents: 0, requests: 0, updated: 0 };

  for (const { id, ...theirs } of source.select().from(incidents).orderBy(incidents.id).all()) {
    const ours = findIncidentByIntent(db, theirs.intentId);
    const startedBy = names.get(theirs.startedBy) ?? theirs.startedBy;
    const stoppedBy = ours?.stoppedBy ?? theirs.stoppedBy;
    const saved = db
      .insert(incidents)
      .values({ ...theirs, startedBy, formerId: id })
      .onConflictDoUpdate({ target: incidents.intentId, set: { stoppedBy, ...maskedTexts(theirs) } })
      .returning()
      .get();
    numbers.incidentId.set(id, saved.id);
    if (!ours) counts.incidents++;
  }

  for (const { id, ...there } of everyRequest(source)) {
    const requestedBy = names.get(there.requestedBy) ?? there.requestedBy;
    const theirs = {
      ...there,
      incidentId: there.incidentId === null ? null : (numbers.incidentId.get(there.incidentId) ?? null),
      formerId: id,
      requestedBy,
      signedAs: there.signedAs ?? (requestedBy === there.requestedBy ? null : there.requestedBy),
    };
    const ours = findTwin(db, theirs);
    if (!ours) {
      refuseRival(db, id, theirs);
      counts.requests++;
    } else if (PROGRESS[theirs.state] > PROGRESS[ours.state]) {
      changeRequest(db, ours.id, { ...theirs, ...maskedTexts(ours) });
      counts.updated++;
    } else if (ours.state !== "sending") {
      const masked = maskedTexts(theirs);
      if (Object.keys(masked).length > 0) changeRequest(db, ours.id, masked);
    }
    numbers.requestId.set(id, ours?.id ?? add(db, theirs));
  }
  return { ...counts, numbers };
}

const everyRequest = (source: Db) =>
  inPages<ItemRequest>((last) =>
    source
      .select()
      .from(requests)
      .where(gt(requests.id, last?.id ?? 0))
      .orderBy(requests.id)
      .limit(PAGE_ROWS)
      .all(),
  );

const TEXTS = ["playerName", "reason", "ticket", "approvalNote", "closingNote"] as const;

/** The texts from which an erasure has taken a name, which the record's other copy must not keep. */
function maskedTexts(record: Partial<Pick<ItemRequest, (typeof TEXTS)[number]>>) {
  const texts = TEXTS.map((field) => [field, record[field]] as const);
  return Object.fromEntries(texts.filter(([, text]) => text === ERASED_NAME || text?.includes(MASK)));
}

/** An incident has thousands of requests, and the console waits for the file while they come in. */
const statements = perConnection((db) => {
  const byIncident = and(
    eq(requests.incidentId, sql.placeholder("incidentId")),
    eq(requests.playerId, sql.placeholder("playerId")),
    eq(sql`+${requests.deathId}`, sql.placeholder("deathId")),
  );
  return {
    byIntent: db
      .select()
      .from(requests)
      .where(eq(requests.intentId, sql.placeholder("intentId")))
      .prepare(),
    byIncident: db.select().from(requests).where(byIncident).prepare(),
    lastId: db
      .select({ id: max(requests.id) })
      .from(requests)
      .prepare(),
    insert: prepareInsert(db, requests),
  };
});

const findTwin = (db: Db, request: Omit<ItemRequest, "id">) =>
  statements(db)[request.intentId === null ? "byIncident" : "byIntent"].get(request);

/** Gives its number. */
function add(db: Db, request: Omit<ItemRequest, "id">): number {
  if (request.asked.takers) return addRequest(db, request).id;
  const id = (statements(db).lastId.get()?.id ?? 0) + 1;
  statements(db).insert([{ ...request, id }]);
  return id;
}

function refuseRival(db: Db, id: number, { worldId, deathId, state }: Omit<ItemRequest, "id">): void {
  const rival = deathId !== null && PROGRESS[state] !== CLOSED && findOpenRequest(db, worldId, deathId);
  if (!rival) return;
  throw new UserError(
    `Request ${id} there and request ${rival.id} here are both open for ${deathId} of ${worldId}, so nothing was imported. Decide one of them first.`,
  );
}
