import {
  type CarriedItem,
  type Death,
  type FateKind,
  type ItemStack,
  totalItems,
  withFate,
  type ZoneType,
} from "@sexton/sim";
import { and, desc, eq, gte, lt, lte, type SQL, sql } from "drizzle-orm";
import type { Db } from "../connection/connect.ts";
import type { Page } from "../live/page.ts";
import { deaths } from "../schema/index.ts";
import { type PageRequest, toPageOf } from "./paging.ts";
import { type PlayerRef, playerRef } from "./player-refs.ts";

/** The fates of units that the player does not have back, whether or not they still exist. */
const MISSING_FATES: readonly FateKind[] = ["locked", "gravestone", "ground", "taken", "destroyed"];

export interface DeathSummary extends Pick<Death, "deathId" | "test" | "tick" | "timeMs" | "zoneType" | "killedBy"> {
  player: PlayerRef;
  /** What the player does not have back. */
  missing: CarriedItem[];
  /** Each fate that some of the items have. */
  fates: FateKind[];
}

/** One entry an item, with the name and unit value that it had on the day of the death. */
export function asCarried({ carried }: Pick<Death, "carried">, stacks: readonly ItemStack[]): CarriedItem[] {
  return totalItems(stacks).map(({ itemId, quantity }) => {
    const { name = itemId, value = 0 } = carried.find((item) => item.itemId === itemId) ?? {};
    return { itemId, quantity, name, value };
  });
}

const { serial, deathId, playerId, test, tick, timeMs, zoneType, killedBy, carried, fates } = deaths;

function readPage(db: Db, where: SQL | undefined, order: SQL[], limit: number): Page<DeathSummary> {
  const found = db
    .select({ serial, deathId, playerId, test, tick, timeMs, zoneType, killedBy, carried, fates })
    .from(deaths)
    .where(where)
    .orderBy(...order)
    .limit(limit + 1)
    .all();
  return toPageOf(
    found,
    limit,
    (last) => last.serial,
    ({ serial: _serial, playerId, carried, fates, ...death }) => ({
      ...death,
      player: playerRef(db, playerId),
      missing: asCarried({ carried }, withFate({ fates }, ...MISSING_FATES)),
      fates: [...new Set(fates.map(({ fate }) => fate))],
    }),
  );
}

export interface DeathFilter extends PageRequest {
  zoneType?: ZoneType;
  /** Both ends are included. */
  fromMs?: number;
  toMs?: number;
}

/** Newest first. */
export function listDeaths(db: Db, filter: DeathFilter): Page<DeathSummary> {
  const { fromMs, toMs, cursor } = filter;
  const last = cursor === undefined ? undefined : db.select({ timeMs }).from(deaths).where(eq(serial, cursor)).get();
  // SQLite seeks by only one upper bound, so it is given only the tighter.
  const resumes = last !== undefined && last.timeMs <= (toMs ?? last.timeMs);
  const where = and(
    filter.zoneType && eq(zoneType, filter.zoneType),
    fromMs === undefined ? undefined : gte(timeMs, fromMs),
    resumes ? sql`(${timeMs}, ${serial}) < (${last.timeMs}, ${cursor})` : undefined,
    resumes || toMs === undefined ? undefined : lte(timeMs, toMs),
  );
  return readPage(db, where, [desc(timeMs), desc(serial)], filter.limit);
}

/** Newest first. */
export function listDeathsOf(db: Db, ownerId: string, { cursor, limit }: PageRequest): Page<DeathSummary> {
  const where = and(eq(playerId, ownerId), cursor === undefined ? undefined : lt(serial, cursor));
  return readPage(db, where, [desc(serial)], limit);
}
