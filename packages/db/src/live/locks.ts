import type { ZoneType } from "@sexton/protocol";
import { PAGE_ROWS, type Page, toPage } from "@sexton/protocol";
import type { Death } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import { and, count, desc, eq, isNotNull, isNull, lt, sql } from "drizzle-orm";
import { deaths, players } from "../schema/index.ts";
import { HAS_OPEN_LOCK, toDeath } from "../world/deaths.ts";
import { ownerMatches } from "./names.ts";

/** What keeps a lock open: the player is still dead, a gravestone stands, or items lie on the ground. */
export type LockStage = "dead" | "gravestone" | "ground";

const AT_STAGE = {
  dead: isNull(deaths.respawnedTick),
  gravestone: isNotNull(deaths.gravestone),
  ground: and(isNotNull(deaths.respawnedTick), isNull(deaths.gravestone)),
};

export interface LockQuery {
  player?: string;
  zoneType?: ZoneType;
  stage?: LockStage;
  cursor?: string;
}

/** The deaths whose locks are open, newest first. */
export function listOpenLocks(db: Db, { player, zoneType, stage, cursor }: LockQuery): Page<Death> & { total: number } {
  const matching = and(
    HAS_OPEN_LOCK,
    ownerMatches(player),
    // The plus keeps SQLite off the index of zones, which holds every death there ever was.
    zoneType && sql`+${deaths.zoneType} = ${sql.param(zoneType, deaths.zoneType)}`,
    stage && AT_STAGE[stage],
  );
  const rows = db
    .select()
    .from(deaths)
    .where(and(matching, cursor === undefined ? undefined : lt(deaths.serial, Number(cursor))))
    .orderBy(desc(deaths.serial))
    .limit(PAGE_ROWS + 1)
    .all();
  const page = toPage(rows, PAGE_ROWS, (last) => last.serial);
  const total = db.select({ total: count() }).from(deaths).where(matching).get()?.total ?? 0;
  return { ...page, rows: page.rows.map((row) => toDeath(db, row)), total };
}

/** How far back to look for real deaths, so that a world full of test deaths is not read whole. */
const DEATHS_LOOKED_AT = 1000;

/** Real players' deaths, newest first. */
export function listLatestDeaths(db: Db, most: number): Death[] {
  const recent = sql`${deaths.serial} > (select max(serial) from ${deaths}) - ${DEATHS_LOOKED_AT}`;
  return db
    .select()
    .from(deaths)
    .where(and(recent, eq(deaths.test, false)))
    .orderBy(desc(deaths.serial))
    .limit(most)
    .all()
    .map((row) => toDeath(db, row));
}

/** Null unless this death has its player dead. */
export function readWaitToRespawn(db: Db, { playerId, deathId }: Death) {
  const waiting = db
    .select({ online: players.online, respawnTick: players.respawnTick })
    .from(players)
    .where(and(eq(players.playerId, playerId), eq(players.deathId, deathId)));
  return waiting.get() ?? null;
}
