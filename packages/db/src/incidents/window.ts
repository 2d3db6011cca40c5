import type { ZoneType } from "@sexton/sim";
import { and, between, count, eq, inArray } from "drizzle-orm";
import type { Db } from "../connection/connect.ts";
import { deaths, players } from "../schema/index.ts";

/** Both ends are inside it. No zones means every zone. */
export interface DeathWindow {
  fromMs: number;
  toMs: number;
  zones: ZoneType[];
}

const inside = ({ fromMs, toMs, zones }: DeathWindow) =>
  and(
    between(deaths.timeMs, fromMs, toMs),
    eq(deaths.test, false),
    zones.length > 0 ? inArray(deaths.zoneType, zones) : undefined,
  );

/** Stops counting at `limit`. */
export function countDeathsInWindow(db: Db, window: DeathWindow, limit: number): number {
  const found = db.select({ serial: deaths.serial }).from(deaths).where(inside(window)).limit(limit).as("found");
  return db.select({ count: count() }).from(found).get()?.count ?? 0;
}

/** Real players' deaths, oldest first. */
export function listDeathsInWindow(db: Db, window: DeathWindow) {
  const { deathId, playerId, tick, timeMs, zoneType, carried, fates } = deaths;
  return db
    .select({ deathId, playerId, playerName: players.name, tick, timeMs, zoneType, carried, fates })
    .from(deaths)
    .innerJoin(players, eq(players.playerId, playerId))
    .where(inside(window))
    .orderBy(timeMs, deaths.serial)
    .all();
}
