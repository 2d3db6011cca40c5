import { and, eq, inArray, isNotNull, type SQL, sql } from "drizzle-orm";
import type { Db } from "../connection/connect.ts";
import type { Page } from "../live/page.ts";
import { players } from "../schema/index.ts";
import { IS_LIVE_PLAYER } from "../world/reads.ts";
import { type DeathSummary, listDeathsOf } from "./death-list.ts";
import { type PageRequest, toPageOf } from "./paging.ts";
import type { PlayerRef } from "./player-refs.ts";

export interface PlayerSummary extends PlayerRef {
  test: boolean;
  online: boolean;
  dead: boolean;
  lastDeath: DeathSummary | null;
}

export function summarisePlayer(db: Db, row: typeof players.$inferSelect): PlayerSummary {
  const { playerId, name, test, online, deathId } = row;
  const [lastDeath = null] = listDeathsOf(db, playerId, { limit: 1 }).rows;
  return { playerId, name, test, online, dead: deathId !== null, lastDeath };
}

/** Spelt as in the `players_by_name` index. */
export const FOLDED_NAME = sql`${players.name} collate nocase`;

const LAST_CODE_POINT = "\u{10FFFF}";

/** A range, where LIKE would read the text's % and _ as wildcards. `from` is a name in it to begin at. */
export function nameStartsWith(text: string, from = text): SQL {
  return sql`${FOLDED_NAME} between ${from} and ${text + LAST_CODE_POINT}`;
}

export const PLAYER_STATES = ["online", "dead"] as const;
export type PlayerState = (typeof PLAYER_STATES)[number];

const IN_STATE: Record<PlayerState, SQL> = { online: eq(players.online, true), dead: isNotNull(players.deathId) };

/** By name. */
export function listPlayers(
  db: Db,
  { name: prefix = "", state, cursor, limit }: PageRequest & { name?: string; state?: PlayerState },
): Page<PlayerSummary> {
  const { serial, name } = players;
  const last = cursor === undefined ? undefined : db.select({ name }).from(players).where(eq(serial, cursor)).get();
  // Only live players can be in either state. The subquery keeps SQLite from walking all the names to find them.
  const inState = state && db.select({ serial }).from(players).where(and(IS_LIVE_PLAYER, IN_STATE[state]));
  const found = db
    .select()
    .from(players)
    .where(
      and(
        inState && inArray(serial, inState),
        nameStartsWith(prefix.trim(), last?.name),
        last && sql`(${FOLDED_NAME} > ${last.name} or ${serial} > ${cursor})`,
      ),
    )
    .orderBy(FOLDED_NAME, serial)
    .limit(limit + 1)
    .all();
  return toPageOf(
    found,
    limit,
    (row) => row.serial,
    (row) => summarisePlayer(db, row),
  );
}
