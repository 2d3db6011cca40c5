import { type CatalogIndex, EQUIPMENT_SLOTS, type EquipmentSlot, type ItemDefinition } from "@sexton/sim";

/** Manifests don't say what is edible in any one way, so the demo goes by the name. */
const FOOD = /^(?!raw|burnt).*(shark|lobster|swordfish|salmon|trout|tuna|shrimp|bread|cake|meat|potion|draught)/i;

/** What demo players can get from a bank. Each list runs from the cheapest to the dearest. */
export interface Goods {
  currency: ItemDefinition | undefined;
  gear: Map<EquipmentSlot, ItemDefinition[]>;
  food: ItemDefinition[];
  sundries: ItemDefinition[];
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
  return {
    currency,
    gear: new Map(EQUIPMENT_SLOTS.map((slot) => [slot, items.filter((item) => slotOf(item) === slot)])),
    food: food.length > 0 ? food : sundries,
    sundries,
  };
}
