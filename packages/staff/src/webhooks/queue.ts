import { randomUUID } from "node:crypto";
import { type Db, perConnection, writeTogether } from "@sexton/sqlite";
import { includesWorld } from "../worlds.ts";
import type { WebhookEvent } from "./events.ts";
import { deliveries, endpoints } from "./schema.ts";

const subscriptions = perConnection((db) => {
  const { id, events, worlds, createdAtMs } = endpoints;
  return db.select({ id, events, worlds, createdAtMs }).from(endpoints).prepare();
});

function listenersOf(db: Db, type: WebhookEvent["type"], worldId: string | null) {
  return subscriptions(db)
    .all()
    .filter(({ events }) => events.some((chosen) => chosen === type))
    .filter(({ worlds }) => (worldId === null ? worlds === null : includesWorld(worlds, worldId)));
}

export const hasListeners = (db: Db, type: WebhookEvent["type"], worldId: string | null) =>
  listenersOf(db, type, worldId).length > 0;

export function addDelivery(db: Db, endpointId: number, event: WebhookEvent, dueAtMs = Date.now()): void {
  const messageId = `msg_${randomUUID().replaceAll("-", "")}`;
  db.insert(deliveries)
    .values({ ...event, endpointId, messageId, state: "pending", queuedAtMs: Date.now(), dueAtMs })
    .run();
}

/**
 * Stores an event for each endpoint that wants it, and gives their number. Call it inside the `writeTogether` of what
 * caused it. Endpoints that were added after `happenedAtMs` don't get it.
 */
export function queueWebhook(db: Db, event: WebhookEvent, happenedAtMs = Number.POSITIVE_INFINITY): number {
  return writeTogether(db, () => {
    const listeners = listenersOf(db, event.type, event.worldId).filter((one) => one.createdAtMs <= happenedAtMs);
    for (const { id } of listeners) addDelivery(db, id, event);
    return listeners.length;
  });
}
