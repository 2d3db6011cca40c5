import { isLiveKey, isSameKeyName } from "@sexton/protocol";
import type { Db } from "@sexton/sqlite";
import type { ChangedBy } from "../members.ts";
import { includesWorld } from "../worlds.ts";
import { auditKey, findKeyByHash, isForWorkers, listKeys, revokeKey } from "./keys.ts";
import { keys } from "./schema.ts";

/**
 * An imported key reaches the one world that it did before. `members` has each person's name here, by their name there.
 * Gives the names of the new keys that work.
 */
export function importKeys(source: Db, db: Db, worldId: string, members: Map<string, string>, by: ChangedBy): string[] {
  const names: string[] = [];
  for (const { id: _, ...theirs } of listKeys(source).toReversed()) {
    const ours = findKeyByHash(db, theirs.hash);
    if (ours && theirs.revokedAtMs !== null) revokeKey(db, ours.id, by);
    if (ours || !includesWorld(theirs.worlds, worldId)) continue;
    // The audit log tells tools apart by name. A worker's key has its name in the world too, and must keep it.
    const clashes =
      !isForWorkers(theirs) && listKeys(db).some((other) => isLiveKey(other) && isSameKeyName(other.name, theirs.name));
    const name = clashes ? `${theirs.name}.${worldId}` : theirs.name;
    const createdBy = members.get(theirs.createdBy) ?? theirs.createdBy;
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
