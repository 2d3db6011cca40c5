import { isCreatable } from "../catalog/catalog.ts";
import { notFound, type Result, refuse } from "../commands/results.ts";
import { type CommandOf, MAX_SPAWN_UNITS } from "../commands/schemas.ts";
import { inventoryOf, type Origin, source } from "../ledger/accounts.ts";
import { arrivesStacked, move } from "../ledger/move.ts";
import { inventoryFull, refuseIfInactive, refuseIfNotHeld } from "../players/guards.ts";
import { DraftInventory, roomFor } from "../players/inventory.ts";
import { clampPosition } from "../world/position.ts";
import type { Parcel } from "../world/records.ts";
import type { World } from "../world/world.ts";
import { groundSerial } from "./ids.ts";
import { isVisibleTo, removeStackIfEmpty, tellViewers } from "./piles.ts";
import { fitsOnGround, placeOnGround, type Site, siteAt } from "./placing.ts";

export function dropItem(world: World, command: CommandOf<"item.drop">): Result<"item.drop"> {
  const player = world.players.get(command.playerId);
  if (!player) return notFound("player", command.playerId);
  if (!world.catalog.items.has(command.itemId)) return notFound("item", command.itemId);
  const refusal = refuseIfInactive(player) ?? refuseIfNotHeld(player, command);
  if (refusal) return refusal;

  const { itemId, quantity } = command;
  // Loose units of an item that has started to stack fall as one stack, so room is judged for one.
  const parcels = arrivesStacked(world, { itemId, stacked: false })
    ? [{ itemId, quantity, stacked: true }]
    : new DraftInventory(world, player.holdings.inventory).take(command);
  const site = siteAt(world, player.position, { test: player.test, ownerId: player.playerId });
  return placeAll(world, inventoryOf(player), parcels, site, "drop");
}

export function spawnItem(world: World, command: CommandOf<"ground.spawn">): Result<"ground.spawn"> {
  const { itemId, quantity, ownerId, despawnTicks, protectionTicks } = command;
  if (!isCreatable(world.catalog, itemId)) return notFound("item", itemId);
  const parcel = { itemId, quantity, stacked: false };
  if (quantity > MAX_SPAWN_UNITS && !arrivesStacked(world, parcel)) {
    return refuse(
      "invalid_command",
      `quantity: at most ${MAX_SPAWN_UNITS} units of an unstackable item can be spawned at once`,
    );
  }
  const owner = ownerId === undefined ? undefined : world.players.get(ownerId);
  if (ownerId !== undefined && !owner) return notFound("player", ownerId);
  const site = siteAt(world, clampPosition(command.position), {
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

  move(world, { kind: "ground", stack }, inventoryOf(player), { itemId, quantity }, "pickup");
  removeStackIfEmpty(world, stack);
  tellViewers(world, stack, { type: "ITEM_PICKUP", playerId, entityId, itemId, quantity, remaining: stack.quantity });
  return { ok: true, quantity };
}
