import { foldName, type Page, toPage } from "@sexton/protocol";
import type { Db } from "@sexton/sqlite";
import { and, eq, inArray, isNotNull, type SQL, sql } from "drizzle-orm";
import { readTravels } from "../hops/records.ts";
import { readFormerNames } from "../personal/former-names.ts";
import { players } from "../schema/index.ts";
import { IS_LIVE_PLAYER } from "../world/reads.ts";
import { type DeathSummary, readLastDeaths } from "./death-list.ts";
import { serialsMatching } from "./name-match.ts";
import type { PageRequest } from "./paging.ts";
import type { PlayerRef } from "./player-refs.ts";

export interface PlayerSummary extends PlayerRef {
  test: boolean;
  online: boolean;
  dead: boolean;
  lastDeath: DeathSummary | null;
  /** The world that they left this one for. */
  awayTo?: string;
  /** The former name that a search found them by. */
  formerly?: string;
}

export const SUMMARY_COLUMNS = {
  serial: players.serial,
  playerId: players.playerId,
  name: players.name,
  foldedName: players.foldedName,
  test: players.test,
  online: players.online,
  deathId: players.deathId,
};
export type PlayerRow = Pick<typeof players.$inferSelect, keyof typeof SUMMARY_COLUMNS>;

export function summarisePlayers(db: Db, rows: PlayerRow[], searched: string): PlayerSummary[] {
  if (rows.length === 0) return [];
  const playerIds = rows.map(({ playerId }) => playerId);
  const [lastDeaths, travels] = [readLastDeaths(db, playerIds), readTravels(db, playerIds)];
  const words = foldName(searched).split(/[ _-]+/);
  const matches = (folded: string) => words.every((word) => folded.includes(word));
  return rows.map(({ playerId, name, foldedName, test, online, deathId }) => {
    const lastDeath = lastDeaths.get(playerId) ?? null;
    const awayTo = online ? undefined : travels.get(playerId)?.awayTo;
    const summary = { playerId, name, test, online, dead: deathId !== null, lastDeath, ...(awayTo && { awayTo }) };
    const formerNames = matches(foldedName) ? [] : readFormerNames(db, playerId);
    const former = formerNames.find((former) => matches(foldName(former.name)));
    return former ? { ...summary, formerly: former.name } : summary;
  });
}

export const PLAYER_STATES = ["online", "dead"] as const;
export type PlayerState = (typeof PLAYER_STATES)[number];

const IN_STATE: Record<PlayerState, SQL> = { online: eq(players.online, true), dead: isNotNull(players.deathId) };

/** By name. `name` is part of an id, a name or a former name. */
export function listPlayers(
  db: Db,
  { name: text = "", state, cursor, limit }: PageRequest & { name?: string; state?: PlayerState },
): Page<PlayerSummary> {
  const { serial, foldedName: name } = players;
  const last = cursor === undefined ? undefined : db.select({ name }).from(players).where(eq(serial, cursor)).get();
  // Only live players can be in either state. The subquery keeps SQLite from walking all the names to find them.
  const inState = state && db.select({ serial }).from(players).where(and(IS_LIVE_PLAYER, IN_STATE[state]));
  const found = db
    .select()
    .from(players)
    .where(
      and(
        inState && inArray(serial, inState),
        text.trim() === "" ? undefined : sql`${serial} in (${serialsMatching(db, text)})`,
        last && sql`${name} >= ${last.name} and (${name} > ${last.name} or ${serial} > ${cursor})`,
      ),
    )
    .orderBy(name, serial)
    .limit(limit + 1)
    .all();
  const { rows, nextCursor } = toPage(found, limit, (row) => row.serial);
  return { rows: summarisePlayers(db, rows, text), nextCursor };
}
