// Items that come from the game into one inventory, or go back to it.
import { isCreatable } from "../catalog/catalog.ts";
import { notFound, OK, type Result } from "../commands/results.ts";
import type { CommandOf } from "../commands/schemas.ts";
import { deliveryOf, inventoryOf, sink, source } from "../ledger/accounts.ts";
import { move } from "../ledger/move.ts";
import type { World } from "../world/world.ts";
import { inventoryFull, refuseIfDead, refuseIfNotHeld } from "./guards.ts";
import { roomFor } from "./inventory.ts";

export function grantItem(world: World, command: CommandOf<"item.grant">): Result<"item.grant"> {
  const { playerId, itemId, quantity, reason = "grant" } = command;
  const player = world.players.get(playerId);
  if (!player) return notFound("player", playerId);
  if (!isCreatable(world.catalog, itemId)) return notFound("item", itemId);

  const dead = refuseIfDead(player);
  const now = dead ? 0 : Math.min(quantity, roomFor(world, player, { itemId, stacked: false }));
  const later = quantity - now;
  if (later > 0 && command.overflow !== "deliver") return dead ?? inventoryFull(player);

  if (now > 0) move(world, source("grant"), inventoryOf(player), { itemId, quantity: now }, reason);
  if (later > 0) move(world, source("grant"), deliveryOf(player), { itemId, quantity: later }, reason);
  return OK;
}

export function consumeItem(world: World, command: CommandOf<"item.consume">): Result<"item.consume"> {
  const player = world.players.get(command.playerId);
  if (!player) return notFound("player", command.playerId);
  if (!world.catalog.items.has(command.itemId)) return notFound("item", command.itemId);
  const refusal = refuseIfDead(player) ?? refuseIfNotHeld(player, command);
  if (refusal) return refusal;
  move(world, inventoryOf(player), sink("consumed"), command, command.reason ?? "consume");
  return OK;
}
