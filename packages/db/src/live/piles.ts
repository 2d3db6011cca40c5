import type { Area } from "@sexton/sim";
import { and, desc, eq, gt, inArray, isNotNull, lt, notExists, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/sqlite-core";
import type { Db } from "../connection/connect.ts";
import { GROUND_SPANS, groundStacks } from "../schema/index.ts";
import { PAGE_ROWS, type Page, toPage } from "./page.ts";
import { within } from "./within.ts";

export interface PileQuery {
  /** Piles that hold any of these. */
  itemIds?: string[];
  holding?: "death" | "protected";
  bounds?: Area["bounds"];
  cursor?: string;
}

const newer = alias(groundStacks, "newer");

function matches(stack: typeof groundStacks | typeof newer, { itemIds, holding }: PileQuery) {
  return and(
    // One parameter, since a search may match more items than SQLite takes parameters.
    itemIds && sql`${stack.itemId} in (select value from json_each(${JSON.stringify(itemIds)}))`,
    holding === "death" ? sql`instr(${stack.lots}, '"deathId"') > 0` : undefined,
    holding === "protected" ? isNotNull(stack.lootProtectionTick) : undefined,
  );
}

/**
 * The tiles that hold a matching stack, the one with the newest first. A tile is found through that stack, so a page
 * reads only as far back as it must, where grouping by tile would read and sort the whole ground.
 */
export function listPiles(db: Db, query: PileQuery, size = PAGE_ROWS): Page<{ tileKey: string; x: number; z: number }> {
  const { serial, tileKey, x, z } = groundStacks;
  const newerOnTile = db
    .select({ serial: newer.serial })
    .from(newer)
    .where(
      and(
        inArray(newer.span, GROUND_SPANS),
        eq(newer.tileKey, tileKey),
        gt(newer.serial, serial),
        matches(newer, query),
      ),
    );
  const rows = db
    .select({ serial, tileKey, x, z })
    .from(groundStacks)
    .where(
      and(
        query.cursor === undefined ? undefined : lt(serial, Number(query.cursor)),
        within(groundStacks, query.bounds),
        matches(groundStacks, query),
        notExists(newerOnTile),
      ),
    )
    .orderBy(desc(serial))
    .limit(size + 1)
    .all();
  return toPage(rows, size, (last) => last.serial);
}
