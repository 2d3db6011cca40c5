import type { Drop, NpcDefinition } from "../catalog/catalog.ts";
import { rollBetween, rollChance, rollWeighted } from "../world/random.ts";
import type { ItemStack, RandomState } from "../world/records.ts";

export function rollLoot(random: RandomState, { always, weighted, chanced }: NpcDefinition): ItemStack[] {
  const picked = rollWeighted(random, weighted, (drop) => drop.weight);
  const lucky = chanced.filter((drop) => rollChance(random, drop.chance));
  return rollQuantities(random, [...always, ...(picked ? [picked] : []), ...lucky]);
}

export function rollQuantities(random: RandomState, drops: readonly Drop[]): ItemStack[] {
  return drops
    .map(({ itemId, minQuantity, maxQuantity }) => ({
      itemId,
      quantity: rollBetween(random, minQuantity, maxQuantity),
    }))
    .filter(({ quantity }) => quantity > 0);
}
