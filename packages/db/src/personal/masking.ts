// Audit rows and events are never rewritten, so whatever shows them masks the erased names in them.
import type { WorldEvent } from "@sexton/protocol";
import { ERASED_NAME } from "@sexton/sim";
import { type Db, Erasures, perConnection } from "@sexton/sqlite";
import { gt, sql } from "drizzle-orm";
import type { StoredEvent } from "../log/events.ts";
import { erasures } from "../schema/index.ts";
import { readDeath } from "../world/deaths.ts";

const cache = perConnection((db) => ({
  known: new Erasures(),
  after: db
    .select()
    .from(erasures)
    .where(gt(erasures.id, sql.placeholder("id")))
    .orderBy(erasures.id)
    .prepare(),
}));

export function readErasures(db: Db): Erasures {
  const { known, after } = cache(db);
  return known.add(after.all({ id: known.last?.id ?? 0 }));
}

/** For rows of the audit table. Select `playerId` and `timeMs` with the text, since they decide what is masked. */
export function maskAudit<Row extends { playerId: string | null; timeMs: number }>(db: Db, rows: Row[]): Row[] {
  const erased = readErasures(db);
  return rows.map((row) => erased.maskRow(row));
}

const MAY_NAME_A_PLAYER = /"(?:name|killedBy)":/;

export function maskEvents(db: Db, events: StoredEvent[]): StoredEvent[] {
  const erased = readErasures(db);
  const lastSeq = erased.last?.eventSeq ?? 0;
  return events.map((stored) => {
    if (stored.seq > lastSeq || !MAY_NAME_A_PLAYER.test(stored.json)) return stored;
    return { seq: stored.seq, json: JSON.stringify(maskEvent(db, erased, JSON.parse(stored.json))) };
  });
}

function maskEvent(db: Db, erased: Erasures, event: WorldEvent): WorldEvent {
  const maskName = <Named extends { playerId: string }>(named: Named): Named =>
    event.seq <= (erased.lastOf(named.playerId)?.eventSeq ?? 0) ? { ...named, name: ERASED_NAME } : named;
  switch (event.type) {
    case "PLAYER_JOINED":
    case "PLAYER_IMPORTED":
    case "PLAYER_RENAMED":
      return maskName(event);
    case "PLAYER_STATE":
      return { ...event, player: maskName(event.player) };
    case "ENTITY_DEATH":
    case "DEATH_RECOVERED": {
      if (event.deathId !== undefined)
        return { ...event, killedBy: readDeath(db, event.deathId)?.killedBy ?? event.killedBy };
      // A mob's death has no record, and its event has only the killer's name.
      return erased.maskText(event.killedBy) === event.killedBy ? event : { ...event, killedBy: ERASED_NAME };
    }
    default:
      return event;
  }
}
