import type { CommandOf, ItemStack } from "@sexton/protocol";
import { notFound, type Result } from "@sexton/protocol";
import type { CatalogIndex } from "../catalog/catalog.ts";
import { zoneAt } from "../catalog/zones.ts";
import { tellPlayer } from "../events/emit.ts";
import { deliveryOf } from "../ledger/accounts.ts";
import { endTransaction } from "../ledger/transaction.ts";
import { playerOrder } from "../world/order.ts";
import type { Player } from "../world/records.ts";
import type { World } from "../world/world.ts";
import { refuseIfInactive } from "./guards.ts";
import { moveWhatFits } from "./room.ts";

export function claimDelivery(world: World, { playerId }: CommandOf<"delivery.claim">): Result<"delivery.claim"> {
  const player = world.players.get(playerId);
  if (!player) return notFound("player", playerId);
  return refuseIfInactive(player) ?? { ok: true, items: deliver(world, player) };
}

export type DeliveryHold = "offline" | "dead" | "duelling" | "wilderness" | "no_room";

/** Items never arrive unasked where the player could lose them at once. */
export function holdsApartFromRoom(catalog: CatalogIndex, player: Player): DeliveryHold[] {
  const holds: DeliveryHold[] = [];
  if (!player.online) holds.push("offline");
  if (player.deathId !== null) holds.push("dead");
  if (player.duelOpponentId !== null) holds.push("duelling");
  // The dead respawn elsewhere.
  if (player.deathId === null && zoneAt(catalog, player.position) === "WILDERNESS") holds.push("wilderness");
  return holds;
}

/** Every reason why a player's delivery has not reached their inventory. Empty if they are owed nothing. */
export function deliveryHolds(catalog: CatalogIndex, player: Player): DeliveryHold[] {
  if (player.holdings.delivery.length === 0) return [];
  const holds = holdsApartFromRoom(catalog, player);
  // Each tick delivers all that fits, so with nothing else in the way, what is left doesn't.
  if (holds.length === 0 || player.holdings.inventory.length >= catalog.rules.inventorySlots) holds.push("no_room");
  return holds;
}

export function makeDeliveries(world: World): void {
  if (world.deliveriesToTry.size === 0) return;
  for (const player of [...world.deliveriesToTry].sort(playerOrder)) {
    if (holdsApartFromRoom(world.catalog, player).length === 0) deliver(world, player);
    endTransaction(world);
  }
  world.deliveriesToTry.clear();
}

function deliver(world: World, player: Player): ItemStack[] {
  const items = moveWhatFits(world, deliveryOf(player), player.holdings.delivery, player, "delivery");
  if (items.length > 0) tellPlayer(world, player, player.playerId, { type: "ITEMS_DELIVERED", items });
  return items;
}
