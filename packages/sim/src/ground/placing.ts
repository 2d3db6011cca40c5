// How units land on a tile: merge if they can, else make a stack, evicting from a full pile.
import { MAX_STACK, type Position, tileKeyOf } from "@sexton/protocol";
import { isBound } from "../catalog/catalog.ts";
import type { Origin } from "../ledger/accounts.ts";
import { arrivesStacked, move } from "../ledger/move.ts";
import { toParcel } from "../ledger/parcels.ts";
import { mustGet } from "../world/assert.ts";
import { tileCentre } from "../world/position.ts";
import type { GroundStack, Parcel } from "../world/records.ts";
import type { World } from "../world/world.ts";
import { destroyStack } from "./expiry.ts";
import { groundEntityId } from "./ids.ts";
import { addStack, armStack, disarmStack, groundOf, pileAt, protectedFor, tellViewers } from "./piles.ts";

/** Where units fall, and on what terms. */
export interface Site extends Pick<GroundStack, "test" | "tileKey" | "position" | "droppedBy" | "lootProtectionTick"> {
  despawnTicks: number;
  /** Whose bound untradeables these are, if not the owner's. */
  boundTo?: string;
}

interface Terms {
  test?: boolean;
  ownerId?: string;
  boundTo?: string;
  despawnTicks?: number;
  protectionTicks?: number;
}

export function siteAt({ catalog: { rules }, tick }: World, position: Position, terms: Terms): Site {
  const {
    test = false,
    ownerId,
    despawnTicks = rules.groundDespawnTicks,
    protectionTicks = rules.lootProtectionTicks,
  } = terms;
  return {
    test,
    tileKey: tileKeyOf(position),
    position: tileCentre(position),
    droppedBy: ownerId ?? null,
    lootProtectionTick: ownerId !== undefined && protectionTicks > 0 ? tick + protectionTicks : null,
    despawnTicks,
    boundTo: terms.boundTo,
  };
}

/** A bound untradeable stays its owner's until it has despawned. */
function siteFor(world: World, site: Site, parcel: Parcel): Site {
  const ownerId = site.boundTo ?? site.droppedBy;
  if (ownerId === null || !isBound(world.catalog, parcel.itemId)) return site;
  return { ...site, droppedBy: ownerId, lootProtectionTick: despawnTickOf(world, parcel, site) + 1 };
}

/** Whether all of `parcels` can land without passing `maxGroundItems`. */
export function fitsOnGround(world: World, parcels: readonly Parcel[], site: Site): boolean {
  let newStacks = 0;
  for (const parcel of parcels) {
    if (!arrivesStacked(world, parcel)) newStacks += parcel.quantity;
    else if (!mergeTarget(world, parcel, siteFor(world, site, parcel))) newStacks++;
  }
  return hasRoomFor(world, newStacks, site);
}

/** A stack that evicts another adds nothing to the count. */
function hasRoomFor(world: World, newStacks: number, site: Site): boolean {
  const { maxPileSize, maxGroundItems } = world.catalog.rules;
  const added = Math.min(newStacks, maxPileSize - pileAt(world, site).length);
  return added <= 0 || world.stackCounts[groundOf(site)] + added <= maxGroundItems;
}

export interface Landing {
  entityIds: string[];
  /** Units that are still in `from`, because the ground is full. */
  leftOver: number;
}

/** Moves as much of `parcel` as the ground has room for. */
export function placeOnGround(
  world: World,
  from: Origin,
  parcel: Parcel,
  anySite: Site,
  reason: string,
  deathId?: string,
): Landing {
  const { itemId } = parcel;
  const site = siteFor(world, anySite, parcel);
  const stacked = arrivesStacked(world, parcel);
  const landing: Landing = { entityIds: [], leftOver: parcel.quantity };
  while (landing.leftOver > 0) {
    const load = toParcel(parcel, stacked ? Math.min(landing.leftOver, MAX_STACK) : 1);
    load.stacked = stacked;
    const stack = mergeInto(world, load, site) ?? newStack(world, load, site);
    if (!stack) break;
    move(world, from, { kind: "ground", stack }, load, reason, deathId);
    tellViewers(world, stack, {
      type: "ITEM_DROPPED",
      entityId: stack.entityId,
      itemId,
      quantity: load.quantity,
      remaining: stack.quantity,
      position: stack.position,
      despawnTick: stack.despawnTick,
      droppedBy: stack.droppedBy ?? undefined,
      lootProtectionTick: stack.lootProtectionTick ?? undefined,
      deathId,
    });
    landing.entityIds.push(stack.entityId);
    landing.leftOver -= load.quantity;
  }
  return landing;
}

function mergeTarget(world: World, { itemId, quantity }: Parcel, site: Site): GroundStack | undefined {
  const ownerId = protectedFor(site);
  return pileAt(world, site).findLast(
    (stack) =>
      stack.itemId === itemId &&
      stack.stacked &&
      protectedFor(stack) === ownerId &&
      stack.quantity + quantity <= MAX_STACK,
  );
}

/** Finds the stack that `load` joins, and gives it the later of each deadline. */
function mergeInto(world: World, load: Parcel, site: Site): GroundStack | undefined {
  const stack = load.stacked ? mergeTarget(world, load, site) : undefined;
  if (!stack) return undefined;
  disarmStack(world, stack);
  stack.despawnTick = Math.max(stack.despawnTick, despawnTickOf(world, load, site));
  if (stack.lootProtectionTick !== null)
    stack.lootProtectionTick = Math.max(stack.lootProtectionTick, site.lootProtectionTick ?? 0);
  armStack(world, stack);
  return stack;
}

function newStack(world: World, load: Parcel, site: Site): GroundStack | undefined {
  if (!hasRoomFor(world, 1, site)) return undefined;
  const pile = pileAt(world, site);
  if (pile[0] && pile.length >= world.catalog.rules.maxPileSize) destroyStack(world, pile[0], "evicted");

  const serial = ++world.counters.groundStack;
  const stack: GroundStack = {
    entityId: groundEntityId(serial),
    serial,
    itemId: load.itemId,
    quantity: 0,
    stacked: load.stacked,
    test: site.test,
    tileKey: site.tileKey,
    position: site.position,
    lots: [],
    despawnTick: despawnTickOf(world, load, site),
    droppedBy: site.droppedBy,
    lootProtectionTick: site.lootProtectionTick,
  };
  if (load.instanceId !== undefined) Object.assign(stack, { instanceId: load.instanceId, data: load.data });
  addStack(world, stack);
  return stack;
}

function despawnTickOf({ catalog, tick }: World, { itemId }: Parcel, site: Site): number {
  return tick + (mustGet(catalog.items, itemId).tradeable ? site.despawnTicks : catalog.rules.untradeableDespawnTicks);
}
