// The ground's indexes, and who may see what on it.

import type { EventBody, Spot } from "@sexton/protocol";
import { type Subject, tellAll, tellPlayer } from "../events/emit.ts";
import { pileKeyOf } from "../world/position.ts";
import type { GroundStack } from "../world/records.ts";
import type { World } from "../world/world.ts";

const BARE_TILE: readonly GroundStack[] = [];

export const groundOf = ({ test }: Subject) => (test ? "test" : "real");

/** Oldest first. */
export function pileAt(world: World, place: Subject & { position: Spot }): readonly GroundStack[] {
  return world.piles[groundOf(place)].get(pileKeyOf(place.position)) ?? BARE_TILE;
}

export function addStack(world: World, stack: GroundStack): void {
  const ground = groundOf(stack);
  const tile = pileKeyOf(stack.position);
  const pile = world.piles[ground].get(tile);
  if (pile) pile.push(stack);
  else world.piles[ground].set(tile, [stack]);
  world.stackCounts[ground]++;
  world.groundStacks.set(stack.serial, stack);
  armStack(world, stack);
}

export function removeStackIfEmpty(world: World, stack: GroundStack): void {
  if (stack.quantity > 0) return;
  const ground = groundOf(stack);
  const tile = pileKeyOf(stack.position);
  const pile = world.piles[ground].get(tile) ?? [];
  if (pile.length > 1) pile.splice(pile.indexOf(stack), 1);
  else world.piles[ground].delete(tile);
  world.stackCounts[ground]--;
  world.groundStacks.delete(stack.serial);
  disarmStack(world, stack);
}

export function armStack({ timers }: World, stack: GroundStack): void {
  timers.despawns.add(stack.despawnTick, stack);
  timers.reveals.add(stack.lootProtectionTick, stack);
}

export function disarmStack({ timers }: World, stack: GroundStack): void {
  timers.despawns.cancel(stack.despawnTick, stack);
  timers.reveals.cancel(stack.lootProtectionTick, stack);
}

/** The one player who may see and take the stack, or null when it is public. */
export function protectedFor({
  droppedBy,
  lootProtectionTick,
}: Pick<GroundStack, "droppedBy" | "lootProtectionTick">): string | null {
  return lootProtectionTick === null ? null : droppedBy;
}

/** Whether it is protected now, and stops being so before it despawns. A bound untradeable never does. */
export function turnsPublic({ lootProtectionTick, despawnTick }: GroundStack): boolean {
  return lootProtectionTick !== null && lootProtectionTick < despawnTick;
}

export function isVisibleTo(stack: GroundStack, viewer: Subject & { playerId: string }): boolean {
  return stack.test === viewer.test && (protectedFor(stack) ?? viewer.playerId) === viewer.playerId;
}

/** Tells those who can see the stack. */
export function tellViewers(world: World, stack: GroundStack, body: EventBody): void {
  const ownerId = protectedFor(stack);
  if (ownerId === null) tellAll(world, stack, body);
  else tellPlayer(world, stack, ownerId, body);
}
