import { type ItemStack, totalItems } from "@sexton/sim";
import { and, desc, eq, inArray, sql } from "drizzle-orm";
import { z } from "zod";
import type { AuditRow } from "../audit/world-audit.ts";
import type { Db } from "../connection/connect.ts";
import type { Page } from "../live/page.ts";
import { audit } from "../schema/index.ts";
import { type PageRequest, toPageOf } from "./paging.ts";

export interface StaffAction extends Omit<AuditRow, "details" | "hash" | "playerId"> {
  /** What it gave the player, or took back. Empty if it was refused. */
  items: ItemStack[];
}

const items = z.array(z.object({ itemId: z.string(), quantity: z.number() })).catch([]);
const acceptedDetails = z.object({
  command: z.object({ items }),
  result: z.object({ items, moved: items, recreated: items, minted: items }),
});

function itemsMovedBy({ action, success, details }: AuditRow): ItemStack[] {
  if (!success) return [];
  const { command, result } = acceptedDetails.parse(details);
  if (action === "staff.compensate") return totalItems(command.items);
  return totalItems(Object.values(result).flat());
}

/** `row` is the audit row of a `staff.*` command. */
export function toStaffAction(row: AuditRow): StaffAction {
  const { details: _details, hash: _hash, playerId: _playerId, ...action } = row;
  return { ...action, items: itemsMovedBy(row) };
}

const ITEM_ACTIONS = ["staff.restore", "staff.reclaim", "staff.compensate", "staff.clearLock"];

/** The restores, reclaims, compensations and cleared locks that a player has had, newest first. */
export function listItemActions(db: Db, playerId: string, { cursor, limit }: PageRequest): Page<StaffAction> {
  const { id, timeMs } = audit;
  const found = db
    .select()
    .from(audit)
    .where(
      and(
        eq(audit.playerId, playerId),
        // The plus keeps SQLite off the index by action, which holds every player's rows.
        inArray(sql`+${audit.action}`, ITEM_ACTIONS),
        eq(audit.success, true),
        cursor === undefined
          ? undefined
          : sql`(${timeMs}, ${id}) < (select time_ms, id from audit where id = ${cursor})`,
      ),
    )
    .orderBy(desc(timeMs), desc(id))
    .limit(limit + 1)
    .all();
  return toPageOf(found, limit, (last) => last.id, toStaffAction);
}
