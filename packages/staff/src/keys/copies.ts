// Each worker checks its own copy of a key, and needs no console. The console's record and the copies are brought together
// by two rules: a key is in each of its worlds, and one that is revoked anywhere is revoked everywhere.
import {
  isLiveKey,
  isWorkerScope,
  type KeyChange,
  type KeyDefinition,
  type KeyVerb,
  type WorkerKey,
} from "@sexton/protocol";
import { type Db, writeTogether } from "@sexton/sqlite";
import { eq, ne } from "drizzle-orm";
import { includesWorld } from "../worlds.ts";
import { NOTE_USE_EVERY_MS } from "./authenticate.ts";
import { auditKey, findKeyByHash, isForWorkers, type Key, listKeys, revokeKey, updateKey } from "./keys.ts";
import { keyCopies, keys } from "./schema.ts";

export type KeyCopy = typeof keyCopies.$inferSelect;

/** A change that a world needs. */
export interface KeyOrder {
  verb: KeyVerb;
  change: KeyChange;
}

export const listKeyCopies = (db: Db): KeyCopy[] => db.select().from(keyCopies).all();

export const definitionOf = ({ hash, name, scopes, expiresAtMs }: Key): KeyDefinition => ({
  hash,
  name,
  scopes: scopes.filter(isWorkerScope),
  expiresAtMs,
});

/** Takes in all of a world's keys, and gives what the world still lacks. Revokes come first, since they free names. */
export function reconcileKeys(db: Db, worldId: string, found: readonly WorkerKey[]): KeyOrder[] {
  return writeTogether(db, () => {
    const copies = db.select().from(keyCopies).where(eq(keyCopies.worldId, worldId)).all();
    const lastSeen = new Map(copies.map(({ keyId, state }) => [keyId, state]));
    for (const copy of found.toReversed()) learn(db, worldId, copy);
    const byHash = new Map(found.map((copy) => [copy.hash, copy]));
    const [revokes, adds]: [KeyOrder[], KeyOrder[]] = [[], []];

    for (const key of listKeys(db).filter((key) => isForWorkers(key) && includesWorld(key.worlds, worldId))) {
      const copy = byHash.get(key.hash);
      const order = { key: definitionOf(key), actor: key.revokedBy ?? key.createdBy, reason: "Sent by the console" };
      if (key.revokedAtMs !== null) {
        if (!copy || copy.revokedAtMs === null) revokes.push({ verb: "revoke", change: order });
      } else if (!copy && isLiveKey(key)) {
        // A world that has lost a key has gone back in time, and may have lost its revoke too.
        const wasThere = (lastSeen.get(key.id) ?? "name_taken") !== "name_taken";
        adds.push({ verb: "add", change: { ...order, restored: wasThere || key.restoredAtMs !== null } });
      }
    }
    return [...revokes, ...adds];
  });
}

/** Records a world's answer to an order. */
export function noteKeyCopy(db: Db, worldId: string, hash: string, answer: WorkerKey | "name_taken"): void {
  writeTogether(db, () => {
    if (answer !== "name_taken") return learn(db, worldId, answer);
    const key = findKeyByHash(db, hash);
    if (key) setCopy(db, { keyId: key.id, worldId, state: answer });
  });
}

function learn(db: Db, worldId: string, copy: WorkerKey): void {
  const key = adopt(db, worldId, copy);
  if (!isForWorkers(key)) return;
  const { revokedAtMs, revokedBy, restoredAtMs, lastUsedMs } = copy;
  if (revokedAtMs !== null) revokeKey(db, key.id, { actor: revokedBy ?? worldId, reason: `Revoked in ${worldId}` });
  if (lastUsedMs !== null && lastUsedMs >= (key.lastUsedMs ?? 0) + NOTE_USE_EVERY_MS)
    updateKey(db, key, { lastUsedMs });
  const state = revokedAtMs !== null ? "revoked" : restoredAtMs !== null ? "restored" : "installed";
  setCopy(db, { keyId: key.id, worldId, state });
}

/** A key that was added at a worker gets only the worlds that it is found in, so one world can't give a way into another. */
function adopt(db: Db, worldId: string, copy: WorkerKey): Key {
  const known = findKeyByHash(db, copy.hash);
  if (known && (includesWorld(known.worlds, worldId) || !isForWorkers(known))) return known;
  const worlds = [...(known?.worlds ?? []), worldId].sort();
  const key = db
    .insert(keys)
    .values({ ...copy, worlds, restoredAtMs: null })
    .onConflictDoUpdate({ target: keys.hash, set: { worlds } })
    .returning()
    .get();
  auditKey(db, "key.adopt", key, { reason: `Found in ${worldId}` });
  return key;
}

/** Writes nothing if nothing has changed, since every world is asked every few seconds. */
function setCopy(db: Db, copy: KeyCopy): void {
  db.insert(keyCopies)
    .values(copy)
    .onConflictDoUpdate({
      target: [keyCopies.keyId, keyCopies.worldId],
      set: { state: copy.state },
      setWhere: ne(keyCopies.state, copy.state),
    })
    .run();
}
