// Manifests on tiny limits, so that every cap and timer is hit all the time.
import type { Catalog, ItemDefinition, LootEntry, Rules } from "@sexton/sim";
import { area, type CatalogChanges, drop, resource, TOWN, tinyCatalog } from "@sexton/sim/testing";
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

/** One is also the name of a method that every object has. */
export const CONTAINER_NAMES = ["bank", "bag", "valueOf"];
export const LAYERS = ["attic", "raid@1_2"];

function randomContainers(dice: Dice): Rules["containers"] {
  const usual = { bank: { stackAll: true, onDeath: "keep" }, bag: { stackAll: false, onDeath: "drop" } } as const;
  const kinds = [...Object.values(usual), { stackAll: false, onDeath: "keep" } as const];
  const containers: Rules["containers"] = {};
  for (const [index, name] of CONTAINER_NAMES.entries()) {
    const kind = dice.chance(0.8) ? kinds[index] : dice.pick(kinds);
    // A long list is indexed, which is other code.
    const slots = dice.chance(0.15) ? dice.between(50, 70) : dice.between(1, 8);
    if (kind && dice.chance(0.8)) containers[name] = { ...kind, slots };
  }
  return containers;
}

/** One world in five has none of these. */
function optionalRules(dice: Dice): Partial<Rules> {
  if (dice.chance(0.2)) return {};
  return {
    containers: randomContainers(dice),
    bindUntradeables: dice.chance(0.6),
    gravestonePausesOffline: dice.chance(0.5),
    worldBounds: dice.pick([10_000, 251, 20_000_000]),
  };
}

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
    ...optionalRules(dice),
  };
}

function randomChange(dice: Dice, { stackable }: ItemDefinition): Partial<ItemDefinition> | null {
  const changes = [
    { stackable: !stackable },
    { stackable: !stackable },
    { value: dice.between(0, 1000) },
    { equipSlot: dice.pick(["2h", "shield", "arrows", undefined] as const) },
    { tradeable: false },
    { tradeable: false },
    { onDeath: dice.pick(["keep", "destroy"] as const) },
  ];
  return dice.chance(0.2) ? null : (dice.pick(changes) ?? {});
}

/** Each differs from the standard catalog at random, so between two of them items start and stop stacking, go and return. */
export function randomCatalog(dice: Dice, players: number): Catalog {
  const items: CatalogChanges["items"] = {};
  for (const item of STANDARD.items) if (dice.chance(0.3)) items[item.id] = randomChange(dice, item);

  // The manifest reader skips references to undefined items, so a catalog never has any.
  const defined = <Entry extends LootEntry>(entries: Entry[]) =>
    entries.filter((entry: LootEntry) => "table" in entry || items[entry.itemId] !== null);
  const resources = RESOURCES.filter(() => dice.chance(0.9));
  const rare = { id: "rare", always: defined([drop("quest_key")]), weighted: [], chanced: [] };
  return tinyCatalog({
    items,
    lootTables: [rare],
    areas: [...STANDARD.areas, { ...area("attic", "WILDERNESS", [-100, 100, -100, 100]), layer: "attic" }],
    nodes: resources.flatMap(({ id }, index) =>
      dice.chance(0.3) ? [{ nodeId: `node-${index}`, resourceId: id, position: TOWN }] : [],
    ),
    rules: randomRules(dice, players),
    npcs: STANDARD.npcs.map((npc) => ({
      ...npc,
      always: defined(npc.always),
      weighted: defined(npc.weighted),
      chanced: defined([
        { ...drop("arrows", 1, 3), chance: 0.3 },
        { table: rare.id, rolls: 2, chance: 0.1 },
      ]),
    })),
    resources: resources.map((entry) => ({ ...entry, yields: defined(entry.yields) })),
  });
}
