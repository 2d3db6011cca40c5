import type { Page, ZoneType } from "@sexton/protocol";
import { type CarriedItem, type Death, missingItems } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import { and, desc, eq, gte, lt, lte, type SQL, sql } from "drizzle-orm";
import { deaths } from "../schema/index.ts";
import { isDeathOf, toDeath } from "../world/deaths.ts";
import { type PageRequest, toPageOf } from "./paging.ts";
import { type PlayerRef, playerRef } from "./player-refs.ts";
import { type ShownFate, shownFate } from "./shown-fate.ts";

export interface DeathSummary extends Pick<Death, "deathId" | "test" | "tick" | "timeMs" | "zoneType" | "killedBy"> {
  player: PlayerRef;
  /** What the player does not have back. */
  missing: CarriedItem[];
  /** Each fate that some of the items have. */
  fates: ShownFate[];
}

const { serial, timeMs, zoneType } = deaths;

function readPage(db: Db, where: SQL | undefined, order: SQL[], limit: number): Page<DeathSummary> {
  const found = db
    .select()
    .from(deaths)
    .where(where)
    .orderBy(...order)
    .limit(limit + 1)
    .all();
  return toPageOf(
    found,
    limit,
    (last) => last.serial,
    (row) => {
      const { deathId, playerId, test, tick, timeMs, zoneType, killedBy, carried, fates } = toDeath(db, row);
      return {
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
  return readPage(db, where, [desc(timeMs), desc(serial)], filter.limit);
}

/** Newest first. */
export function listDeathsOf(db: Db, ownerId: string, { cursor, limit }: PageRequest): Page<DeathSummary> {
  const where = and(isDeathOf(db, ownerId), cursor === undefined ? undefined : lt(serial, cursor));
  return readPage(db, where, [desc(serial)], limit);
}
