// The stacks on the ground, and the deaths whose units they hold, agree.
import type { ItemStack } from "@sexton/protocol";
import { countUnits, type Death, type GroundStack, totalItems, withFate } from "@sexton/sim";
import { type Db, readTogether } from "@sexton/sqlite";
import { readDeathsPlayer, readLiveDeaths } from "../world/deaths.ts";
import { allGroundStacks } from "../world/stacks.ts";

type LotOfDeath = ItemStack & { entityId: string };

export function checkGround(db: Db): string[] {
  return readTogether(db, () => {
    const problems: string[] = [];
    const lotsByDeath = new Map<string, LotOfDeath[]>();
    for (const stack of allGroundStacks(db)) {
      problems.push(...checkLots(stack));
      for (const { deathId, quantity } of stack.lots) {
        if (deathId === undefined) continue;
        const lots = lotsByDeath.get(deathId) ?? [];
        lots.push({ entityId: stack.entityId, itemId: stack.itemId, quantity });
        lotsByDeath.set(deathId, lots);
      }
    }
    for (const death of readLiveDeaths(db)) {
      problems.push(...checkAgainstLots(death, lotsByDeath.get(death.deathId) ?? []));
      lotsByDeath.delete(death.deathId);
    }
    for (const [deathId, lots] of lotsByDeath) {
      const state = readDeathsPlayer(db, deathId) === undefined ? "missing" : "marked as settled";
      for (const { entityId } of lots)
        problems.push(`${deathId} is ${state}, but still has items on the ground in ${entityId}`);
    }
    return problems;
  });
}

function checkLots({ entityId, quantity, lots }: GroundStack): string[] {
  const units = lots.reduce((sum, lot) => sum + lot.quantity, 0);
  return [
    ...(units === quantity ? [] : [`${entityId} holds ${quantity}, but its lots add up to ${units}`]),
    ...(lots.every((lot) => lot.quantity > 0) ? [] : [`${entityId} has a lot of no units`]),
  ];
}

function checkAgainstLots(death: Death, lots: readonly LotOfDeath[]): string[] {
  const { deathId, groundItemIds } = death;
  const holding = new Set(lots.map(({ entityId }) => entityId));
  const disputed = [...holding, ...groundItemIds].filter((id) => holding.has(id) !== groundItemIds.includes(id));
  const fates = withFate(death, "ground");
  return [
    ...disputed.map((entityId) => `${deathId} and ${entityId} disagree on whether the stack holds items of that death`),
    ...totalItems([...lots, ...fates]).flatMap(({ itemId }) => {
      const difference = Math.abs(countUnits(lots, itemId) - countUnits(fates, itemId));
      const item = JSON.stringify(itemId);
      return difference === 0
        ? []
        : [`${deathId}: its fates and the lots on the ground differ by ${difference} of ${item}`];
    }),
  ];
}
