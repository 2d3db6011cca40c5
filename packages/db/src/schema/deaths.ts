import type { GravestoneRemovalCause, ZoneType } from "@sexton/protocol";
import { coordinates, DamagedBlock, flag } from "@sexton/sqlite";
import { sql } from "drizzle-orm";
import { blob, customType, index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** A zone is stored as its place in this list. */
const STORED_ZONES = ["SAFE_AREA", "WILDERNESS", "DUEL_ARENA"] as const;

const zone = customType<{ data: ZoneType; driverData: number }>({
  dataType: () => "integer",
  toDriver: (zoneType) => STORED_ZONES.indexOf(zoneType),
  fromDriver(stored) {
    const zoneType = STORED_ZONES[stored];
    if (!zoneType) throw new DamagedBlock(`a death has the zone ${stored}, which is none`);
    return zoneType;
  },
});

/** Permanent. Read a row with `toDeath`. */
export const deaths = sqliteTable(
  "deaths",
  {
    /** Has no gaps, even where a restored backup made `number` jump. */
    serial: integer().primaryKey(),
    /** The number in its id. */
    number: integer().notNull().unique("deaths_by_number"),
    /** A name, as is `killer`. */
    player: integer().notNull(),
    test: flag(),
    /** Not yet settled, and so loaded at start. */
    live: flag(),
    lockOpen: flag(),
    tick: integer().notNull(),
    timeMs: integer().notNull(),
    zoneType: zone().notNull(),
    ...coordinates(),
    killedBy: text().notNull(),
    killer: integer(),
    wasOnline: flag(),
    respawnedTick: integer(),
    /** The number of the gravestone, while it stands. */
    gravestone: integer(),
    /** What was carried, its fates, the lock, and the ground stacks that hold any of it. */
    contents: blob({ mode: "buffer" }).notNull(),
  },
  (table) => [
    index("deaths_by_time").on(table.timeMs),
    index("deaths_of_tests").on(table.timeMs).where(sql`test = 1`),
    index("deaths_by_zone").on(table.zoneType, table.timeMs),
    index("deaths_by_player").on(table.player),
    index("deaths_by_killer").on(table.killer).where(sql`killer is not null`),
    index("deaths_live").on(table.live).where(sql`live = 1`),
    index("deaths_locked").on(table.lockOpen).where(sql`lock_open = 1`),
  ],
);

/** Permanent, like their deaths, whose owner and place they share. One that has gone has a `removedTick`. */
export const gravestones = sqliteTable(
  "gravestones",
  {
    /** The number in its id. */
    number: integer().primaryKey(),
    /** The number of its death. */
    death: integer().notNull(),
    spawnedTick: integer().notNull(),
    warningTick: integer(),
    expiresAtTick: integer().notNull(),
    pausedAtTick: integer(),
    removedTick: integer(),
    removalCause: text().$type<GravestoneRemovalCause>(),
    /** Null when it holds nothing. */
    items: blob({ mode: "buffer" }),
  },
  (table) => [index("gravestones_standing").on(table.expiresAtTick).where(sql`removed_tick is null`)],
);
