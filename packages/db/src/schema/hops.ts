// Hops and parcels. All of it is permanent, since a spent transfer must stay spent after the log is pruned.
import type { HopKind } from "@sexton/sim";
import { flag } from "@sexton/sqlite";
import { sql } from "drizzle-orm";
import { blob, index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";

/** What hops and parcels have in common. */
const movement = () => ({
  playerId: text().notNull(),
  home: text().notNull(),
  hop: integer().notNull(),
  fromWorld: text().notNull(),
  toWorld: text().notNull(),
  tick: integer().notNull(),
  timeMs: integer().notNull(),
  transaction: integer(),
});

/** Each row is a `HopRecord`. Only an erasure changes one. */
export const hops = sqliteTable(
  "hops",
  {
    id: integer().primaryKey(),
    ...movement(),
    kind: text().$type<HopKind>().notNull(),
    ofPlayer: flag(),
    digest: text(),
    name: text(),
    /** Of the cargo unpacked, or 0. It prices a command that would load it. */
    cargoLength: integer().notNull(),
    /** Last, so that SQLite reads past it for no other column. */
    cargo: blob({ mode: "buffer" }),
  },
  (table) => [
    index("hops_by_character").on(table.playerId, table.home, table.hop),
    index("hops_retired").on(table.playerId).where(sql`kind = 'retired'`),
  ],
);

/** Points to each character's last row of `hops`, so that a fleet check reads no history. */
export const characters = sqliteTable(
  "characters",
  {
    serial: integer().primaryKey(),
    playerId: text().notNull(),
    home: text().notNull(),
    last: integer()
      .notNull()
      .references(() => hops.id),
    /** Whether the player with this id stands for this character. At most one of an id's does. */
    isPlayer: flag(),
  },
  (table) => [uniqueIndex("characters_by_player").on(table.playerId, table.home)],
);

/** Those that this world sent, and those that it received. */
export const parcels = sqliteTable(
  "parcels",
  {
    id: integer().primaryKey(),
    parcelId: text().notNull().unique("parcels_by_id"),
    ...movement(),
    cargoLength: integer().notNull(),
    cargo: blob({ mode: "buffer" }).notNull(),
  },
  (table) => [index("parcels_by_player").on(table.playerId)],
);

/** Each time that the world went back to a backup or a replica. The last fences it, until it is lifted. */
export const restores = sqliteTable("restores", {
  id: integer().primaryKey(),
  restoreId: text().notNull(),
  timeMs: integer().notNull(),
  /** The tick that it went back to, and the time since which it may have missed hops. */
  tick: integer().notNull(),
  knownUntilMs: integer().notNull(),
  liftedAtTick: integer(),
});
