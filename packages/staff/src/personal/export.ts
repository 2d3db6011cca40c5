import { type Db, inPages } from "@sexton/sqlite";
import { and, eq, gt, inArray, or } from "drizzle-orm";
import { searchStaffAudit } from "../audit.ts";
import { maskNote, type Note } from "../requests/notes.ts";
import { notes, requests, requestTakers } from "../requests/schema.ts";
import type { staffAudit } from "../schema.ts";
import { inWorlds, type Worlds } from "../worlds.ts";

const PAGE_ROWS = 500;

/** What the staff file holds about a player. Each list is read as it is taken. Call `applyErasures` first. */
export function staffRecordsOf(db: Db, playerId: string, worlds: Worlds = null): Record<string, Iterable<unknown>> {
  const takingFromThem = db
    .select({ id: requestTakers.requestId })
    .from(requestTakers)
    .where(eq(requestTakers.playerId, playerId));
  const isTaker = inArray(requests.id, takingFromThem);
  return {
    notes: inPages<Note>((last) =>
      db
        .select()
        .from(notes)
        .where(and(eq(notes.playerId, playerId), gt(notes.id, last?.id ?? 0), inWorlds(notes.worldId, worlds)))
        .orderBy(notes.id)
        .limit(PAGE_ROWS)
        .all()
        .map((note) => maskNote(db, note)),
    ),
    requests: inPages<typeof requests.$inferSelect>((last) =>
      db
        .select()
        .from(requests)
        .where(
          and(
            or(eq(requests.playerId, playerId), isTaker),
            gt(requests.id, last?.id ?? 0),
            inWorlds(requests.worldId, worlds),
          ),
        )
        .orderBy(requests.id)
        .limit(PAGE_ROWS)
        .all(),
    ),
    staffAudit: inPages<typeof staffAudit.$inferSelect>((before) =>
      searchStaffAudit(db, { playerIds: [playerId], before, limit: PAGE_ROWS }, worlds),
    ),
  };
}
