import type { ItemStack } from "@sexton/protocol";
import type { CatalogIndex, Drop, LootEntry, LootTable } from "../catalog/catalog.ts";
import { rollBetween, rollChance, rollWeighted } from "../world/random.ts";
import type { RandomState } from "../world/records.ts";

export function rollLoot(
  random: RandomState,
  loot: LootTable,
  tables: CatalogIndex["lootTables"] = new Map(),
): ItemStack[] {
  const drops: Drop[] = [];
  const rollTable = ({ always, weighted, chanced }: LootTable) => {
    const picked = rollWeighted(random, weighted, (entry) => entry.weight);
    const lucky = chanced.filter((entry) => rollChance(random, entry.chance));
    for (const entry of [...always, ...(picked ? [picked] : []), ...lucky]) {
      if ("table" in entry) {
        const table = tables.get(entry.table);
        for (let rolled = 0; table && rolled < entry.rolls; rolled++) rollTable(table);
      } else drops.push(entry);
    }
  };
  rollTable(loot);
  return rollQuantities(random, drops);
}

export function lootEntriesOf({ always, weighted, chanced }: LootTable): LootEntry[] {
  return [...always, ...weighted, ...chanced];
}

export function rollQuantities(random: RandomState, drops: readonly Drop[]): ItemStack[] {
  return drops
    .map(({ itemId, minQuantity, maxQuantity }) => ({
      itemId,
      quantity: rollBetween(random, minQuantity, maxQuantity),
    }))
    .filter(({ quantity }) => quantity > 0);
}
