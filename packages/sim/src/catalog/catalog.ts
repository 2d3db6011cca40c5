import type { Position } from "../world/position.ts";
import type { Rules } from "./rules.ts";

export const EQUIPMENT_SLOTS = [
  "weapon",
  "shield",
  "helmet",
  "body",
  "legs",
  "boots",
  "gloves",
  "cape",
  "amulet",
  "ring",
  "arrows",
] as const;
export type EquipmentSlot = (typeof EQUIPMENT_SLOTS)[number];

export const ZONE_TYPES = ["SAFE_AREA", "WILDERNESS", "DUEL_ARENA"] as const;
export type ZoneType = (typeof ZONE_TYPES)[number];

/** The most units that one stack holds. */
export const MAX_STACK = 2_147_483_647;

export interface ItemDefinition {
  id: string;
  name: string;
  value: number;
  stackable: boolean;
  tradeable: boolean;
  equipSlot?: EquipmentSlot | "2h";
  /** The item that this one is the bank note of. */
  noteOf?: string;
  /** Gone from the manifests. It stays where it is held and can be restored, but the game can't create more. */
  retired?: true;
}

export interface Drop {
  itemId: string;
  minQuantity: number;
  maxQuantity: number;
}

export interface NpcDefinition {
  id: string;
  name: string;
  /** Always dropped. */
  always: Drop[];
  /** One roll picks exactly one of these. */
  weighted: (Drop & { weight: number })[];
  /** Each rolls alone. */
  chanced: (Drop & { chance: number })[];
}

export interface ResourceYield extends Drop {
  chance: number;
  levelRequired: number;
  /** Overrides the resource's `xp`. */
  xp?: number;
}

export interface ResourceDefinition {
  id: string;
  name: string;
  skill?: string;
  levelRequired: number;
  xp: number;
  respawnTicks: number;
  depleteChance: number;
  /** `each`: every yield rolls its chance. `one`: exactly one is picked, weighted by chance. */
  roll: "each" | "one";
  yields: ResourceYield[];
}

export interface Area {
  id: string;
  name: string;
  zoneType: ZoneType;
  bounds: { minX: number; maxX: number; minZ: number; maxZ: number };
}

/** A resource node that the manifests put on the map. Its id is the same on every load. */
export interface NodePlacement {
  nodeId: string;
  resourceId: string;
  position: Position;
}

/** A game's manifests and rules in their one internal form. Plain JSON, stored with the world. */
export interface Catalog {
  rules: Rules;
  /** Includes the `<id>_noted` twins, and retired items. */
  items: ItemDefinition[];
  npcs: NpcDefinition[];
  resources: ResourceDefinition[];
  /** Includes the squares of `duel-arenas.json`. */
  areas: Area[];
  nodes: NodePlacement[];
}

/** A catalog with its definitions keyed by id. */
export interface CatalogIndex {
  rules: Rules;
  items: ReadonlyMap<string, ItemDefinition>;
  npcs: ReadonlyMap<string, NpcDefinition>;
  resources: ReadonlyMap<string, ResourceDefinition>;
  /** Smallest first, so that the first match decides a zone. */
  areas: readonly Area[];
  nodes: readonly NodePlacement[];
}

const byId = <T extends { id: string }>(list: T[]) => new Map(list.map((entry) => [entry.id, entry]));
const size = ({ bounds }: Area) => (bounds.maxX - bounds.minX) * (bounds.maxZ - bounds.minZ);

export function indexCatalog({ rules, items, npcs, resources, areas, nodes }: Catalog): CatalogIndex {
  return {
    rules,
    items: byId(items),
    npcs: byId(npcs),
    resources: byId(resources),
    areas: areas.toSorted((a, b) => size(a) - size(b)),
    nodes,
  };
}

/** Keeps the items that `next` no longer defines, as retired, so that no held unit loses its definition. */
export function carryRetiredItems(next: Catalog, previous: Catalog): Catalog {
  const defined = new Set(next.items.map((item) => item.id));
  const retired = previous.items
    .filter((item) => !defined.has(item.id))
    .map((item) => ({ ...item, retired: true as const }));
  return { ...next, items: [...next.items, ...retired] };
}

/** Whether the game may create new units of an item. */
export function isCreatable({ items }: CatalogIndex, itemId: string): boolean {
  const item = items.get(itemId);
  return item !== undefined && !item.retired;
}
