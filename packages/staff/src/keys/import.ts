import { actorOfKey, isLiveKey, isSameKeyName } from "@sexton/protocol";
import type { Db } from "@sexton/sqlite";
import type { ChangedBy } from "../members.ts";
import { includesWorld } from "../worlds.ts";
import { auditKey, findKeyByHash, isForWorkers, listKeys, revokeKey } from "./keys.ts";
import { keys } from "./schema.ts";

/**
 * An imported key reaches the one world that it did before. `actors` has each name here, by the name there, and
 * gains the keys that are renamed, so that their requests follow them. Gives the names of the new keys that work.
 */
export function importKeys(source: Db, db: Db, worldId: string, actors: Map<string, string>, by: ChangedBy): string[] {
  const names: string[] = [];
  for (const { id: _, ...theirs } of listKeys(source).toReversed()) {
    const ours = findKeyByHash(db, theirs.hash);
    if (ours && theirs.revokedAtMs !== null) revokeKey(db, ours.id, by);
    if (ours && ours.name !== theirs.name) actors.set(actorOfKey(theirs), actorOfKey(ours));
    if (ours || !includesWorld(theirs.worlds, worldId)) continue;
    // The audit log tells tools apart by name. A worker's key has its name in the world too, and must keep it.
    const clashes =
      !isForWorkers(theirs) && listKeys(db).some((other) => isLiveKey(other) && isSameKeyName(other.name, theirs.name));
    const name = clashes ? `${theirs.name}.${worldId}` : theirs.name;
    if (clashes) actors.set(actorOfKey(theirs), actorOfKey({ name }));
    const createdBy = actors.get(theirs.createdBy) ?? theirs.createdBy;
    const key = db
      .insert(keys)
      .values({ ...theirs, name, createdBy, worlds: [worldId] })
      .returning()
      .get();
    auditKey(db, "key.import", key, by);
    if (isLiveKey(key)) names.push(name);
  }
  return names;
}
