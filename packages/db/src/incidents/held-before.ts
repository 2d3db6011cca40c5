import type { ItemStack } from "@sexton/protocol";
import { countAlike, isHoldingKind, kindsOf, type Player, parcelsIn } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import { readEntryPage, readFirstEntry } from "../ledger/read.ts";
import { readMeta } from "../world/meta.ts";

const LIMITS = { limit: 20_000, budgetMs: 100 };

/**
 * The plain units of these items that a player held before an entry or a tick, worked back from what they hold now.
 * Null if the ledger since then has been pruned, or is too long to read at once.
 */
export function readHeldBefore(
  db: Db,
  { playerId, holdings }: Player,
  itemIds: string[],
  since: { from?: number; fromTick?: number },
): ItemStack[] | null {
  const { entries, rest } = readEntryPage(db, { playerId, itemIds, ...since }, LIMITS);
  const firstId = readFirstEntry(db, since)?.id ?? 0;
  if (rest !== null || firstId <= readMeta(db).prunedThroughEntry) return null;
  const held = kindsOf(holdings).flatMap((kind) => parcelsIn(holdings, kind));
  const gained = entries.filter(({ toKind, toId }) => isHoldingKind(toKind) && toId === playerId);
  const lost = entries.filter(({ fromKind, fromId }) => isHoldingKind(fromKind) && fromId === playerId);
  return itemIds.map((itemId) => {
    const units = (among: readonly ItemStack[]) => countAlike(among, { itemId });
    return { itemId, quantity: units(held) - units(gained) + units(lost) };
  });
}
