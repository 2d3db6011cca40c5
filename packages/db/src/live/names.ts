import type { Db } from "@sexton/sqlite";
import { perConnection } from "@sexton/sqlite";
import { eq, type SQL, sql } from "drizzle-orm";
import { formerNames, players } from "../schema/index.ts";
import { spellingsOf } from "../support/name-match.ts";
import { IS_DEATHS_PLAYER } from "../world/deaths.ts";

const selectName = perConnection((db) =>
  db
    .select({ name: players.name })
    .from(players)
    .where(eq(players.playerId, sql.placeholder("playerId")))
    .prepare(),
);

/** The id stands in for a player who never joined, such as one named in a refused command. */
export function readPlayerName(db: Db, playerId: string): string {
  return selectName(db).get({ playerId })?.name ?? playerId;
}

/** Matches a death by its player's id or part of a name that they have had. No index helps it, so use it on few rows. */
export function ownerMatches(text: string | undefined): SQL | undefined {
  if (text === undefined) return undefined;
  const part = spellingsOf(text).at(-1) ?? text;
  const formerly = sql`select 1 from ${formerNames} where ${formerNames.playerId} = ${players.playerId} and instr(${formerNames.foldedName}, ${part})`;
  const matches = sql`${players.playerId} = ${text} or instr(${players.foldedName}, ${part}) or exists (${formerly})`;
  return sql`exists (select 1 from ${players} where ${IS_DEATHS_PLAYER} and (${matches}))`;
}
