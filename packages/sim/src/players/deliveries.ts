import { zoneAt } from "../catalog/zones.ts";
import { notFound, type Result } from "../commands/results.ts";
import type { CommandOf } from "../commands/schemas.ts";
import { tellPlayer } from "../events/emit.ts";
import { deliveryOf } from "../ledger/accounts.ts";
import { playerOrder } from "../world/order.ts";
import type { ItemStack, Player } from "../world/records.ts";
import type { World } from "../world/world.ts";
import { refuseIfInactive } from "./guards.ts";
import { moveWhatFits } from "./inventory.ts";

export function claimDelivery(world: World, { playerId }: CommandOf<"delivery.claim">): Result<"delivery.claim"> {
  const player = world.players.get(playerId);
  if (!player) return notFound("player", playerId);
  return refuseIfInactive(player) ?? { ok: true, items: deliver(world, player) };
}

export function makeDeliveries(world: World): void {
  if (world.deliveriesToTry.size === 0) return;
  for (const player of [...world.deliveriesToTry].sort(playerOrder)) {
    // Items never arrive unasked where the player could lose them at once.
    const safe = player.duelOpponentId === null && zoneAt(world.catalog, player.position) !== "WILDERNESS";
    if (player.online && player.deathId === null && safe) deliver(world, player);
  }
  world.deliveriesToTry.clear();
}

function deliver(world: World, player: Player): ItemStack[] {
  const items = moveWhatFits(world, deliveryOf(player), player.holdings.delivery, player, "delivery");
  if (items.length > 0) tellPlayer(world, player, player.playerId, { type: "ITEMS_DELIVERED", items });
  return items;
}
