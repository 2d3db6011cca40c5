import type { Page, ZoneType } from "@sexton/protocol";
import { type CarriedItem, type Death, missingItems } from "@sexton/sim";
import { type Db, perConnection } from "@sexton/sqlite";
import { and, desc, eq, gte, lt, lte, sql } from "drizzle-orm";
import { namesOf } from "../names/names.ts";
import { deaths } from "../schema/index.ts";
import { toDeath } from "../world/deaths.ts";
import { type PageRequest, toPageOf } from "./paging.ts";
import { type PlayerRef, playerRef } from "./player-refs.ts";
import { type ShownFate, shownFate } from "./shown-fate.ts";

export interface DeathSummary extends Pick<Death, "deathId" | "test" | "tick" | "timeMs" | "zoneType" | "killedBy"> {
  /** The cursor for the deaths after this one. */
  serial: number;
  player: PlayerRef;
  /** What the player does not have back. */
  missing: CarriedItem[];
  /** Each fate that some of the items have. */
  fates: ShownFate[];
}

const { serial, timeMs, zoneType } = deaths;

function toSummaries(db: Db, found: (typeof deaths.$inferSelect)[], limit: number): Page<DeathSummary> {
  return toPageOf(
    found,
    limit,
    (last) => last.serial,
    (row) => {
      const { deathId, playerId, test, tick, timeMs, zoneType, killedBy, carried, fates } = toDeath(db, row);
      return {
        serial: row.serial,
        deathId,
        test,
        tick,
        timeMs,
        zoneType,
        killedBy,
        player: playerRef(db, playerId),
        missing: missingItems({ carried, fates }),
        fates: [...new Set(fates.map(shownFate))],
      };
    },
  );
}

export interface DeathFilter extends PageRequest {
  zoneType?: ZoneType;
  /** Both ends are included. */
  fromMs?: number;
  toMs?: number;
}

/** Newest first. */
export function listDeaths(db: Db, filter: DeathFilter): Page<DeathSummary> {
  const { fromMs, toMs, cursor } = filter;
  const last = cursor === undefined ? undefined : db.select({ timeMs }).from(deaths).where(eq(serial, cursor)).get();
  // SQLite seeks by only one upper bound, so it is given only the tighter.
  const resumes = last !== undefined && last.timeMs <= (toMs ?? last.timeMs);
  const where = and(
    filter.zoneType && eq(zoneType, filter.zoneType),
    fromMs === undefined ? undefined : gte(timeMs, fromMs),
    resumes ? sql`(${timeMs}, ${serial}) < (${last.timeMs}, ${cursor})` : undefined,
    resumes || toMs === undefined ? undefined : lte(timeMs, toMs),
  );
  const newestFirst = db.select().from(deaths).where(where).orderBy(desc(timeMs), desc(serial));
  return toSummaries(db, newestFirst.limit(filter.limit + 1).all(), filter.limit);
}

const selectDeathsOf = perConnection((db) =>
  db
    .select()
    .from(deaths)
    .where(and(eq(deaths.player, sql.placeholder("player")), lt(serial, sql.placeholder("before"))))
    .orderBy(desc(serial))
    .limit(sql.placeholder("limit"))
    .prepare(),
);

/** Newest first. */
export function listDeathsOf(db: Db, ownerId: string, { cursor, limit }: PageRequest): Page<DeathSummary> {
  const player = namesOf(db).find(ownerId) ?? 0;
  const before = cursor ?? Number.MAX_SAFE_INTEGER;
  return toSummaries(db, selectDeathsOf(db).all({ player, before, limit: limit + 1 }), limit);
}

const selectLastDeaths = perConnection((db) => {
  const lastOfEach = sql`select (select max(serial) from deaths where player = names.id) from names
    where name in (select value from json_each(${sql.placeholder("playerIds")}))`;
  return db.select().from(deaths).where(sql`${serial} in (${lastOfEach})`).prepare();
});

/** By player, for those of them who have died. */
export function readLastDeaths(db: Db, playerIds: string[]): Map<string, DeathSummary> {
  const found = selectLastDeaths(db).all({ playerIds: JSON.stringify(playerIds) });
  return new Map(toSummaries(db, found, playerIds.length).rows.map((death) => [death.player.playerId, death]));
}
