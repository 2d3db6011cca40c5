import type { EquipmentSlot, Position, ZoneType } from "@sexton/protocol";
import type { Rules } from "./rules.ts";
import { DEFAULT_RULES } from "./rules.ts";

export interface ItemDefinition {
  id: string;
  name: string;
  value: number;
  stackable: boolean;
  tradeable: boolean;
  equipSlot?: EquipmentSlot | "2h";
  /** Overrides a death's choice of what is kept. */
  onDeath?: "keep" | "destroy";
  /** The item that this one is the bank note of. */
  noteOf?: string;
  /** Gone from the manifests, or known only from another world. It stays where it is held and can be restored, but the game can't create more. */
  retired?: true;
}

/** A drop of no units is the share of a weighted roll that gives nothing. Its item need not be defined. */
export interface Drop {
  itemId: string;
  minQuantity: number;
  maxQuantity: number;
}

/** Rolls a named loot table. One that isn't defined gives nothing. */
export interface TableRoll {
  table: string;
  rolls: number;
}

export type LootEntry = Drop | TableRoll;

export interface LootTable {
  id: string;
  /** Always dropped. */
  always: LootEntry[];
  /** One roll picks exactly one of these. */
  weighted: (LootEntry & { weight: number })[];
  /** Each rolls alone. */
  chanced: (LootEntry & { chance: number })[];
}

export interface NpcDefinition extends LootTable {
  name: string;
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
  /** Without one, it covers every layer. */
  layer?: string;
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
  /** No table leads back to itself. */
  lootTables?: LootTable[];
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
  lootTables: ReadonlyMap<string, LootTable>;
  resources: ReadonlyMap<string, ResourceDefinition>;
  /** Those of one layer first, then smallest first, so that the first match decides a zone. */
  areas: readonly Area[];
  nodes: readonly NodePlacement[];
  nodeIds: ReadonlySet<string>;
}

const byId = <T extends { id: string }>(list: T[]) => new Map(list.map((entry) => [entry.id, entry]));
const size = ({ bounds }: Area) => (bounds.maxX - bounds.minX) * (bounds.maxZ - bounds.minZ);

export function indexCatalog({ rules, items, npcs, lootTables = [], resources, areas, nodes }: Catalog): CatalogIndex {
  return {
    // A catalog that an earlier release stored lacks the later rules.
    rules: { ...DEFAULT_RULES, ...rules },
    items: byId(items),
    npcs: byId(npcs),
    lootTables: byId(lootTables),
    resources: byId(resources),
    areas: areas.toSorted((a, b) => Number(a.layer === undefined) - Number(b.layer === undefined) || size(a) - size(b)),
    nodes,
    nodeIds: new Set(nodes.map(({ nodeId }) => nodeId)),
  };
}

/** Keeps the items that `next` no longer defines, as retired, so that no held unit loses its definition. */
export function carryRetiredItems(next: Catalog, previous: Pick<Catalog, "items">): Catalog {
  const defined = new Set(next.items.map((item) => item.id));
  const retired = previous.items
    .filter((item) => !defined.has(item.id))
    .map((item) => ({ ...item, retired: true as const }));
  return { ...next, items: [...next.items, ...retired] };
}

export function withItems(catalog: Catalog, items: readonly ItemDefinition[]): Catalog {
  return { ...catalog, items: [...catalog.items, ...items] };
}

/** Whether the game may create new units of an item. */
export function isCreatable({ items }: CatalogIndex, itemId: string): boolean {
  const item = items.get(itemId);
  return item !== undefined && !item.retired;
}

/** Whether an item may never reach another player. */
export function isBound({ rules, items }: CatalogIndex, itemId: string): boolean {
  return rules.bindUntradeables && items.get(itemId)?.tradeable === false;
}
