import type { ZoneType } from "@sexton/protocol";
import type { Db } from "@sexton/sqlite";
import { and, between, count, eq, inArray, lte, max, sql } from "drizzle-orm";
import { namesOf } from "../names/names.ts";
import { deaths, players } from "../schema/index.ts";
import { unpackCarriedAndFates } from "../world/death-contents.ts";
import { IS_DEATHS_PLAYER } from "../world/deaths.ts";
import { deathIdOf } from "../world/ids.ts";

/** Both ends are inside it. No zones means every zone. */
export interface DeathWindow {
  fromMs: number;
  toMs: number;
  zones: ZoneType[];
  /** Keeps out deaths of later ticks, whose times can lie inside the window once the clock has been set back. */
  lastTick: number;
}

const inside = ({ fromMs, toMs, zones, lastTick }: DeathWindow) =>
  and(
    between(deaths.timeMs, fromMs, toMs),
    lte(sql`+${deaths.tick}`, lastTick),
    eq(deaths.test, false),
    zones.length > 0 ? inArray(deaths.zoneType, zones) : undefined,
  );

export function latestDeathTime(db: Db): number | undefined {
  return (
    db
      .select({ timeMs: max(deaths.timeMs) })
      .from(deaths)
      .get()?.timeMs ?? undefined
  );
}

/** Stops counting at `limit`. */
export function countDeathsInWindow(db: Db, window: DeathWindow, limit: number): number {
  const found = db.select({ serial: deaths.serial }).from(deaths).where(inside(window)).limit(limit).as("found");
  return db.select({ count: count() }).from(found).get()?.count ?? 0;
}

/** Real players' deaths, oldest first. */
export function listDeathsInWindow(db: Db, window: DeathWindow) {
  const { number, tick, timeMs, zoneType, contents } = deaths;
  const rows = db
    .select({ number, playerId: players.playerId, playerName: players.name, tick, timeMs, zoneType, contents })
    .from(deaths)
    .innerJoin(players, IS_DEATHS_PLAYER)
    .where(inside(window))
    .orderBy(deaths.timeMs, deaths.serial)
    .all();
  return rows.map(({ number, playerId, playerName, tick, timeMs, zoneType, contents }) => {
    const deathId = deathIdOf(number);
    const { carried, fates } = unpackCarriedAndFates(namesOf(db), contents, deathId, tick);
    return { deathId, playerId, playerName, tick, timeMs, zoneType, carried, fates };
  });
}
