import { eq, type SQL, sql } from "drizzle-orm";
import type { Db } from "../connection/connect.ts";
import { perConnection } from "../connection/statements.ts";
import { players } from "../schema/index.ts";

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

/** Matches a player by their id or part of their name. No index helps it, so join `players` to few rows. */
export function playerMatches(text: string | undefined): SQL | undefined {
  if (text === undefined) return undefined;
  return sql`(${players.playerId} = ${text} or instr(lower(${players.name}), lower(${text})) > 0)`;
}
