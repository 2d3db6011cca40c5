import type { Position, ZoneType } from "@sexton/protocol";
import type { Area, Catalog, Drop, ItemDefinition, ResourceDefinition } from "../catalog/catalog.ts";
import { DEFAULT_RULES, msToTicks, type Rules } from "../catalog/rules.ts";

/** A spot in each zone of the tiny catalog. The arena lies inside the town. */
export const TOWN: Position = { x: 10.25, y: 0, z: 10.75 };
export const WILDERNESS: Position = { x: 250.25, y: 0, z: 0.75 };
export const ARENA: Position = { x: 70.25, y: 0, z: 70.75 };

/** Units by item id. */
export type Tally = Record<string, number>;

/** What a player carries, and how a death in a safe area divides it under the default rules. */
export const LOADOUT: Tally = { dragon_scimitar: 1, rune_platebody: 1, shark: 10, coins: 50_000 };
export const KEPT: Tally = { dragon_scimitar: 1, rune_platebody: 1, shark: 1 };
export const DROPPED: Tally = { shark: 9, coins: 50_000 };

const nameOf = (id: string) => id.charAt(0).toUpperCase() + id.slice(1).replaceAll("_", " ");

export function item(id: string, value: number, rest: Partial<ItemDefinition> = {}): ItemDefinition {
  return { id, name: nameOf(id), value, stackable: false, tradeable: true, ...rest };
}

export function drop(itemId: string, minQuantity = 1, maxQuantity = minQuantity): Drop {
  return { itemId, minQuantity, maxQuantity };
}

/** A resource that yields one unit of `itemId`, unless `rest` says otherwise. */
export function resource(id: string, itemId: string, rest: Partial<ResourceDefinition> = {}): ResourceDefinition {
  const yields = [{ ...drop(itemId), chance: 1, levelRequired: 1 }];
  const defaults = { levelRequired: 1, xp: 1, respawnTicks: 4, depleteChance: 1, roll: "each" } as const;
  return { id, name: nameOf(id), ...defaults, yields, ...rest };
}

export function area(id: string, zoneType: ZoneType, [minX, maxX, minZ, maxZ]: [number, number, number, number]): Area {
  return { id, name: nameOf(id), zoneType, bounds: { minX, maxX, minZ, maxZ } };
}

const ITEMS = [
  item("coins", 1, { stackable: true }),
  item("bones", 2),
  item("rune_essence", 4, { stackable: true }),
  item("arrows", 5, { stackable: true, equipSlot: "arrows" }),
  item("fire_arrows", 9, { stackable: true, equipSlot: "arrows" }),
  item("copper_ore", 20),
  item("goblin_mail", 40, { equipSlot: "body" }),
  item("bronze_sword", 100, { equipSlot: "weapon" }),
  item("bronze_shield", 100, { equipSlot: "shield" }),
  item("redwood_logs", 450, { stackable: true }),
  item("great_axe", 500, { equipSlot: "2h" }),
  item("shark", 800),
  item("rune_platebody", 40_000, { equipSlot: "body" }),
  item("dragon_scimitar", 60_000, { equipSlot: "weapon" }),
  item("quest_key", 0, { tradeable: false }),
];

const GOBLIN = {
  id: "goblin",
  name: "Goblin",
  always: [drop("bones")],
  weighted: [
    { ...drop("bronze_sword"), weight: 10 },
    { ...drop("bronze_shield"), weight: 10 },
    { ...drop("coins", 1, 25), weight: 30 },
    { ...drop("goblin_mail"), weight: 1 },
  ],
  chanced: [],
};

const RESOURCES = [
  resource("copper_rock", "copper_ore", { xp: 17.5, respawnTicks: msToTicks(2400) }),
  resource("essence_rock", "rune_essence", { xp: 5, respawnTicks: 0, depleteChance: 0 }),
  resource("redwood_tree", "redwood_logs", { levelRequired: 90, xp: 380, respawnTicks: 100, depleteChance: 0.1 }),
];

const AREAS = [
  area("town", "SAFE_AREA", [-100, 100, -100, 100]),
  area("wastes", "WILDERNESS", [200, 300, -50, 50]),
  area("duel_arena", "DUEL_ARENA", [50, 90, 50, 90]),
];

export interface CatalogChanges extends Partial<Omit<Catalog, "rules" | "items">> {
  rules?: Partial<Rules>;
  /** By id: the fields to change, or null to remove the item. */
  items?: Record<string, Partial<ItemDefinition> | null>;
}

/** Fifteen items, a goblin, three resources and one area of each zone, under the default rules. */
export function tinyCatalog({ rules, items = {}, ...lists }: CatalogChanges = {}): Catalog {
  return structuredClone({
    rules: { ...DEFAULT_RULES, ...rules },
    items: ITEMS.filter(({ id }) => items[id] !== null).map((definition) => ({
      ...definition,
      ...items[definition.id],
    })),
    npcs: [GOBLIN],
    resources: RESOURCES,
    areas: AREAS,
    nodes: [],
    ...lists,
  });
}

/** A bank, and a bag that drops. */
export const WITH_CONTAINERS: CatalogChanges = {
  rules: {
    containers: {
      bank: { slots: 100, stackAll: true, onDeath: "keep" },
      bag: { slots: 5, stackAll: false, onDeath: "drop" },
    },
  },
};
