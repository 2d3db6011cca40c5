import type { Area, Gravestone } from "@sexton/sim";
import { and, count, eq, sql } from "drizzle-orm";
import type { Db } from "../connection/connect.ts";
import { gravestones, players } from "../schema/index.ts";
import { IS_STANDING } from "../world/reads.ts";
import { toGravestone } from "../world/records.ts";
import { playerMatches } from "./names.ts";
import { PAGE_ROWS, type Page, toPage } from "./page.ts";
import { within } from "./within.ts";

export interface GravestoneQuery {
  player?: string;
  bounds?: Area["bounds"];
  cursor?: string;
}

/** The cursor is the expiry tick and the id, joined by a dot. */
function after(cursor: string) {
  const dot = cursor.indexOf(".");
  const [tick, id] = [Number(cursor.slice(0, dot)), cursor.slice(dot + 1)];
  return sql`(${gravestones.expiresAtTick}, ${gravestones.gravestoneId}) > (${tick}, ${id})`;
}

/** Those that stand, the soonest to expire first. */
export function listGravestones(
  db: Db,
  { player, bounds, cursor }: GravestoneQuery,
  size = PAGE_ROWS,
): Page<Gravestone> & { total: number } {
  const owner = eq(players.playerId, gravestones.playerId);
  const matching = and(IS_STANDING, playerMatches(player), within(gravestones, bounds));
  const rows = db
    .select({ gravestones })
    .from(gravestones)
    .leftJoin(players, owner)
    .where(and(matching, cursor === undefined ? undefined : after(cursor)))
    .orderBy(gravestones.expiresAtTick, gravestones.gravestoneId)
    .limit(size + 1)
    .all()
    .map((row) => toGravestone(row.gravestones));
  const total =
    db.select({ total: count() }).from(gravestones).leftJoin(players, owner).where(matching).get()?.total ?? 0;
  return { ...toPage(rows, size, (last) => `${last.expiresAtTick}.${last.gravestoneId}`), total };
}

/** When and how a gravestone went. Null while it stands. */
export function readGravestoneRemoval(db: Db, gravestoneId: string) {
  const columns = { tick: gravestones.removedTick, cause: gravestones.removalCause };
  const { tick, cause } =
    db.select(columns).from(gravestones).where(eq(gravestones.gravestoneId, gravestoneId)).get() ?? {};
  return tick != null && cause ? { tick, cause } : null;
}
