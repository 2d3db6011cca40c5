// One staff file serves many worlds, so each record names the one that it is about.
import { inArray, type SQL, sql } from "drizzle-orm";
import { type SQLiteColumn, text } from "drizzle-orm/sqlite-core";

/** The ids of some worlds, or null for every world, those added later included. */
export type Worlds = readonly string[] | null;

/** Of a record from when a staff file served one world, until `claimOldRecords` names that world. No world has this id. */
export const UNNAMED_WORLD = "";

export const worldColumn = () => text().notNull().default(UNNAMED_WORLD);

export const includesWorld = (worlds: Worlds, worldId: string) => worlds === null || worlds.includes(worldId);

/** The `+` leaves the choice of an index to the query's other conditions. */
export const inWorlds = (column: SQLiteColumn, worlds: Worlds): SQL | undefined =>
  worlds === null ? undefined : inArray(sql`+${column}`, [...worlds]);
