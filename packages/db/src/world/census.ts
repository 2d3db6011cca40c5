import { and, count, eq, isNotNull, type SQL } from "drizzle-orm";
import type { SQLiteTable } from "drizzle-orm/sqlite-core";
import { type Db, readTogether } from "../connection/connect.ts";
import { deaths, gravestones, groundStacks, nodes, players } from "../schema/index.ts";
import { HAS_OPEN_LOCK, IS_LIVE_PLAYER, IS_STANDING } from "./reads.ts";

export interface Census {
  playersOnline: number;
  deathLocks: number;
  gravestones: number;
  groundItems: number;
  resourcesDepleted: number;
}

/** How much of each thing the world holds, leaving out test deaths. */
export function readCensus(db: Db): Census {
  const rows = (table: SQLiteTable, ...conditions: SQL[]) =>
    db
      .select({ rows: count() })
      .from(table)
      .where(and(...conditions))
      .get()?.rows ?? 0;
  return readTogether(db, () => ({
    playersOnline: rows(players, IS_LIVE_PLAYER, eq(players.online, true), eq(players.test, false)),
    deathLocks: rows(deaths, HAS_OPEN_LOCK, eq(deaths.test, false)),
    gravestones: rows(gravestones, IS_STANDING, eq(gravestones.test, false)),
    groundItems: rows(groundStacks, eq(groundStacks.test, false)),
    resourcesDepleted: rows(nodes, isNotNull(nodes.respawnTick)),
  }));
}
