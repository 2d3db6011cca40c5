// The keys that a worker checks. They are no part of the simulation, so they change between ticks.
import {
  type AuditEntry,
  actorOfKey,
  isLiveKey,
  isSameKeyName,
  type KeyChange,
  type KeyDefinition,
  type KeyVerb,
  stateOfKey,
  type WorkerKey,
} from "@sexton/protocol";
import { type Db, perConnection, writeTogether } from "@sexton/sqlite";
import { desc, eq, sql } from "drizzle-orm";
import { auditAppender } from "../audit/world-audit.ts";
import { keys, world } from "../schema/index.ts";
import { readMeta } from "../world/meta.ts";

export { hashKey } from "@sexton/staff/keys";

const statements = perConnection((db) => ({
  appendAudit: auditAppender(db),
  find: db
    .select()
    .from(keys)
    .where(eq(keys.hash, sql.placeholder("hash")))
    .prepare(),
}));

export const findKey = (db: Db, hash: string): WorkerKey | undefined => statements(db).find.get({ hash });

/** Newest first. */
export const listKeys = (db: Db): WorkerKey[] => db.select().from(keys).orderBy(desc(sql`rowid`)).all();

const liveKeys = (db: Db, nowMs: number) => listKeys(db).filter((key) => isLiveKey(key, nowMs));

function update(db: Db, { hash }: Pick<WorkerKey, "hash">, fields: Partial<WorkerKey>): WorkerKey {
  return db.update(keys).set(fields).where(eq(keys.hash, hash)).returning().get();
}

function audit(db: Db, entry: AuditEntry, timeMs: number): void {
  const { tick, auditHash } = readMeta(db);
  db.update(world)
    .set({ auditHash: statements(db).appendAudit([entry], { tick, timeMs }, auditHash) })
    .run();
}

const describe = ({ name, scopes, expiresAtMs }: KeyDefinition) => ({ key: name, scopes, expiresAtMs });

export type KeyOutcome = { key: WorkerKey } | { refused: "name_taken" | "not_found"; message: string };

/** Safe to repeat, in any order: nothing undoes a revoke, and one of an unknown key keeps it from being added later. */
export function changeKey(db: Db, verb: KeyVerb, change: KeyChange, nowMs = Date.now()): KeyOutcome {
  const { key: definition, actor, reason, restored } = change;
  const insert = () =>
    db
      .insert(keys)
      .values({ ...definition, createdAtMs: nowMs, createdBy: actor, restoredAtMs: restored ? nowMs : null })
      .returning()
      .get();
  const audited = (key: WorkerKey, action: AuditEntry["action"] = `key.${verb}`) => {
    audit(db, { action, success: true, actor, reason, details: describe(key) }, nowMs);
    return { key };
  };

  return writeTogether(db, (): KeyOutcome => {
    const key = findKey(db, definition.hash);
    if (key && key.revokedAtMs !== null) return { key };
    switch (verb) {
      case "add":
        if (key) return { key };
        if (liveKeys(db, nowMs).some(({ name }) => isSameKeyName(name, definition.name))) {
          return { refused: "name_taken", message: `A key is already named ${definition.name}` };
        }
        return audited(insert(), restored ? "key.restore" : "key.add");
      case "revoke":
        return audited(update(db, key ?? insert(), { revokedAtMs: nowMs, revokedBy: actor }));
      case "confirm":
        if (!key) return { refused: "not_found", message: "This world has no such key" };
        return stateOfKey(key, nowMs) === "restored" ? audited(update(db, key, { restoredAtMs: null })) : { key };
    }
  });
}

/** What was done with one key over a stretch of time. */
export interface KeyUse extends Pick<WorkerKey, "hash" | "name"> {
  /** Set if these requests were turned away. */
  refusedAs?: "revoked" | "expired";
  fromMs: number;
  toMs: number;
  requests: number;
  /** How many were sent of each type. */
  commands: Record<string, number>;
  addresses: string[];
}

export function saveKeyUses(db: Db, uses: readonly KeyUse[], nowMs = Date.now()): void {
  writeTogether(db, () => {
    for (const { hash, name, refusedAs, ...use } of uses) {
      const row = { actor: actorOfKey({ name }), details: { key: name, ...use } };
      if (refusedAs) audit(db, { ...row, action: "key.refuse", success: false, failureReason: refusedAs }, nowMs);
      else {
        update(db, { hash }, { lastUsedMs: use.toMs });
        audit(db, { ...row, action: "key.use", success: true }, nowMs);
      }
    }
  });
}

/**
 * Call in the transaction that ends any restore. The keys go on working, since game servers have no others, but the copy
 * may be from before one was revoked.
 */
export function markKeysRestored(db: Db, nowMs: number): void {
  for (const key of liveKeys(db, nowMs)) {
    update(db, key, { restoredAtMs: nowMs });
    audit(db, { action: "key.restore", success: true, details: describe(key) }, nowMs);
  }
}

export const namesOfRestoredKeys = (db: Db) =>
  listKeys(db).flatMap((key) => (stateOfKey(key) === "restored" ? [key.name] : []));
