import { EQUIPMENT_SLOTS } from "../catalog/catalog.ts";
import { notFound, type Result, refuse } from "../commands/results.ts";
import type { CommandOf } from "../commands/schemas.ts";
import { withFate } from "../death/fates.ts";
import { holdingOf, sink } from "../ledger/accounts.ts";
import type { HoldingKind } from "../ledger/entry.ts";
import { parcelsIn } from "../ledger/holdings.ts";
import { move } from "../ledger/move.ts";
import { countUnits, totalItems } from "../ledger/parcels.ts";
import { mustGet } from "../world/assert.ts";
import type { Death, Holdings, ItemStack } from "../world/records.ts";
import type { World } from "../world/world.ts";

const RECLAIM_ORDER: readonly HoldingKind[] = ["delivery", "inventory", ...EQUIPMENT_SLOTS];

/** As much of each item as was restored and is still held, and where it would be taken from. */
export function planReclaim(death: Pick<Death, "fates">, holdings: Holdings): (ItemStack & { from: HoldingKind })[] {
  return totalItems(withFate(death, "restored")).flatMap(({ itemId, quantity: restored }) => {
    let wanted = restored;
    return RECLAIM_ORDER.flatMap((from) => {
      const quantity = Math.min(wanted, countUnits(parcelsIn(holdings, from), itemId));
      wanted -= quantity;
      return quantity > 0 ? [{ from, itemId, quantity }] : [];
    });
  });
}

export function reclaimRestore(world: World, { deathId }: CommandOf<"staff.reclaim">): Result<"staff.reclaim"> {
  const death = world.deaths.get(deathId);
  if (!death) return notFound("death", deathId);
  const player = mustGet(world.players, death.playerId);
  const plan = planReclaim(death, player.holdings);
  if (plan.length === 0) return refuse("not_held", "The player holds nothing that was restored from this death");

  for (const item of plan) move(world, holdingOf(player, item.from), sink("reclaimed"), item, "reclaim", deathId);
  return { ok: true, items: totalItems(plan) };
}
