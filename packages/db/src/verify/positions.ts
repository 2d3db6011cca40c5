import { type Db, readTogether } from "@sexton/sqlite";
import { and, eq } from "drizzle-orm";
import { namesOf } from "../names/names.ts";
import { players } from "../schema/index.ts";
import { readPositions } from "../world/positions.ts";
import { IS_LIVE_PLAYER } from "../world/reads.ts";

/** The players with a position are exactly those who are online. */
export function checkPositions(db: Db): string[] {
  return readTogether(db, () => {
    const placed = new Set([...readPositions(db).keys()].map((player) => namesOf(db).nameOf(player)));
    const { playerId, online } = players;
    const problems: string[] = [];
    for (const row of db
      .select({ playerId })
      .from(players)
      .where(and(IS_LIVE_PLAYER, eq(online, true)))
      .all())
      if (!placed.delete(row.playerId))
        problems.push(`Player ${JSON.stringify(row.playerId)} is online without a position`);
    for (const id of placed) {
      const row = db.select({ online }).from(players).where(eq(playerId, id)).get();
      if (!row) problems.push(`Player ${JSON.stringify(id)} is missing, though positions names them`);
      else if (!row.online)
        problems.push(`Player ${JSON.stringify(id)} is offline with the position of an online player`);
    }
    return problems;
  });
}
