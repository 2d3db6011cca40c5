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

/** What a game stores with one unit: charges, wear, an inscription. */
export type ItemData = Record<string, unknown>;

export interface ItemStack {
  itemId: string;
  quantity: number;
  /** Both are set on a unit with its own data, which keeps its id for life and never stacks. */
  instanceId?: string;
  data?: ItemData;
}

/** The places that every player has, whatever the rules declare. */
export const BUILT_IN_CONTAINERS = ["inventory", "equipment", "delivery"] as const;

export const FATE_KINDS = [
  "kept",
  "locked",
  "gravestone",
  "ground",
  "recovered",
  "taken",
  "destroyed",
  "restored",
] as const;

export type FateKind = (typeof FATE_KINDS)[number];

export const DESTRUCTION_CAUSES = [
  "despawned",
  "evicted",
  "ground_full",
  "reclaimed",
  "removed",
  "on_death",
  "retired",
] as const;

export type DestructionCause = (typeof DESTRUCTION_CAUSES)[number];

export const GRAVESTONE_REMOVAL_CAUSES = ["looted", "expired", "staff"] as const;

export type GravestoneRemovalCause = (typeof GRAVESTONE_REMOVAL_CAUSES)[number];
