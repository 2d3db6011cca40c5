import type { Holdings } from "@sexton/sim";
import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { coordinates, flag, json } from "./columns.ts";

/** Everyone who ever joined. Triggers copy the names into `player_names`, a trigram index whose rowid is `serial`. */
export const players = sqliteTable(
  "players",
  {
    serial: integer().primaryKey(),
    playerId: text().notNull().unique(),
    name: text().notNull(),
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
    /** When the player last joined, left, died, respawned or duelled, or a death of theirs was settled. */
    changedAtMs: integer().notNull(),
  },
  (table) => [
    index("players_live").on(table.live).where(sql`live = 1`),
    index("players_by_name").on(sql`name collate nocase`),
  ],
);

/** Where the online players are. Apart from `players`, so that a tick of moves rewrites few pages. */
export const positions = sqliteTable("positions", {
  playerId: text().primaryKey(),
  ...coordinates(),
});

/** May lag the ledger. Read it only through `readHoldings`. */
export const holdings = sqliteTable("holdings", {
  playerId: text().primaryKey(),
  /** The ledger position that the row reflects. */
  throughEntry: integer().notNull(),
  holdings: json<Holdings>().notNull(),
});
