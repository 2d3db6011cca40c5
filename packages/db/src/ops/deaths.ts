// The deaths of a stretch, and the players whose save after a death could not be retried.
import { PERSIST_ACTIONS } from "@sexton/protocol";
import { missingItems, totalValue } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import { and, count, desc, eq, gte, inArray, sql } from "drizzle-orm";
import { audit, deaths, players } from "../schema/index.ts";
import { IS_DEATHS_PLAYER, toDeath } from "../world/deaths.ts";
import { during, type Stretch } from "./stretch.ts";

export interface DeathsPage {
  /** The `nextAfter` of the page before. */
  after?: number;
  limit: number;
}

/** Oldest first. */
export function readDeathsDuring(db: Db, stretch: Stretch, { after, limit }: DeathsPage) {
  const { serial, timeMs } = deaths;
  const last = after === undefined ? undefined : db.select({ timeMs }).from(deaths).where(eq(serial, after)).get();
  const rest = { fromMs: Math.max(stretch.fromMs, last?.timeMs ?? 0), toMs: stretch.toMs };
  const found = db
    .select({ row: deaths, name: players.name })
    .from(deaths)
    .leftJoin(players, IS_DEATHS_PLAYER)
    .where(and(during(timeMs, rest), last && sql`(${timeMs}, ${serial}) > (${last.timeMs}, ${after})`))
    .orderBy(timeMs, serial)
    .limit(limit + 1)
    .all();
  const page = found.slice(0, limit);
  return {
    rows: page.map(({ row, name }) => {
      const { deathId, playerId, tick, timeMs, zoneType, test, carried, fates } = toDeath(db, row);
      const missingValue = totalValue(missingItems({ carried, fates }));
      return { serial: row.serial, deathId, playerId, name, tick, timeMs, zoneType, test, missingValue };
    }),
    nextAfter: found.length > limit ? page.at(-1)?.row.serial : undefined,
    total: db.select({ total: count() }).from(deaths).where(during(timeMs, stretch)).get()?.total ?? 0,
  };
}

/** The newest `limit` since `sinceMs`, and how many there were in all. */
export function readRetryFailures(db: Db, sinceMs: number, limit: number) {
  const { id, tick, timeMs, playerId, failureReason } = audit;
  // One query for each action, since the index gives only one action's rows in order of time.
  const rows = PERSIST_ACTIONS.flatMap((action) =>
    db
      .select({ id, tick, timeMs, playerId, name: players.name, failureReason })
      .from(audit)
      .leftJoin(players, eq(players.playerId, playerId))
      .where(and(eq(audit.action, action), gte(timeMs, sinceMs)))
      .orderBy(desc(timeMs), desc(id))
      .limit(limit)
      .all()
      .map((row) => ({ ...row, action })),
  );
  const anyFailure = and(inArray(audit.action, PERSIST_ACTIONS), gte(timeMs, sinceMs));
  return {
    rows: rows.sort((a, b) => b.id - a.id).slice(0, limit),
    total: db.select({ total: count() }).from(audit).where(anyFailure).get()?.total ?? 0,
  };
}
