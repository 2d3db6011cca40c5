import { sink } from "../ledger/accounts.ts";
import { move } from "../ledger/move.ts";
import type { GroundStack } from "../world/records.ts";
import type { World } from "../world/world.ts";
import { removeStackIfEmpty, tellViewers } from "./piles.ts";

/** Runs before the tick's commands, to which these stacks are already public. */
export function revealDueStacks(world: World): void {
  for (const stack of world.timers.reveals.takeDue(world.tick)) {
    stack.lootProtectionTick = null;
    world.journal.changed.groundStacks.add(stack);
    const { entityId, itemId, quantity, position, despawnTick } = stack;
    const droppedBy = stack.droppedBy ?? undefined;
    tellViewers(world, stack, {
      type: "ITEM_REVEALED",
      entityId,
      itemId,
      quantity,
      remaining: quantity,
      position,
      despawnTick,
      droppedBy,
    });
  }
}

export function despawnDueStacks(world: World): void {
  for (const stack of world.timers.despawns.takeDue(world.tick)) destroyStack(world, stack, "despawned");
}

export function destroyStack(world: World, stack: GroundStack, cause: "despawned" | "evicted"): void {
  const { entityId, itemId, quantity } = stack;
  move(world, { kind: "ground", stack }, sink(cause), { itemId, quantity }, cause);
  removeStackIfEmpty(world, stack);
  tellViewers(world, stack, {
    type: "ITEM_DESPAWNED",
    itemId: entityId,
    itemType: itemId,
    quantity,
    remaining: 0,
    cause,
  });
}
