import { PAGE_ROWS, type Page, toPage } from "@sexton/protocol";
import type { Gravestone } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import { and, count, eq, sql } from "drizzle-orm";
import { deaths, gravestones } from "../schema/index.ts";
import { GRAVESTONE_COLUMNS, IS_GRAVESTONES_DEATH, IS_STANDING, toGravestone } from "../world/gravestones.ts";
import { gravestoneNumberOf } from "../world/ids.ts";
import { ownerMatches } from "./names.ts";
import { type Region, within } from "./within.ts";

export interface GravestoneQuery extends Region {
  player?: string;
  cursor?: string;
}

/** Later than any tick. A paused gravestone's expiry is as it was at the pause, and may be long past. */
const PAUSED_LAST = 2 ** 48;
const FALL_ORDER = sql<number>`${gravestones.expiresAtTick} + iif(${gravestones.pausedAtTick} is null, 0, ${PAUSED_LAST})`;

/** The cursor is the `FALL_ORDER` and the number in the id, joined by a dot. */
function after(cursor: string) {
  const [order, number] = cursor.split(".").map(Number);
  return sql`(${FALL_ORDER}, ${gravestones.number}) > (${order}, ${number ?? 0})`;
}

/** Those that stand, the soonest to expire first, and the paused last. */
export function listGravestones(
  db: Db,
  { player, cursor, ...region }: GravestoneQuery,
  size = PAGE_ROWS,
): Page<Gravestone> & { total: number } {
  const matching = and(IS_STANDING, IS_GRAVESTONES_DEATH, ownerMatches(player), within(deaths, region));
  // A cross join keeps SQLite from starting with the deaths, which are without end.
  const rows = db
    .select({ ...GRAVESTONE_COLUMNS, order: FALL_ORDER })
    .from(gravestones)
    .crossJoin(deaths)
    .where(and(matching, cursor === undefined ? undefined : after(cursor)))
    .orderBy(FALL_ORDER, gravestones.number)
    .limit(size + 1)
    .all();
  const total = db.select({ total: count() }).from(gravestones).crossJoin(deaths).where(matching).get()?.total ?? 0;
  const page = toPage(rows, size, (last) => `${last.order}.${last.number}`);
  return { ...page, rows: page.rows.map((row) => toGravestone(db, row)), total };
}

/** When and how a gravestone went. Null while it stands. */
export function readGravestoneRemoval(db: Db, gravestoneId: string) {
  const columns = { tick: gravestones.removedTick, cause: gravestones.removalCause };
  const { tick, cause } =
    db
      .select(columns)
      .from(gravestones)
      .where(eq(gravestones.number, gravestoneNumberOf(gravestoneId)))
      .get() ?? {};
  return tick != null && cause ? { tick, cause } : null;
}
