import type { Db } from "@sexton/sqlite";
import { desc, eq } from "drizzle-orm";
import { formerNames } from "../schema/index.ts";

export interface FormerName {
  name: string;
  /** When the player last gave it up. */
  untilMs: number;
}

/** Newest first. A name that the player has taken again is among them. */
export function readFormerNames(db: Db, playerId: string): FormerName[] {
  return db
    .select({ name: formerNames.name, untilMs: formerNames.untilMs })
    .from(formerNames)
    .where(eq(formerNames.playerId, playerId))
    .orderBy(desc(formerNames.untilMs), desc(formerNames.id))
    .all();
}
