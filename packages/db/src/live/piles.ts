import { PAGE_ROWS, type Page, type Spot, tileKeyOf, toPage } from "@sexton/protocol";
import type { Db } from "@sexton/sqlite";
import { and, desc, isNotNull, lte, sql } from "drizzle-orm";
import { groundStacks, names } from "../schema/index.ts";
import { type Region, within } from "./within.ts";

export interface PileQuery extends Region {
  /** Piles that hold any of these. */
  itemIds?: string[];
  holding?: "death" | "protected";
  /** For what SQL can't ask, such as which area a tile is in. */
  where?: (centre: Spot) => boolean;
  cursor?: string;
}

interface Tile {
  tileKey: string;
  /** Of its centre. */
  x: number;
  z: number;
}

const CENTRE = { x: sql`${groundStacks.tileX} + 0.5`, z: sql`${groundStacks.tileZ} + 0.5`, layer: groundStacks.layer };

function matches({ itemIds, holding, ...region }: PileQuery) {
  return and(
    within(CENTRE, region),
    // One parameter, since a search may match more items than SQLite takes parameters.
    itemIds &&
      sql`${groundStacks.item} in (select ${names.id} from ${names} where ${names.name} in (select value from json_each(${JSON.stringify(itemIds)})))`,
    holding === "death" ? isNotNull(groundStacks.death) : undefined,
    holding === "protected" ? isNotNull(groundStacks.lootProtectionTick) : undefined,
  );
}

/**
 * The tiles that hold a matching stack, the one with the newest first. A page reads only as far back as it must, where
 * grouping by tile would read and sort the whole ground. Later pages ignore stacks that are newer than the first page,
 * or a pile that is dropped on meanwhile would move to a page already read. So the cursor holds two serials.
 */
export function listPiles(db: Db, query: PileQuery, size = PAGE_ROWS): Page<Tile> {
  const [before = Number.POSITIVE_INFINITY, newest] = query.cursor?.split(".").map(Number) ?? [];
  const { serial } = groundStacks;
  const { sql: text, params } = db
    .select({ serial, ...CENTRE })
    .from(groundStacks)
    .where(and(matches(query), newest === undefined ? undefined : lte(serial, newest)))
    .orderBy(desc(serial))
    .toSQL();
  const newestFirst = db.$client.prepare<unknown[], [number, number, number, string | null]>(text).raw();

  const seen = new Set<string>();
  const rows: (Tile & { serial: number })[] = [];
  for (const [serial, x, z, layer] of newestFirst.iterate(params)) {
    const centre = { x, z, layer: layer ?? undefined };
    const tileKey = tileKeyOf(centre);
    if (seen.has(tileKey)) continue;
    seen.add(tileKey);
    if (serial >= before || query.where?.(centre) === false) continue;
    if (rows.push({ serial, tileKey, x, z }) > size) break;
  }
  return toPage(rows, size, (last) => `${last.serial}.${newest ?? rows[0]?.serial}`);
}
