// The life of a delivery: taken when due, tried until it arrives or is given up, listed, and pruned.
import { PAGE_ROWS, type Page, toPage, UserError } from "@sexton/protocol";
import { type Db, writeTogether } from "@sexton/sqlite";
import { and, count, desc, eq, inArray, isNotNull, lt, lte, sql } from "drizzle-orm";
import type { ChangedBy } from "../members.ts";
import { auditEndpoint, type Endpoint, readEndpoint, requireEndpoint, setPaused, updateEndpoint } from "./endpoints.ts";
import type { WebhookEvent } from "./events.ts";
import { deliveries, endpoints, findings } from "./schema.ts";

type Row = typeof deliveries.$inferSelect;
export type Delivery = Row & WebhookEvent;
// A row's type and data were stored together, from one event.
const asDelivery = (row: Row) => row as Delivery;

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
/** After each of the first attempts. An hour after each of the rest. */
const FIRST_WAITS_MS = [5, 15, 60, 300, 900, 1800].map((seconds) => seconds * 1000);
const TRIED_FOR_MS = 3 * DAY_MS;
const LONGEST_RETRY_AFTER_MS = DAY_MS;
const LOG_KEPT_MS = 14 * DAY_MS;
const FINDINGS_KEPT_MS = 90 * DAY_MS;
const ROWS_PER_PRUNING = 1000;

const update = (db: Db, id: number, fields: Partial<Row>) =>
  db.update(deliveries).set(fields).where(eq(deliveries.id, id)).run();

const pendingFor = (endpointId: number) => and(eq(deliveries.endpointId, endpointId), eq(deliveries.state, "pending"));

/**
 * Gives what an endpoint should be sent next. The attempt is written down first, as one that failed, so a crash needs
 * no mending and a disk that takes no writes can't make one message go out over and over.
 */
export function takeDue(db: Db, endpointId: number): { endpoint: Endpoint; delivery: Delivery } | undefined {
  const nowMs = Date.now();
  const endpoint = readEndpoint(db, endpointId);
  if (!endpoint || endpoint.notBeforeMs > nowMs) return undefined;
  const onlyTests = endpoint.paused ? eq(deliveries.type, "webhook.test") : undefined;
  const due = db
    .select()
    .from(deliveries)
    .where(and(pendingFor(endpointId), lte(deliveries.dueAtMs, nowMs), onlyTests))
    .orderBy(deliveries.dueAtMs, deliveries.id)
    .limit(1)
    .get();
  if (!due) return undefined;
  const waitMs = FIRST_WAITS_MS[due.attempts] ?? HOUR_MS;
  const attempt = { attempts: due.attempts + 1, triedAtMs: nowMs, dueAtMs: nowMs + waitMs };
  update(db, due.id, attempt);
  return { endpoint, delivery: asDelivery({ ...due, ...attempt }) };
}

export interface Attempt {
  /** Undefined if nothing answered. */
  status?: number;
  outcome: string;
  retryAfterMs?: number;
}

export function recordAttempt(db: Db, tried: Endpoint, delivery: Delivery, attempt: Attempt): void {
  const { status = 0, outcome, retryAfterMs } = attempt;
  const nowMs = Date.now();
  writeTogether(db, () => {
    if (status >= 200 && status < 300) return void update(db, delivery.id, { state: "delivered", outcome });
    // An answer from an address that has been replaced says nothing of the new one.
    if (readEndpoint(db, tried.id)?.url !== tried.url) return;
    const isLast = delivery.type === "webhook.test" || nowMs - delivery.queuedAtMs >= TRIED_FOR_MS;
    // The wait counts from the end of the attempt, which may have been long.
    const dueAtMs = delivery.dueAtMs + nowMs - (delivery.triedAtMs ?? nowMs);
    update(db, delivery.id, { state: isLast ? "failed" : "pending", outcome, dueAtMs });
    if (retryAfterMs !== undefined)
      updateEndpoint(db, tried.id, { notBeforeMs: nowMs + Math.min(retryAfterMs, LONGEST_RETRY_AFTER_MS) });
    if (status === 410) setPaused(db, tried.id, "gone");
  });
}

export function requireDelivery(db: Db, id: number): Delivery {
  const row = db.select().from(deliveries).where(eq(deliveries.id, id)).get();
  if (!row) throw new UserError(`Delivery ${id} is no longer in the log.`);
  return asDelivery(row);
}

/** Sends it again now, under the same id. */
export function retryDelivery(db: Db, id: number, by: ChangedBy): void {
  writeTogether(db, () => {
    const { endpointId, messageId, type } = requireDelivery(db, id);
    const endpoint = requireEndpoint(db, endpointId);
    if (endpoint.paused && type !== "webhook.test") throw new UserError(`${endpoint.name} is paused. Resume it first.`);
    update(db, id, { state: "pending", dueAtMs: 0 });
    auditEndpoint(db, "webhook.retry", endpoint, by, { messageId });
  });
}

/** Newest first. */
export function pageDeliveries(
  db: Db,
  endpointIds: number[],
  { state, beforeId = Number.MAX_SAFE_INTEGER }: { state?: Row["state"]; beforeId?: number } = {},
): Page<Delivery> {
  // The `+` keeps SQLite reading by id, so that it stops at a page and sorts nothing.
  const ofEndpoints = inArray(sql`+${deliveries.endpointId}`, endpointIds);
  const rows = db
    .select()
    .from(deliveries)
    .where(and(ofEndpoints, lt(deliveries.id, beforeId), state && eq(deliveries.state, state)))
    .orderBy(desc(deliveries.id))
    .limit(PAGE_ROWS + 1)
    .all();
  return toPage(rows.map(asDelivery), PAGE_ROWS, ({ id }) => id);
}

export function healthOf(db: Db, endpointId: number) {
  const { state, outcome, triedAtMs } = deliveries;
  const last = db
    .select({ state, outcome })
    .from(deliveries)
    .where(and(eq(deliveries.endpointId, endpointId), isNotNull(triedAtMs), isNotNull(outcome)))
    .orderBy(desc(triedAtMs))
    .limit(1)
    .get();
  const pending = db.select({ count: count() }).from(deliveries).where(pendingFor(endpointId)).get()?.count ?? 0;
  return { pending, last: last ?? null };
}

/** Gives true if there is more to prune. */
export function pruneWebhooks(db: Db): boolean {
  const nowMs = Date.now();
  const { id, endpointId, state, queuedAtMs } = deliveries;
  const paused = db.select({ id: endpoints.id }).from(endpoints).where(isNotNull(endpoints.paused));
  const old = db
    .select({ id })
    .from(deliveries)
    .where(lt(queuedAtMs, nowMs - LOG_KEPT_MS))
    .limit(ROWS_PER_PRUNING);
  return writeTogether(db, () => {
    db.update(deliveries)
      .set({ state: "failed", outcome: "The endpoint was paused" })
      .where(and(inArray(endpointId, paused), eq(state, "pending"), lt(queuedAtMs, nowMs - TRIED_FOR_MS)))
      .run();
    db.delete(findings)
      .where(lt(findings.foundAtMs, nowMs - FINDINGS_KEPT_MS))
      .run();
    return db.delete(deliveries).where(inArray(id, old)).run().changes === ROWS_PER_PRUNING;
  });
}
