import {
  isLiveKey,
  isSameKeyName,
  isWorkerScope,
  keyNameSchema,
  namesOfScopes,
  SCOPES,
  stateOfKey,
  UserError,
} from "@sexton/protocol";
import { type Db, writeTogether } from "@sexton/sqlite";
import { desc, eq } from "drizzle-orm";
import { z } from "zod";
import { appendStaffAudit } from "../audit.ts";
import { FieldError } from "../field-error.ts";
import { type ChangedBy, worldsSchema } from "../members.ts";
import { keys } from "./schema.ts";
import { generateKey, hashKey } from "./secret.ts";

export type Key = typeof keys.$inferSelect;

export const newKeySchema = z.object({
  name: keyNameSchema,
  scopes: z
    .array(z.enum(namesOfScopes(SCOPES), `A scope is one of ${namesOfScopes(SCOPES).join(", ")}.`))
    .min(1, "Choose at least one scope.")
    .overwrite((scopes) => [...new Set(scopes)])
    .refine(
      (scopes) => scopes.every(isWorkerScope) || !scopes.some(isWorkerScope),
      "A key is for workers or for the help-desk API, not both. Make one for each.",
    ),
  worlds: worldsSchema.optional(),
  expiresAtMs: z
    .int()
    .max(Date.UTC(9999, 0), "That is too far off. Leave the expiry out.")
    .refine((timeMs) => timeMs > Date.now(), "The expiry has already passed.")
    .nullable()
    .default(null),
});
export type NewKey = Pick<Key, "name" | "scopes"> & Partial<Pick<Key, "worlds" | "expiresAtMs">>;

export const isForWorkers = ({ scopes }: Pick<Key, "scopes">) => scopes.some(isWorkerScope);

/** Newest first. */
export const listKeys = (db: Db): Key[] => db.select().from(keys).orderBy(desc(keys.id)).all();

export const findKeyByHash = (db: Db, hash: string) => db.select().from(keys).where(eq(keys.hash, hash)).get();

export function requireKey(db: Db, id: number): Key {
  const key = db.select().from(keys).where(eq(keys.id, id)).get();
  if (!key) throw new UserError(`There is no key ${id}.`);
  return key;
}

export function updateKey(db: Db, { id }: Key, fields: Partial<Key>): void {
  db.update(keys).set(fields).where(eq(keys.id, id)).run();
}

export function auditKey(db: Db, action: string, { name, scopes, worlds, expiresAtMs }: Key, by: Partial<ChangedBy>) {
  appendStaffAudit(db, { action, ...by, details: { key: name, scopes, worlds, expiresAtMs } });
}

/** `secret` is stored nowhere, so this is the one time that it can be shown. */
export function addKey(db: Db, input: NewKey, by: ChangedBy): { key: Key; secret: string } {
  const secret = generateKey();
  return writeTogether(db, () => {
    if (listKeys(db).some((other) => isLiveKey(other) && isSameKeyName(other.name, input.name))) {
      throw new FieldError("name", `A key is already named ${input.name}. Revoke it, or choose another name.`);
    }
    const { name, scopes, expiresAtMs } = input;
    const worlds = input.worlds ? [...new Set(input.worlds)].sort() : null;
    const made = { hash: hashKey(secret), createdAtMs: Date.now(), createdBy: by.actor };
    const key = db
      .insert(keys)
      .values({ name, scopes, worlds, expiresAtMs, ...made })
      .returning()
      .get();
    auditKey(db, "key.add", key, by);
    return { key, secret };
  });
}

/** For good, and safe to repeat. */
export function revokeKey(db: Db, id: number, by: ChangedBy): void {
  writeTogether(db, () => {
    const key = requireKey(db, id);
    if (key.revokedAtMs !== null) return;
    updateKey(db, key, { revokedAtMs: Date.now(), revokedBy: by.actor });
    auditKey(db, "key.revoke", key, by);
  });
}

/** Says that a restored key is still wanted. */
export function confirmKey(db: Db, id: number, by: ChangedBy): void {
  writeTogether(db, () => {
    const key = requireKey(db, id);
    const state = stateOfKey(key);
    if (state === "active") return;
    if (state !== "restored") throw new UserError(`The key ${key.name} is ${state}, which can't be undone.`);
    updateKey(db, key, { restoredAtMs: null });
    auditKey(db, "key.confirm", key, by);
  });
}

/** A copy of the file doesn't know which keys were revoked after it was made. */
export function markKeysRestored(db: Db): void {
  writeTogether(db, () => {
    for (const key of listKeys(db).filter((key) => isLiveKey(key))) {
      updateKey(db, key, { restoredAtMs: Date.now() });
      auditKey(db, "key.restore", key, {});
    }
  });
}
