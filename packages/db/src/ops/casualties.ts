// Who got hurt: the deaths of a stretch, and the players whose save after a death could not be retried.
import { PERSIST_ACTIONS } from "@sexton/sim";
import { and, count, desc, eq, gte, inArray, sql } from "drizzle-orm";
import type { Db } from "../connection/connect.ts";
import { audit, deaths, players } from "../schema/index.ts";
import { during, type Stretch } from "./stretch.ts";

export interface DeathsPage {
  /** The `nextAfter` of the page before. */
  after?: number;
  limit: number;
}

/** Oldest first. */
export function readDeathsDuring(db: Db, stretch: Stretch, { after, limit }: DeathsPage) {
  const { serial, deathId, playerId, tick, timeMs, zoneType, test, carried, fates } = deaths;
  const last = after === undefined ? undefined : db.select({ timeMs }).from(deaths).where(eq(serial, after)).get();
  const rest = { fromMs: Math.max(stretch.fromMs, last?.timeMs ?? 0), toMs: stretch.toMs };
  const found = db
    .select({ serial, deathId, playerId, name: players.name, tick, timeMs, zoneType, test, carried, fates })
    .from(deaths)
    .leftJoin(players, eq(players.playerId, playerId))
    .where(and(during(timeMs, rest), last && sql`(${timeMs}, ${serial}) > (${last.timeMs}, ${after})`))
    .orderBy(timeMs, serial)
    .limit(limit + 1)
    .all();
  const page = found.slice(0, limit);
  return {
    rows: page.map(({ carried, fates, ...death }) => ({ ...death, missingValue: missingValue({ carried, fates }) })),
    nextAfter: found.length > limit ? page.at(-1)?.serial : undefined,
    total: db.select({ total: count() }).from(deaths).where(during(timeMs, stretch)).get()?.total ?? 0,
  };
}

/** The worth, on the day of the death, of what its player neither kept nor has got back. */
function missingValue({ carried, fates }: Pick<typeof deaths.$inferSelect, "carried" | "fates">): number {
  const values = new Map(carried.map(({ itemId, value }) => [itemId, value]));
  return fates
    .filter(({ fate }) => fate !== "kept" && fate !== "recovered" && fate !== "restored")
    .reduce((sum, { itemId, quantity }) => sum + quantity * (values.get(itemId) ?? 0), 0);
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

export function readPlayerNames(db: Db, playerIds: string[]): Map<string, string> {
  if (playerIds.length === 0) return new Map();
  const { playerId, name } = players;
  const rows = db.select({ playerId, name }).from(players).where(inArray(playerId, playerIds)).all();
  return new Map(rows.map((row) => [row.playerId, row.name]));
}
