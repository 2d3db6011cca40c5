import { isBound } from "../catalog/catalog.ts";
import { sink } from "../ledger/accounts.ts";
import { move } from "../ledger/move.ts";
import { toItem } from "../ledger/parcels.ts";
import { fireDue } from "../ledger/transaction.ts";
import type { GroundStack } from "../world/records.ts";
import type { World } from "../world/world.ts";
import { armStack, removeStackIfEmpty, tellViewers } from "./piles.ts";

/** Runs before the tick's commands, to which these stacks are already public. */
export function revealDueStacks(world: World): void {
  for (const stack of world.timers.reveals.takeDue(world.tick)) {
    world.journal.changed.groundStacks.add(stack);
    const { entityId, itemId, quantity, position, despawnTick } = stack;
    const told = {
      entityId,
      itemId,
      remaining: quantity,
      position,
      despawnTick,
      droppedBy: stack.droppedBy ?? undefined,
    };
    if (isBound(world.catalog, itemId)) {
      // Its despawn was carried over, or it fell before the rule was set. To a mirror this is a merge of no units.
      stack.lootProtectionTick = Math.max(despawnTick, world.tick) + 1;
      armStack(world, stack);
      tellViewers(world, stack, {
        type: "ITEM_DROPPED",
        ...told,
        quantity: 0,
        lootProtectionTick: stack.lootProtectionTick,
      });
    } else {
      stack.lootProtectionTick = null;
      tellViewers(world, stack, { type: "ITEM_REVEALED", ...told, quantity });
    }
  }
}

export function despawnDueStacks(world: World): void {
  fireDue(world, world.timers.despawns, (stack) => destroyStack(world, stack, "despawned"));
}

export function destroyStack(world: World, stack: GroundStack, cause: "despawned" | "evicted" | "removed"): void {
  const { entityId, itemId, quantity } = stack;
  move(world, { kind: "ground", stack }, sink(cause), toItem(stack), cause);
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
