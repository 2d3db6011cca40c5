import type { CommandOf } from "@sexton/protocol";
import { type EquipmentSlot, MAX_STACK, notFound, OK, type Refusal, type Result, refuse } from "@sexton/protocol";
import type { ItemDefinition } from "../catalog/catalog.ts";
import type { PlayerAccount } from "../ledger/accounts.ts";
import { holdingOf, inventoryOf } from "../ledger/accounts.ts";
import { entriesOf } from "../ledger/list-index.ts";
import { arrivesStacked, move } from "../ledger/move.ts";
import { countAlike, isAlike, toItem } from "../ledger/parcels.ts";
import { mustGet } from "../world/assert.ts";
import type { Holdings, Parcel } from "../world/records.ts";
import type { World } from "../world/world.ts";
import { inventoryFull, refuseIfInactive } from "./guards.ts";
import { notHeld } from "./places.ts";
import { Draft, roomFor } from "./room.ts";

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

export function equipItem(world: World, command: CommandOf<"item.equip">): Result<"item.equip"> {
  const { playerId, itemId } = command;
  const player = world.players.get(playerId);
  if (!player) return notFound("player", playerId);
  const item = world.catalog.items.get(itemId);
  if (!item) return notFound("item", itemId);
  const inactive = refuseIfInactive(player);
  if (inactive) return inactive;

  const { inventory, equipment } = player.holdings;
  const from: PlayerAccount = { ...inventoryOf(player), slot: command.slot };
  const entries = entriesOf(inventory, itemId).filter(({ slot }) => from.slot === undefined || slot === from.slot);
  const [held] = entries;
  if (!held && from.slot !== undefined) return notHeld(from, { itemId, quantity: 1 });
  if (!held)
    return refuse("not_held", `${JSON.stringify(player.playerId)} has no ${JSON.stringify(itemId)} in their inventory`);
  const slot = slotFor(item);
  if (!slot) return notEquippable(item);

  const worn = equipment[slot];
  const addsTo = worn && isAlike(worn, held) && arrivesStacked(world, held) ? worn : undefined;
  const units = item.stackable ? countAlike(entries, held) : held.quantity;
  const wearing = toItem(held, Math.min(units, MAX_STACK - (addsTo?.quantity ?? 0)));
  if (wearing.quantity === 0) return refuse("inventory_full", `The ${slot} slot already holds a full stack`);

  const displaced = wornIn(equipment, [addsTo ? undefined : slot, clashingSlot(world, equipment, item)]);
  const draft = new Draft(world, player.holdings);
  for (const [, parcel] of displaced) draft.put(parcel);
  draft.take(wearing, from.slot);
  if (!draft.fits) return inventoryFull(player);

  for (const [kind, parcel] of displaced)
    move(world, holdingOf(player, kind), inventoryOf(player), toItem(parcel), "unequip");
  move(world, from, holdingOf(player, slot), wearing, "equip");
  return OK;
}

/** Why an item can't join these in that slot, if it can't. */
export function refuseIfUnwearable(
  world: World,
  equipment: Equipment,
  item: ItemDefinition,
  slot: EquipmentSlot,
): Refusal | undefined {
  if (slotFor(item) !== slot)
    return refuse("not_equippable", `${JSON.stringify(item.id)} can't be worn in the ${slot} slot`);
  const taken = equipment[slot] ? slot : clashingSlot(world, equipment, item);
  return (
    taken && refuse("invalid_command", `${JSON.stringify(item.id)} can't be worn with what is in the ${taken} slot`)
  );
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
  move(world, holdingOf(player, slot), inventoryOf(player), toItem(worn), "unequip");
  return OK;
}
