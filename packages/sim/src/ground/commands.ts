import {
  type CommandOf,
  isRefusal,
  MAX_CONTAINER_SLOTS,
  MAX_SPAWN_UNITS,
  notFound,
  OK,
  type Result,
  refuse,
} from "@sexton/protocol";
import { inventoryOf, type Origin, source } from "../ledger/accounts.ts";
import { arrivesStacked, move, newUnits } from "../ledger/move.ts";
import { countStacks, toItem, totalItems } from "../ledger/parcels.ts";
import { inventoryFull, refuseIfInactive, refuseIfNotCreatable } from "../players/guards.ts";
import { findSource, notHeld } from "../players/places.ts";
import { Draft, roomFor } from "../players/room.ts";
import { within } from "../world/position.ts";
import type { Parcel } from "../world/records.ts";
import type { World } from "../world/world.ts";
import { destroyStack } from "./expiry.ts";
import { groundSerial } from "./ids.ts";
import { isVisibleTo, removeStackIfEmpty, tellViewers } from "./piles.ts";
import { fitsOnGround, placeOnGround, type Site, siteAt } from "./placing.ts";

export function dropItem(world: World, command: CommandOf<"item.drop">): Result<"item.drop"> {
  const player = world.players.get(command.playerId);
  if (!player) return notFound("player", command.playerId);
  if (!world.catalog.items.has(command.itemId)) return notFound("item", command.itemId);
  const from = refuseIfInactive(player) ?? findSource(world, player, command, command);
  if (isRefusal(from)) return from;
  const taken = new Draft(world, player.holdings, from.kind).take(command, from.slot);
  if (!taken) return notHeld(from, command);

  // Loose units of an item that has started to stack fall as one stack, so room is judged for one.
  const stacks = arrivesStacked(world, { itemId: command.itemId, stacked: false });
  const parcels = stacks ? totalItems(taken).map((item) => ({ ...item, stacked: !item.instanceId })) : taken;
  if (countStacks(parcels) > MAX_CONTAINER_SLOTS) {
    return refuse(
      "invalid_command",
      `quantity: at most ${MAX_CONTAINER_SLOTS} units of an unstackable item can be dropped at once`,
    );
  }
  const position = command.position ? within(world, command.position) : player.position;
  return placeAll(
    world,
    from,
    parcels,
    siteAt(world, position, { test: player.test, ownerId: player.playerId }),
    "drop",
  );
}

export function removeItem(world: World, { entityId }: CommandOf<"ground.remove">): Result<"ground.remove"> {
  const stack = world.groundStacks.get(groundSerial(entityId));
  if (!stack) return notFound("ground item", entityId);
  destroyStack(world, stack, "removed");
  return OK;
}

export function spawnItem(world: World, command: CommandOf<"ground.spawn">): Result<"ground.spawn"> {
  const { quantity, ownerId, despawnTicks, protectionTicks } = command;
  const refusal = refuseIfNotCreatable(world, command);
  if (refusal) return refusal;
  const parcel = newUnits(world, command);
  if (quantity > MAX_SPAWN_UNITS && !arrivesStacked(world, parcel)) {
    return refuse(
      "invalid_command",
      `quantity: at most ${MAX_SPAWN_UNITS} units of an unstackable item can be spawned at once`,
    );
  }
  const owner = ownerId === undefined ? undefined : world.players.get(ownerId);
  if (ownerId !== undefined && !owner) return notFound("player", ownerId);
  const site = siteAt(world, within(world, command.position), {
    test: owner?.test,
    ownerId,
    despawnTicks,
    protectionTicks,
  });
  return placeAll(world, source("spawn"), [parcel], site, "spawn");
}

function placeAll(world: World, from: Origin, parcels: Parcel[], site: Site, reason: string): Result<"item.drop"> {
  if (!fitsOnGround(world, parcels, site)) {
    return refuse("ground_full", `The ground is at its limit of ${world.catalog.rules.maxGroundItems} stacks`);
  }
  const entityIds: string[] = [];
  for (const parcel of parcels) entityIds.push(...placeOnGround(world, from, parcel, site, reason).entityIds);
  return { ok: true, entityIds };
}

export function pickUpItem(world: World, { playerId, entityId }: CommandOf<"item.pickup">): Result<"item.pickup"> {
  const player = world.players.get(playerId);
  if (!player) return notFound("player", playerId);
  const stack = world.groundStacks.get(groundSerial(entityId));
  if (!stack) return notFound("ground item", entityId);
  const inactive = refuseIfInactive(player);
  if (inactive) return inactive;
  if (!isVisibleTo(stack, player)) return refuse("protected", "That item is someone else's");
  const { itemId } = stack;
  const quantity = Math.min(stack.quantity, roomFor(world, player, stack));
  if (quantity === 0) return inventoryFull(player);

  move(world, { kind: "ground", stack }, inventoryOf(player), toItem(stack, quantity), "pickup");
  removeStackIfEmpty(world, stack);
  tellViewers(world, stack, { type: "ITEM_PICKUP", playerId, entityId, itemId, quantity, remaining: stack.quantity });
  return { ok: true, quantity };
}
