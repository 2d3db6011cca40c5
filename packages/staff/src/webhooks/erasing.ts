import { ERASED_NAME } from "@sexton/sim";
import { type Db, inPages } from "@sexton/sqlite";
import { and, eq, gt, ne } from "drizzle-orm";
import { deliveries } from "./schema.ts";

const PAGE_ROWS = 2000;
/** The fields of an event in which staff or the game may have written a player's name. */
const TEXTS = ["reason", "ticket", "note", "subject"];

interface Authored {
  worldId: string;
  playerId?: string;
  timeMs: number;
}

/** Takes erased names out of stored events, whether they have been sent or not. */
export function maskDeliveries(
  db: Db,
  mask: (text: string, about: Authored) => string,
  isErased: (about: Authored) => boolean,
): void {
  const rows = inPages<typeof deliveries.$inferSelect>((last) =>
    db
      .select()
      .from(deliveries)
      .where(and(gt(deliveries.id, last?.id ?? 0), ne(deliveries.type, "audit.head")))
      .orderBy(deliveries.id)
      .limit(PAGE_ROWS)
      .all(),
  );
  for (const { id, worldId, queuedAtMs: timeMs, data } of rows) {
    const playerId = ("playerId" in data && data.playerId) || undefined;
    const about = { worldId: worldId ?? "", playerId, timeMs };
    const changes = Object.entries(data).flatMap(([field, text]) => {
      if (field === "playerName" && isErased(about) && text !== ERASED_NAME) return [[field, ERASED_NAME]];
      const masked = TEXTS.includes(field) && typeof text === "string" ? mask(text, about) : text;
      return masked === text ? [] : [[field, masked]];
    });
    if (changes.length === 0) continue;
    db.update(deliveries)
      .set({ data: { ...data, ...Object.fromEntries(changes) } })
      .where(eq(deliveries.id, id))
      .run();
  }
}
