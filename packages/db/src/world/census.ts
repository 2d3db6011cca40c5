import { type Db, readTogether } from "@sexton/sqlite";
import { and, count, eq, isNotNull, type SQL, sql } from "drizzle-orm";
import type { SQLiteTable } from "drizzle-orm/sqlite-core";
import { deaths, gravestones, groundStacks, nodes, players } from "../schema/index.ts";
import { HAS_OPEN_LOCK } from "./deaths.ts";
import { IS_GRAVESTONES_DEATH, IS_STANDING } from "./gravestones.ts";
import { IS_LIVE_PLAYER } from "./reads.ts";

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
    gravestones: rows(
      gravestones,
      IS_STANDING,
      sql`not (select ${deaths.test} from ${deaths} where ${IS_GRAVESTONES_DEATH})`,
    ),
    groundItems: rows(groundStacks, eq(groundStacks.test, false)),
    resourcesDepleted: rows(nodes, isNotNull(nodes.respawnTick)),
  }));
}
