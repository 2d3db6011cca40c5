// What staff and the fleet check ask about characters and their hops. No row here has a name.
import { type ItemStack, type Page, toPage } from "@sexton/protocol";
import { type Character, type Death, itemsIn, sealTransfer, totalItems, whereAfter } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import { and, desc, eq, gt, gte, lt, max, type SQL, sql } from "drizzle-orm";
import { characters, hops } from "../schema/index.ts";
import { readHoldingsButContainers } from "../world/holdings.ts";
import { readMeta } from "../world/meta.ts";
import { HOP_COLUMNS, IS_LAST_HOP, readCargo, readHopsAt, readLastEnding } from "./records.ts";
import { keepsHops } from "./tables.ts";

const { name: _name, ofPlayer: _ofPlayer, ...SHOWN } = HOP_COLUMNS;

export type HopRow = Pick<typeof hops.$inferSelect, keyof typeof SHOWN>;

/** A character's last record here, and what that makes of it. */
export interface CharacterState extends HopRow {
  /** `merged`: it lived here until a namesake arrived and took over its items. */
  status: "here" | "away" | "merged";
  /** The world that it is in, or on its way to, as far as this one knows. */
  where: string;
  /** Whether this world's player of that id stands for it. */
  isPlayer: boolean;
}

interface Paging {
  after?: number;
  limit: number;
}

// SQLite uses a partial index only when the query spells its condition out, with no parameter.
const IS_RETIRED = sql`${hops.kind} = 'retired'`;

function charactersWhere(db: Db, condition: SQL, limit = -1): (CharacterState & { serial: number })[] {
  if (!keepsHops(db)) return [];
  const { worldId } = readMeta(db);
  return db
    .select({ ...SHOWN, serial: characters.serial, isPlayer: characters.isPlayer })
    .from(characters)
    .innerJoin(hops, IS_LAST_HOP)
    .where(condition)
    .orderBy(characters.serial)
    .limit(limit)
    .all()
    .map((row) => {
      const where = whereAfter(row);
      return { ...row, where, status: row.kind === "merged" ? "merged" : where === worldId ? "here" : "away" };
    });
}

/** In the order in which this world first heard of them, so that none is missed while others hop. */
export function listCharacters(db: Db, { after = 0, limit }: Paging): Page<CharacterState> {
  return toPage(charactersWhere(db, gt(characters.serial, after), limit + 1), limit, ({ serial }) => serial);
}

/** Of every home. */
export function readCharacters(db: Db, playerIds: readonly string[]): CharacterState[] {
  return charactersWhere(
    db,
    sql`${characters.playerId} in (select value from json_each(${JSON.stringify(playerIds)}))`,
  );
}

/** Those among a page of characters who are away, and have something in their delivery here. */
export function listWaiting(db: Db, paging: Paging): Page<CharacterState & { items: ItemStack[] }> {
  const meta = readMeta(db);
  const { rows, nextCursor } = listCharacters(db, paging);
  const waiting = rows
    .filter(({ status, isPlayer }) => status === "away" && isPlayer)
    .map((row) => ({ ...row, items: totalItems(readHoldingsButContainers(db, row.playerId, meta).delivery) }));
  return { rows: waiting.filter(({ items }) => items.length > 0), nextCursor };
}

/** The records of every character with this id, newest first. */
export function listHops(
  db: Db,
  playerId: string,
  { before, limit }: { before?: number; limit: number },
): Page<HopRow> {
  if (!keepsHops(db)) return { rows: [], nextCursor: null };
  const rows = db
    .select(SHOWN)
    .from(hops)
    .where(and(eq(hops.playerId, playerId), before === undefined ? undefined : lt(hops.id, before)))
    .orderBy(desc(hops.id))
    .limit(limit + 1)
    .all();
  return toPage(rows, limit, ({ id }) => id);
}

export function findHopByTransaction(db: Db, playerId: string, transaction: number): HopRow | undefined {
  if (!keepsHops(db)) return undefined;
  const isIt = and(eq(hops.playerId, playerId), eq(hops.transaction, transaction));
  return db.select(SHOWN).from(hops).where(isIt).get();
}

/** From either end. Undefined for a hop that neither left from this world nor arrived in it. */
export function readKeptTransfer(db: Db, playerId: string, home: string, hop: number) {
  const kept = readHopsAt(db, playerId, home, hop).find(({ digest }) => digest !== null);
  const cargo = kept && readCargo(db, kept.id);
  if (!kept || !cargo || kept.name === null) return undefined;
  const { name, ofPlayer: _of, ...row } = kept;
  return { ...row, transfer: sealTransfer({ ...row, name, cargo }), items: itemsIn(cargo) };
}

function hopBefore(db: Db, { playerId, home, id }: HopRow): number {
  const isEarlier = and(eq(hops.playerId, playerId), eq(hops.home, home), lt(hops.id, id));
  return (
    db
      .select({ hop: max(hops.hop) })
      .from(hops)
      .where(isEarlier)
      .get()?.hop ?? 0
  );
}

/** The hop at which the character lived here with what `staff.reviveCopy` would give it. Null if nothing is kept. */
export function readKeptHop(db: Db, character: Character): number | null {
  const ending = readLastEnding(db, character);
  return ending && ending.kind !== "merged" ? hopBefore(db, ending) : null;
}

/** Oldest first. `copyHop` is the hop that the copy stood at, and `held` all that was destroyed with it. */
export function listRetired(
  db: Db,
  { after = 0, limit }: Paging,
): Page<HopRow & { copyHop: number; held: ItemStack[] }> {
  if (!keepsHops(db)) return { rows: [], nextCursor: null };
  const found = db
    .select(SHOWN)
    .from(hops)
    // The plus keeps SQLite on the index of retirements, and off a walk through every hop.
    .where(and(IS_RETIRED, sql`+${hops.id} > ${after}`))
    .orderBy(sql`+${hops.id}`)
    .limit(limit + 1)
    .all();
  const { rows, nextCursor } = toPage(found, limit, ({ id }) => id);
  const described = rows.map((row) => {
    const cargo = readCargo(db, row.id);
    return { ...row, copyHop: hopBefore(db, row), held: cargo === null ? [] : itemsIn(cargo) };
  });
  return { rows: described, nextCursor };
}

/**
 * Any death from before a copy of that player was retired. A later one may have dropped what the character has elsewhere
 * too, and an earlier one may have been looted or restored in the time that the world forgot.
 */
export function isOfRetiredCopy(db: Db, { playerId, tick }: Pick<Death, "playerId" | "tick">): boolean {
  if (!keepsHops(db)) return false;
  const isLater = and(IS_RETIRED, eq(hops.playerId, playerId), gte(hops.tick, tick));
  return db.select({ id: hops.id }).from(hops).where(isLater).get() !== undefined;
}
