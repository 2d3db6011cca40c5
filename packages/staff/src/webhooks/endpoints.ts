import { randomBytes } from "node:crypto";
import { UserError } from "@sexton/protocol";
import { type Db, writeTogether } from "@sexton/sqlite";
import { and, eq, isNull, ne, notInArray, or } from "drizzle-orm";
import { z } from "zod";
import { appendStaffAudit } from "../audit.ts";
import { FieldError } from "../field-error.ts";
import { type ChangedBy, worldsSchema } from "../members.ts";
import { addressSchema, hintAt } from "./address.ts";
import { EVENT_TYPES, FORMATS } from "./events.ts";
import { addDelivery } from "./queue.ts";
import { deliveries, endpoints } from "./schema.ts";

export type Endpoint = typeof endpoints.$inferSelect;

/** Each adds a row to the transaction of every event. */
const MOST_ENDPOINTS = 100;
const OLD_SECRET_SIGNS_MS = 24 * 3_600_000;

export const endpointSchema = z.object({
  name: z.string().trim().min(1, "Give it a name.").max(60, "Keep it within 60 characters."),
  format: z.enum(FORMATS),
  url: addressSchema,
  events: z
    .array(z.enum(EVENT_TYPES))
    .min(1, "Choose at least one event.")
    .overwrite((chosen) => EVENT_TYPES.filter((type) => chosen.includes(type))),
  worlds: worldsSchema,
});
type Settings = Pick<Endpoint, keyof z.output<typeof endpointSchema>> & Partial<Pick<Endpoint, "consoleUrl">>;

const generateSecret = () => `whsec_${randomBytes(32).toString("base64")}`;

export const listEndpoints = (db: Db): Endpoint[] => db.select().from(endpoints).orderBy(endpoints.id).all();

export const readEndpoint = (db: Db, id: number): Endpoint | undefined =>
  db.select().from(endpoints).where(eq(endpoints.id, id)).get();

export function requireEndpoint(db: Db, id: number): Endpoint {
  const endpoint = readEndpoint(db, id);
  if (!endpoint) throw new UserError(`There is no endpoint ${id}. It may have been removed.`);
  return endpoint;
}

/** Newest first. */
export function signingSecrets({ secret, oldSecret, rotatedAtMs }: Endpoint): string[] {
  return oldSecret !== null && Date.now() < (rotatedAtMs ?? 0) + OLD_SECRET_SIGNS_MS ? [secret, oldSecret] : [secret];
}

export const updateEndpoint = (db: Db, id: number, fields: Partial<Endpoint>): Endpoint =>
  db.update(endpoints).set(fields).where(eq(endpoints.id, id)).returning().get();

export function auditEndpoint(db: Db, action: string, endpoint: Endpoint, by: Partial<ChangedBy>, more = {}): void {
  const { name, format, url, events, worlds } = endpoint;
  const details = { endpoint: name, format, address: hintAt(url), events, worlds, ...more };
  appendStaffAudit(db, { action, ...by, details });
}

/** So a form that is sent twice adds one endpoint. */
function requireFreeName(db: Db, name: string, ownId?: number): void {
  if (listEndpoints(db).some((other) => other.id !== ownId && other.name.toLowerCase() === name.toLowerCase()))
    throw new FieldError("name", `An endpoint is already named ${name}.`);
}

export function addEndpoint(db: Db, settings: Settings, by: ChangedBy): Endpoint {
  return writeTogether(db, () => {
    requireFreeName(db, settings.name);
    if (listEndpoints(db).length >= MOST_ENDPOINTS)
      throw new UserError(`A console can have ${MOST_ENDPOINTS} endpoints. Remove one first.`);
    const made = { secret: generateSecret(), createdAtMs: Date.now(), createdBy: by.actor };
    const endpoint = db
      .insert(endpoints)
      .values({ ...settings, ...made })
      .returning()
      .get();
    auditEndpoint(db, "webhook.add", endpoint, by);
    return endpoint;
  });
}

/** Makes all that waits for the endpoint due now. */
function hurry(db: Db, id: number): void {
  updateEndpoint(db, id, { notBeforeMs: 0 });
  db.update(deliveries)
    .set({ dueAtMs: deliveries.queuedAtMs })
    .where(and(eq(deliveries.endpointId, id), eq(deliveries.state, "pending")))
    .run();
}

/** Without a `url`, it keeps the one that it has. */
export function changeEndpoint(
  db: Db,
  id: number,
  settings: Omit<Settings, "url" | "format"> & { url?: string },
  by: ChangedBy,
): void {
  writeTogether(db, () => {
    const before = requireEndpoint(db, id);
    requireFreeName(db, settings.name, id);
    const after = updateEndpoint(db, id, settings);
    const newAddress = after.url !== before.url;
    if (newAddress) hurry(db, id);
    if (after.worlds) {
      // Admins of the worlds that are left can now read its log, and give it another address.
      const { endpointId, type, worldId } = deliveries;
      const isOutside = or(isNull(worldId), notInArray(worldId, after.worlds));
      db.delete(deliveries)
        .where(and(eq(endpointId, id), ne(type, "webhook.test"), isOutside))
        .run();
    }
    auditEndpoint(db, "webhook.change", after, by, { newAddress });
  });
}

/** Gives the new secret. The old one signs beside it for a day, so that the receiver can change over with no gap. */
export function rotateSecret(db: Db, id: number, by: ChangedBy): string {
  return writeTogether(db, () => {
    const oldSecret = requireEndpoint(db, id).secret;
    const rotated = updateEndpoint(db, id, { secret: generateSecret(), oldSecret, rotatedAtMs: Date.now() });
    auditEndpoint(db, "webhook.rotate", rotated, by);
    return rotated.secret;
  });
}

/** Null resumes it. Safe to repeat. */
export function setPaused(db: Db, id: number, paused: Endpoint["paused"], by: Partial<ChangedBy> = {}): void {
  writeTogether(db, () => {
    if ((requireEndpoint(db, id).paused === null) === (paused === null)) return;
    const endpoint = updateEndpoint(db, id, { paused });
    if (paused) return auditEndpoint(db, "webhook.pause", endpoint, by, { cause: paused });
    hurry(db, id);
    auditEndpoint(db, "webhook.resume", endpoint, by);
  });
}

/** A copy of the file doesn't know which endpoints were removed since, and its original may still be sending. */
export function pauseRestoredEndpoints(db: Db): void {
  for (const { id } of listEndpoints(db)) setPaused(db, id, "restored");
}

export function removeEndpoint(db: Db, id: number, by: ChangedBy): void {
  writeTogether(db, () => {
    auditEndpoint(db, "webhook.remove", requireEndpoint(db, id), by);
    db.delete(deliveries).where(eq(deliveries.endpointId, id)).run();
    db.delete(endpoints).where(eq(endpoints.id, id)).run();
  });
}

/** It goes ahead of whatever waits. */
export function queueTest(db: Db, id: number, by: ChangedBy): void {
  writeTogether(db, () => {
    auditEndpoint(db, "webhook.test", requireEndpoint(db, id), by);
    addDelivery(db, id, { type: "webhook.test", worldId: null, data: { sentBy: by.actor } }, 0);
  });
}
