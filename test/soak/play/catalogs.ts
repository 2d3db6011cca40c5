// Manifests on tiny limits, so that every cap and timer is hit all the time.
import type { Catalog, ItemDefinition, Rules } from "@sexton/sim";
import { type CatalogChanges, drop, resource, tinyCatalog } from "@sexton/sim/testing";
import type { Dice } from "../../../apps/worker/src/demo/dice.ts";

const STANDARD = tinyCatalog();
export const ITEM_IDS = STANDARD.items.map(({ id }) => id);

const FISHING_SPOT = resource("fishing_spot", "shark", {
  roll: "one",
  depleteChance: 0.3,
  respawnTicks: 0,
  yields: [
    { ...drop("shark", 1, 2), chance: 0.3, levelRequired: 50 },
    { ...drop("arrows", 0, 9), chance: 0.7, levelRequired: 1 },
  ],
});
const RESOURCES = [...STANDARD.resources, FISHING_SPOT].map((definition) => ({
  ...definition,
  respawnTicks: Math.min(definition.respawnTicks, 3),
}));
export const RESOURCE_IDS = RESOURCES.map(({ id }) => id);

export function randomRules(dice: Dice, players: number): Partial<Rules> {
  const inventorySlots = dice.between(1, 8);
  return {
    inventorySlots,
    itemsKeptOnDeath: dice.between(0, Math.min(3, inventorySlots)),
    deathAnimationTicks: dice.between(0, 3),
    deathCooldownTicks: dice.between(0, 3),
    reconnectRespawnDelayTicks: dice.between(0, 2),
    staleLockTicks: dice.between(1, 6),
    gravestoneTicks: dice.between(1, 6),
    gravestoneWarningTicks: dice.between(0, 3),
    groundDespawnTicks: dice.between(1, 6),
    untradeableDespawnTicks: dice.between(1, 8),
    lootProtectionTicks: dice.between(0, 3),
    maxPileSize: dice.between(1, 8),
    maxGroundItems: dice.between(1, 4 + players),
  };
}

function randomChange(dice: Dice, { stackable }: ItemDefinition): Partial<ItemDefinition> | null {
  const changes = [
    { stackable: !stackable },
    { stackable: !stackable },
    { value: dice.between(0, 1000) },
    { equipSlot: dice.pick(["2h", "shield", "arrows", undefined] as const) },
    { tradeable: false },
  ];
  return dice.chance(0.2) ? null : (dice.pick(changes) ?? {});
}

/** Each differs from the standard catalog at random, so between two of them items start and stop stacking, go and return. */
export function randomCatalog(dice: Dice, players: number): Catalog {
  const items: CatalogChanges["items"] = {};
  for (const item of STANDARD.items) if (dice.chance(0.3)) items[item.id] = randomChange(dice, item);

  // The manifest reader skips references to undefined items, so a catalog never has any.
  const defined = <Entry extends { itemId: string }>(entries: Entry[]) =>
    entries.filter(({ itemId }) => items[itemId] !== null);
  return tinyCatalog({
    items,
    rules: randomRules(dice, players),
    npcs: STANDARD.npcs.map((npc) => ({
      ...npc,
      always: defined(npc.always),
      weighted: defined(npc.weighted),
      chanced: defined([{ ...drop("arrows", 1, 3), chance: 0.3 }]),
    })),
    resources: RESOURCES.filter(() => dice.chance(0.9)).map((entry) => ({ ...entry, yields: defined(entry.yields) })),
  });
}
