// Items that come from the game to one player, or go back to it.

import type { CommandOf } from "@sexton/protocol";
import { isRefusal, notFound, OK, type Result } from "@sexton/protocol";
import { deliveryOf, sink, source } from "../ledger/accounts.ts";
import { move, newUnits } from "../ledger/move.ts";
import { toItem } from "../ledger/parcels.ts";
import type { World } from "../world/world.ts";
import { inventoryFull, refuseIfDead, refuseIfNotCreatable } from "./guards.ts";
import { findSource, findTarget, findUnits } from "./places.ts";
import { roomFor } from "./room.ts";

export function grantItem(world: World, command: CommandOf<"item.grant">): Result<"item.grant"> {
  const { playerId, quantity, reason = "grant" } = command;
  const player = world.players.get(playerId);
  if (!player) return notFound("player", playerId);
  const to = refuseIfNotCreatable(world, command) ?? findTarget(world, player, command.container);
  if (isRefusal(to)) return to;

  const dead = refuseIfDead(player);
  const units = newUnits(world, command);
  const now = dead ? 0 : Math.min(quantity, roomFor(world, player, units, to.kind));
  const later = quantity - now;
  if (later > 0 && command.overflow !== "deliver") return dead ?? inventoryFull(player, to.kind);

  if (now > 0) move(world, source("grant"), to, toItem(units, now), reason);
  if (later > 0) move(world, source("grant"), deliveryOf(player), toItem(units, later), reason);
  return OK;
}

export function consumeItem(world: World, command: CommandOf<"item.consume">): Result<"item.consume"> {
  const player = world.players.get(command.playerId);
  if (!player) return notFound("player", command.playerId);
  if (!world.catalog.items.has(command.itemId)) return notFound("item", command.itemId);
  const from = refuseIfDead(player) ?? findSource(world, player, command, command);
  if (isRefusal(from)) return from;
  const units = findUnits(from, command);
  if (isRefusal(units)) return units;

  for (const item of units) move(world, from, sink("consumed"), item, command.reason ?? "consume");
  return OK;
}
