import type { ItemStack, Page } from "@sexton/protocol";
import { totalItems } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import { and, desc, eq, inArray, sql } from "drizzle-orm";
import { z } from "zod";
import type { AuditRow } from "../audit/world-audit.ts";
import { maskAudit } from "../personal/masking.ts";
import { audit } from "../schema/index.ts";
import { type PageRequest, toPageOf } from "./paging.ts";

export interface StaffAction extends Omit<AuditRow, "details" | "hash" | "playerId"> {
  /** What it gave the player, or took back. Empty if it was refused. */
  items: ItemStack[];
  /** Whether the player lost these items. */
  tookAway: boolean;
}

const items = z
  .array(
    z.object({
      itemId: z.string(),
      quantity: z.number(),
      instanceId: z.string().optional(),
      data: z.custom<ItemStack["data"]>().optional(),
    }),
  )
  .catch([]);
const acceptedDetails = z.object({
  command: z.object({ items }),
  result: z.object({ items, moved: items, recreated: items, minted: items }),
});
const restoreFromTakers = z.object({
  result: z.object({ takers: z.array(z.object({ playerId: z.string(), items })) }),
});

/** A command is audited again under each other player whom it touched: a restore's takers, or a confiscation's victim. */
const isRepeat = ({ details }: AuditRow) => details.mainPlayerId !== undefined;

function tookAway(row: AuditRow): boolean {
  if (row.action === "staff.restore") return isRepeat(row);
  return row.action === "staff.reclaim" || (row.action === "staff.confiscate" && !isRepeat(row));
}

function itemsMovedBy(row: AuditRow): ItemStack[] {
  const { action, success, details, playerId } = row;
  if (!success) return [];
  if (action === "staff.restore" && isRepeat(row))
    return restoreFromTakers.parse(details).result.takers.find((taker) => taker.playerId === playerId)?.items ?? [];
  const { command, result } = acceptedDetails.parse(details);
  if (action === "staff.compensate") return totalItems(command.items);
  return totalItems(Object.values(result).flat());
}

/** `row` is the audit row of a `staff.*` command. */
export function toStaffAction(row: AuditRow): StaffAction {
  const { details: _details, hash: _hash, playerId: _playerId, ...action } = row;
  return { ...action, items: itemsMovedBy(row), tookAway: tookAway(row) };
}

const ITEM_ACTIONS = ["staff.restore", "staff.reclaim", "staff.compensate", "staff.confiscate", "staff.clearLock"];

/** The restores, reclaims, compensations, confiscations and cleared locks that a player has had, newest first. */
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
  return toPageOf(maskAudit(db, found), limit, (last) => last.id, toStaffAction);
}
