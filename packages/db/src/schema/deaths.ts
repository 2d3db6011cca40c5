import type { CarriedItem, DeathLock, Fate, GravestoneRemovalCause, Parcel, ZoneType } from "@sexton/sim";
import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { coordinates, flag, json } from "./columns.ts";

/** Permanent. */
export const deaths = sqliteTable(
  "deaths",
  {
    serial: integer().primaryKey(),
    deathId: text().notNull().unique(),
    playerId: text().notNull(),
    test: flag(),
    /** Not yet settled, and so loaded at start. */
    live: flag(),
    lockOpen: flag(),
    tick: integer().notNull(),
    timeMs: integer().notNull(),
    zoneType: text().$type<ZoneType>().notNull(),
    ...coordinates(),
    killedBy: text().notNull(),
    killerId: text(),
    wasOnline: flag(),
    respawnedTick: integer(),
    gravestoneId: text(),
    groundItemIds: json<string[]>().notNull(),
    carried: json<CarriedItem[]>().notNull(),
    fates: json<Fate[]>().notNull(),
    lock: json<DeathLock>(),
  },
  (table) => [
    index("deaths_by_time").on(table.timeMs),
    index("deaths_by_zone").on(table.zoneType, table.timeMs),
    index("deaths_by_player").on(table.playerId),
    index("deaths_live").on(table.live).where(sql`live = 1`),
    index("deaths_locked").on(table.lockOpen).where(sql`lock_open = 1`),
  ],
);

/** Permanent, like their deaths. One that has gone has a `removedTick`. */
export const gravestones = sqliteTable(
  "gravestones",
  {
    gravestoneId: text().primaryKey(),
    deathId: text().notNull().unique(),
    playerId: text().notNull(),
    test: flag(),
    ...coordinates(),
    spawnedTick: integer().notNull(),
    warningTick: integer(),
    expiresAtTick: integer().notNull(),
    removedTick: integer(),
    removalCause: text().$type<GravestoneRemovalCause>(),
    items: json<Parcel[]>().notNull(),
  },
  (table) => [index("gravestones_standing").on(table.expiresAtTick).where(sql`removed_tick is null`)],
);
