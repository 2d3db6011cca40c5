import { type Death, hasOpenLock, isLiveDeath } from "@sexton/sim";
import { type Db, perConnection, prepareInsert } from "@sexton/sqlite";
import { and, eq, type SQL, sql } from "drizzle-orm";
import { namesOf } from "../names/names.ts";
import { deaths, names, players } from "../schema/index.ts";
import { packDeathContents, unpackDeathContents } from "./death-contents.ts";
import { deathIdOf, deathNumberOf, gravestoneIdOf, gravestoneNumberOf } from "./ids.ts";
import { positionOf } from "./records.ts";

export type DeathRow = typeof deaths.$inferSelect;

// SQLite uses a partial index only when the query spells its condition out, with no parameter.
export const IS_LIVE_DEATH = sql`${deaths.live} = 1`;
export const HAS_OPEN_LOCK = sql`${deaths.lockOpen} = 1`;

/** Joins `players` to `deaths`. */
export const IS_DEATHS_PLAYER = sql`${players.playerId} = (select ${names.name} from ${names} where ${names.id} = ${deaths.player})`;

export const isDeathOf = (db: Db, playerId: string): SQL => eq(deaths.player, namesOf(db).find(playerId) ?? 0);

const statements = perConnection((db) => ({
  byNumber: db
    .select()
    .from(deaths)
    .where(eq(deaths.number, sql.placeholder("number")))
    .prepare(),
  locks: db
    .select({ number: deaths.number })
    .from(deaths)
    .where(and(eq(deaths.player, sql.placeholder("player")), HAS_OPEN_LOCK))
    .orderBy(deaths.serial)
    .prepare(),
  save: prepareInsert(db, deaths, {
    except: ["serial"],
    onConflict: {
      key: deaths.number,
      update: ["live", "lockOpen", "killedBy", "respawnedTick", "gravestone", "contents"],
    },
  }),
}));

export function deathRow(db: Db, death: Death, contents = packDeathContents(namesOf(db), death)) {
  const known = namesOf(db);
  const { test, tick, timeMs, zoneType, killedBy, killerId, wasOnline, respawnedTick, gravestoneId } = death;
  const { x, y, z, layer } = death.position;
  return {
    number: deathNumberOf(death.deathId),
    player: known.intern(death.playerId),
    test,
    live: isLiveDeath(death),
    lockOpen: hasOpenLock(death),
    tick,
    timeMs,
    zoneType,
    x,
    y,
    z,
    layer,
    killedBy,
    killer: killerId === null ? null : known.intern(killerId),
    wasOnline,
    respawnedTick,
    gravestone: gravestoneId === null ? null : gravestoneNumberOf(gravestoneId),
    contents,
  };
}

export function saveDeaths(db: Db, changed: Iterable<Death>): void {
  statements(db).save(Array.from(changed, (death) => deathRow(db, death)));
}

/** In the simulation's own field order, so that V8 gives loaded and new deaths one shape. */
export function toDeath(db: Db, row: DeathRow): Death {
  const known = namesOf(db);
  const deathId = deathIdOf(row.number);
  const { carried, fates, lock, groundItemIds } = unpackDeathContents(known, row.contents, deathId, row.tick);
  return {
    deathId,
    playerId: known.nameOf(row.player),
    test: row.test,
    tick: row.tick,
    timeMs: row.timeMs,
    zoneType: row.zoneType,
    position: positionOf(row),
    killedBy: row.killedBy,
    killerId: row.killer === null ? null : known.nameOf(row.killer),
    wasOnline: row.wasOnline,
    carried,
    fates,
    lock,
    respawnedTick: row.respawnedTick,
    gravestoneId: row.gravestone === null ? null : gravestoneIdOf(row.gravestone),
    groundItemIds,
  };
}

export function readDeath(db: Db, deathId: string): Death | undefined {
  const row = statements(db).byNumber.get({ number: deathNumberOf(deathId) });
  return row && toDeath(db, row);
}

/** Whose death it was, without unpacking it. */
export function readDeathsPlayer(db: Db, deathId: string): string | undefined {
  const row = statements(db).byNumber.get({ number: deathNumberOf(deathId) });
  return row && namesOf(db).nameOf(row.player);
}

export function readLiveDeaths(db: Db): Death[] {
  const rows = db.select().from(deaths).where(IS_LIVE_DEATH).all();
  return rows.map((row) => toDeath(db, row));
}

export function readDeathsOf(db: Db, playerId: string): Death[] {
  const rows = db.select().from(deaths).where(isDeathOf(db, playerId)).orderBy(deaths.serial).all();
  return rows.map((row) => toDeath(db, row));
}

/** The ids of a player's deaths whose locks are open, oldest first. */
export function readOpenLocks(db: Db, playerId: string): string[] {
  const rows = statements(db).locks.all({ player: namesOf(db).find(playerId) ?? 0 });
  return rows.map(({ number }) => deathIdOf(number));
}
