import { type CatalogIndex, priced, totalValue } from "@sexton/sim";
import { type AuditSearch, type Db, searchAudit } from "@sexton/sqlite";
import { and, eq, sql } from "drizzle-orm";
import { z } from "zod";
import type { AuditRow } from "../audit/world-audit.ts";
import { maskAudit } from "../personal/masking.ts";
import { audit } from "../schema/index.ts";
import { type PlayerRef, playerRef } from "../support/player-refs.ts";
import { toStaffAction } from "../support/staff-actions.ts";
import { readDeath } from "../world/deaths.ts";

interface WorldAuditSearch extends AuditSearch {
  /** Leaves out the rows that repeat a command under another player. */
  once?: boolean;
  approvedBy?: string;
  /** Only the confiscations that went to this player. */
  givenTo?: string;
}

export function searchWorldAudit(db: Db, catalog: CatalogIndex, search: WorldAuditSearch) {
  const { once, approvedBy, givenTo } = search;
  const also = and(
    once ? sql`${audit.details} ->> '$.mainPlayerId' is null` : undefined,
    approvedBy === undefined ? undefined : eq(audit.approvedBy, approvedBy),
    givenTo === undefined ? undefined : sql`${audit.details} ->> '$.command.toPlayerId' = ${givenTo}`,
  );
  // Neither has an index, but both are on staff's rows alone, which do.
  const staffOnly = search.staffOnly || approvedBy !== undefined || givenTo !== undefined;
  const rows = searchAudit(db, audit, { ...search, staffOnly }, also);
  return maskAudit(
    db,
    rows.map((row) => ({ ...row, value: valueMovedBy(db, catalog, row), otherPlayer: otherPlayerIn(db, row) })),
  );
}

const otherPlayers = z.object({
  mainPlayerId: z.string().optional(),
  opponentId: z.string().optional(),
  command: z.object({ toPlayerId: z.string().optional() }).optional(),
});

/** The second player of a duel, a confiscation, or a restore from a taker. */
function otherPlayerIn(db: Db, { details }: AuditRow): PlayerRef | null {
  const { data } = otherPlayers.safeParse(details);
  const playerId = data?.mainPlayerId ?? data?.opponentId ?? data?.command?.toPlayerId;
  return playerId === undefined ? null : playerRef(db, playerId);
}

const ON_A_DEATH = ["staff.restore", "staff.reclaim", "staff.clearLock"];
const ON_A_PLAYER = ["staff.compensate", "staff.confiscate"];

/**
 * A death's items are at the values of its day, and others at today's. A row that repeats a command under another
 * player has no value, so that values add up.
 */
function valueMovedBy(db: Db, catalog: CatalogIndex, row: AuditRow): number | null {
  const onDeath = ON_A_DEATH.includes(row.action);
  if (!row.success || "mainPlayerId" in row.details || !(onDeath || ON_A_PLAYER.includes(row.action))) return null;
  const { items } = toStaffAction(row);
  const death = onDeath && row.deathId !== null ? readDeath(db, row.deathId) : undefined;
  if (death) return totalValue(priced(items, death.carried));
  return totalValue(items.map(({ itemId, quantity }) => ({ quantity, value: catalog.items.get(itemId)?.value ?? 0 })));
}
