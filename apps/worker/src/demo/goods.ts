import { EQUIPMENT_SLOTS, type EquipmentSlot } from "@sexton/protocol";
import type { CatalogIndex, ItemDefinition } from "@sexton/sim";

/** Manifests don't say what is edible in any one way, so the demo goes by the name. */
const FOOD = /^(?!raw|burnt).*(shark|lobster|swordfish|salmon|trout|tuna|shrimp|bread|cake|meat|potion|draught)/i;

const BOW = /bow\b/i;
/** The dearest share of the weapons wear out. */
const CHARGED_FRACTION = 0.4;

/** What demo players can get, and where they keep it. Each list runs from the cheapest to the dearest. */
export interface Goods {
  currency: ItemDefinition | undefined;
  gear: Map<EquipmentSlot, ItemDefinition[]>;
  food: ItemDefinition[];
  sundries: ItemDefinition[];
  bows: Set<string>;
  /** Weapons that the shop sells with charges. */
  charged: Set<string>;
  /** The containers that serve as a bank and a looting bag, if the rules have such. */
  bank: string | undefined;
  bag: string | undefined;
}

export function slotOf({ equipSlot }: ItemDefinition): EquipmentSlot | undefined {
  return equipSlot === "2h" ? "weapon" : equipSlot;
}

export function goodsOf(catalog: CatalogIndex): Goods {
  const items = [...catalog.items.values()]
    .filter((item) => !item.retired && !item.noteOf)
    .sort((one, other) => one.value - other.value);
  const money = items.filter((item) => item.stackable && item.tradeable && !item.equipSlot);
  const currency = money.find((item) => item.id === "coins") ?? money.find((item) => item.value === 1);
  const loose = items.filter((item) => !item.equipSlot && item !== currency);
  const sundries = loose.length > 0 ? loose : items;
  const food = sundries.filter((item) => FOOD.test(item.name));
  const weapons = items.filter((item) => slotOf(item) === "weapon" && !item.stackable);
  const dearest = weapons.slice(Math.ceil(weapons.length * (1 - CHARGED_FRACTION)));
  const containers = Object.entries(catalog.rules.containers);
  return {
    currency,
    gear: new Map(EQUIPMENT_SLOTS.map((slot) => [slot, items.filter((item) => slotOf(item) === slot)])),
    food: food.length > 0 ? food : sundries,
    sundries,
    bows: new Set(weapons.filter(({ name }) => BOW.test(name)).map(({ id }) => id)),
    charged: new Set(dearest.map(({ id }) => id)),
    bank: containers.find(([, { stackAll }]) => stackAll)?.[0],
    bag: containers.find(([, { onDeath }]) => onDeath === "drop")?.[0],
  };
}
