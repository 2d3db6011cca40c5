import { coordinates, flag, json } from "@sexton/sqlite";
import { sql } from "drizzle-orm";
import { blob, index, integer, primaryKey, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";

/** Everyone who ever joined. Triggers copy the folded names into `player_names`, a trigram index whose rowid is `serial`. */
export const players = sqliteTable(
  "players",
  {
    serial: integer().primaryKey(),
    playerId: text().notNull().unique(),
    name: text().notNull(),
    /** `foldName` of `name`. */
    foldedName: text().notNull(),
    test: flag(),
    online: flag(),
    /** Held in the worker's memory, and so loaded at start. */
    live: flag(),
    /** Out of date while the player is online: see `positions`. */
    ...coordinates(),
    deathId: text(),
    respawnTick: integer(),
    lastDeathTick: integer(),
    duelOpponentId: text(),
    imported: flag().default(false),
    /** Of the last erasure. It stays when the player comes back. */
    erasedAtTick: integer(),
    /** When the player last joined, left, died, respawned or duelled, or a death of theirs was settled. */
    changedAtMs: integer().notNull(),
  },
  (table) => [index("players_live").on(table.live).where(sql`live = 1`), index("players_by_name").on(table.foldedName)],
);

/** Each name that a player has given up, once. Erasure deletes them. `player_names` has them under minus `id`. */
export const formerNames = sqliteTable(
  "former_names",
  {
    id: integer().primaryKey(),
    playerId: text().notNull(),
    name: text().notNull(),
    foldedName: text().notNull(),
    untilMs: integer().notNull(),
  },
  (table) => [uniqueIndex("former_names_by_player").on(table.playerId, table.name)],
);

/** Permanent. Each row is an `Erasure`. */
export const erasures = sqliteTable("erasures", {
  id: integer().primaryKey(),
  playerId: text().notNull(),
  tick: integer().notNull(),
  timeMs: integer().notNull(),
  eventSeq: integer().notNull(),
  digests: json<string[]>().notNull(),
  mostWords: integer().notNull(),
});

/** Where the online players are, in one row. Apart from `players`, so that a tick of moves rewrites few pages. */
export const positions = sqliteTable("positions", {
  id: integer().primaryKey(),
  online: blob({ mode: "buffer" }).notNull(),
});

/** The inventory, the equipment and the delivery. May lag the ledger. Read it only through `readHoldings`. */
export const holdings = sqliteTable("holdings", {
  /** A name. */
  player: integer().primaryKey(),
  /** The ledger position that the row reflects. */
  throughEntry: integer().notNull(),
  contents: blob({ mode: "buffer" }).notNull(),
});

/**
 * A row for each slot that holds something, written with its tick, so that a deposit costs the same in any bank.
 * WITHOUT ROWID, so that a player's rows lie together.
 */
export const containerSlots = sqliteTable(
  "container_slots",
  {
    /** A name, as are `container` and `item`. */
    player: integer().notNull(),
    container: integer().notNull(),
    slot: integer().notNull(),
    /** Rises along the container's list. */
    arrival: integer().notNull(),
    item: integer().notNull(),
    quantity: integer().notNull(),
    stacked: flag(),
    instanceId: text(),
    /** JSON. */
    data: text(),
  },
  (table) => [primaryKey({ columns: [table.player, table.container, table.slot] })],
);
