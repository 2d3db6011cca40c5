import { type EquipmentSlot, type ItemDefinition, MAX_STACK } from "../catalog/catalog.ts";
import { notFound, OK, type Refusal, type Result, refuse } from "../commands/results.ts";
import type { CommandOf } from "../commands/schemas.ts";
import { holdingOf, inventoryOf } from "../ledger/accounts.ts";
import { arrivesStacked, move } from "../ledger/move.ts";
import { countUnits } from "../ledger/parcels.ts";
import { mustGet } from "../world/assert.ts";
import type { Holdings, Parcel } from "../world/records.ts";
import type { World } from "../world/world.ts";
import { inventoryFull, refuseIfInactive } from "./guards.ts";
import { DraftInventory, roomFor } from "./inventory.ts";

type Equipment = Holdings["equipment"];

export function slotFor({ equipSlot }: ItemDefinition): EquipmentSlot | undefined {
  return equipSlot === "2h" ? "weapon" : equipSlot;
}

export function notEquippable({ id }: ItemDefinition): Refusal {
  return refuse("not_equippable", `${JSON.stringify(id)} can't be worn`);
}

/** The other hand's slot, when what is worn there can't be worn with `item`. */
export function clashingSlot(
  world: World,
  { weapon, shield }: Equipment,
  item: ItemDefinition,
): EquipmentSlot | undefined {
  if (item.equipSlot === "2h" && shield) return "shield";
  if (item.equipSlot === "shield" && weapon && mustGet(world.catalog.items, weapon.itemId).equipSlot === "2h")
    return "weapon";
  return undefined;
}

export function equipItem(world: World, { playerId, itemId }: CommandOf<"item.equip">): Result<"item.equip"> {
  const player = world.players.get(playerId);
  if (!player) return notFound("player", playerId);
  const item = world.catalog.items.get(itemId);
  if (!item) return notFound("item", itemId);
  const inactive = refuseIfInactive(player);
  if (inactive) return inactive;
  const { inventory, equipment } = player.holdings;
  const held = inventory.find((parcel) => parcel.itemId === itemId);
  if (!held)
    return refuse("not_held", `${JSON.stringify(playerId)} has no ${JSON.stringify(itemId)} in their inventory`);
  const slot = slotFor(item);
  if (!slot) return notEquippable(item);

  const worn = equipment[slot];
  const addsTo = worn?.itemId === itemId && arrivesStacked(world, held) ? worn : undefined;
  const units = item.stackable ? countUnits(inventory, itemId) : held.quantity;
  const wearing = { itemId, quantity: Math.min(units, MAX_STACK - (addsTo?.quantity ?? 0)) };
  if (wearing.quantity === 0) return refuse("inventory_full", `The ${slot} slot already holds a full stack`);
  const displaced = wornIn(equipment, [addsTo ? undefined : slot, clashingSlot(world, equipment, item)]);

  const draft = new DraftInventory(world, inventory);
  for (const [, parcel] of displaced) draft.put(parcel);
  draft.take(wearing);
  if (!draft.fits) return inventoryFull(player);

  for (const [from, parcel] of displaced) move(world, holdingOf(player, from), inventoryOf(player), parcel, "unequip");
  move(world, inventoryOf(player), holdingOf(player, slot), wearing, "equip");
  return OK;
}

function wornIn(equipment: Equipment, slots: (EquipmentSlot | undefined)[]): [EquipmentSlot, Parcel][] {
  return slots.flatMap((slot) => {
    const parcel = slot && equipment[slot];
    return slot && parcel ? [[slot, parcel]] : [];
  });
}

export function unequipItem(world: World, { playerId, slot }: CommandOf<"item.unequip">): Result<"item.unequip"> {
  const player = world.players.get(playerId);
  if (!player) return notFound("player", playerId);
  const inactive = refuseIfInactive(player);
  if (inactive) return inactive;
  const worn = player.holdings.equipment[slot];
  if (!worn) return refuse("not_held", `${JSON.stringify(playerId)} wears nothing in the ${slot} slot`);
  if (roomFor(world, player, worn) < worn.quantity) return inventoryFull(player);
  move(world, holdingOf(player, slot), inventoryOf(player), worn, "unequip");
  return OK;
}
