import { UserError } from "@sexton/protocol";
import { type Db, listAuditValues, readLastAuditId } from "@sexton/sqlite";
import { eq, inArray, type SQL, sql } from "drizzle-orm";
import { audit, players } from "../schema/index.ts";
import { serialsMatching, spellingsOf } from "../support/name-match.ts";

const MOST_NAMESAKES = 100;

export * from "./head.ts";
export { searchWorldAudit } from "./search.ts";

export const readLastWorldAuditId = (db: Db) => readLastAuditId(db, audit);

export const listWorldAuditValues = (db: Db, field: "action" | "actor") => listAuditValues(db, audit, field);

/** The ids of the players whom `text` names: by their id, or else by a whole name, or else by part of one. */
export function findNamesakes(db: Db, text: string): string[] {
  const idsWhere = (condition: SQL) =>
    db
      .select({ playerId: players.playerId })
      .from(players)
      .where(condition)
      .limit(MOST_NAMESAKES + 1)
      .all()
      .map(({ playerId }) => playerId);
  const exact = idsWhere(sql`${eq(players.playerId, text)} or ${inArray(players.foldedName, spellingsOf(text))}`);
  const found = exact.length > 0 ? exact : idsWhere(sql`${players.serial} in (${serialsMatching(db, text)})`);
  if (found.length <= MOST_NAMESAKES) return found;
  throw new UserError(`Over ${MOST_NAMESAKES} players have "${text}" in their name. Type more of it, or an id.`);
}
