import { foldName, type Page } from "@sexton/protocol";
import type { Db } from "@sexton/sqlite";
import { and, eq, inArray, isNotNull, type SQL, sql } from "drizzle-orm";
import { readTravel } from "../hops/records.ts";
import { readFormerNames } from "../personal/former-names.ts";
import { players } from "../schema/index.ts";
import { IS_LIVE_PLAYER } from "../world/reads.ts";
import { type DeathSummary, listDeathsOf } from "./death-list.ts";
import { serialsMatching } from "./name-match.ts";
import { type PageRequest, toPageOf } from "./paging.ts";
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
  test: players.test,
  online: players.online,
  deathId: players.deathId,
};
export type PlayerRow = Pick<typeof players.$inferSelect, keyof typeof SUMMARY_COLUMNS>;

export function summarisePlayer(db: Db, row: PlayerRow, searched: string): PlayerSummary {
  const { playerId, name, test, online, deathId } = row;
  const [lastDeath = null] = listDeathsOf(db, playerId, { limit: 1 }).rows;
  const awayTo = online ? undefined : readTravel(db, playerId)?.awayTo;
  const summary = { playerId, name, test, online, dead: deathId !== null, lastDeath, ...(awayTo && { awayTo }) };
  const words = foldName(searched).split(/[ _-]+/);
  const matches = (candidate: string) => words.every((word) => foldName(candidate).includes(word));
  const former = matches(name) ? undefined : readFormerNames(db, playerId).find((former) => matches(former.name));
  return former ? { ...summary, formerly: former.name } : summary;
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
  return toPageOf(
    found,
    limit,
    (row) => row.serial,
    (row) => summarisePlayer(db, row, text),
  );
}
