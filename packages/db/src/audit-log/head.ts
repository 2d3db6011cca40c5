import { type Db, type Head, type Period, storedChain } from "@sexton/sqlite";
import { keepsHops } from "../hops/tables.ts";
import { restores } from "../schema/index.ts";
import { readHead } from "../world/meta.ts";

/** Null while the log is empty. */
export function readWorldAuditHead(db: Db): Head | null {
  const { end } = storedChain(db);
  return end ? { kind: "world", worldId: readHead(db).worldId, chainId: "", ...end } : null;
}

/** What the file says that restores have lost. No hash covers it. */
export function readLostPeriods(db: Db): Period[] {
  return keepsHops(db) ? db.select({ fromMs: restores.knownUntilMs, toMs: restores.timeMs }).from(restores).all() : [];
}
