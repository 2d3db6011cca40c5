// From the names that commands give to a player's accounts.

import type { ItemStack, Refusal } from "@sexton/protocol";
import { EQUIPMENT_SLOTS, isRefusal, notFound, refuse } from "@sexton/protocol";
import type { PlayerAccount } from "../ledger/accounts.ts";
import { holdingOf, inventoryOf } from "../ledger/accounts.ts";
import { containerKind, containerOf } from "../ledger/entry.ts";
import { own, parcelsIn } from "../ledger/holdings.ts";
import { earliestUnits } from "../ledger/lists.ts";
import { countUnits } from "../ledger/parcels.ts";
import type { Player } from "../world/records.ts";
import type { World } from "../world/world.ts";

interface Named {
  container?: string;
  slot?: number;
}

/** The inventory, or a container that the rules declare. */
export function findTarget(world: World, player: Player, name = "inventory"): PlayerAccount | Refusal {
  if (name === "inventory") return inventoryOf(player);
  if (own(world.catalog.rules.containers, name)) return holdingOf(player, containerKind(name));
  return refuse("not_found", `There is no container ${JSON.stringify(name)} to put things in`);
}

/** As `findTarget`, or a container that has left the rules and still holds something. */
export function findSlots(world: World, player: Player, name = "inventory"): PlayerAccount | Refusal {
  const found = own(player.holdings.containers, name)
    ? holdingOf(player, containerKind(name))
    : findTarget(world, player, name);
  return isRefusal(found) ? notFound("container", name) : found;
}

/** Where an item is to come from. In `equipment`, it finds its own slot. */
export function findSource(
  world: World,
  player: Player,
  item: ItemStack,
  { container, slot }: Named,
): PlayerAccount | Refusal {
  if (container === "equipment") {
    const worn = EQUIPMENT_SLOTS.find((kind) => player.holdings.equipment[kind]?.itemId === item.itemId);
    if (worn) return holdingOf(player, worn);
    return refuse("not_held", `${JSON.stringify(player.playerId)} wears no ${JSON.stringify(item.itemId)}`);
  }
  const found = findSlots(world, player, container);
  return isRefusal(found) || slot === undefined ? found : { ...found, slot };
}

/** The units that a command means: the earliest of that item there, with an id or without. */
export function findUnits(from: PlayerAccount, item: ItemStack): ItemStack[] | Refusal {
  return earliestUnits(parcelsIn(from.player.holdings, from.kind), item, from.slot) ?? notHeld(from, item);
}

export function notHeld({ player, kind, slot }: PlayerAccount, { itemId, quantity }: ItemStack): Refusal {
  const entries = parcelsIn(player.holdings, kind).filter((entry) => slot === undefined || entry.slot === slot);
  const place = `${slot === undefined ? "" : `slot ${slot} of `}their ${containerOf(kind)}`;
  const held = `${countUnits(entries, itemId)} of ${JSON.stringify(itemId)}`;
  return refuse("not_held", `${JSON.stringify(player.playerId)} has ${held} in ${place}, not ${quantity}`);
}
