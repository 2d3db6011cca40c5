// The staff commands that need no more than a few lines.

import type { CommandOf } from "@sexton/protocol";
import { notFound, OK, type Result, refuse } from "@sexton/protocol";
import { withFate } from "../death/fates.ts";
import { hasOpenLock } from "../death/live-deaths.ts";
import { clearLock, lockIsNeeded } from "../death/locks.ts";
import { respawn } from "../death/respawn.ts";
import { extendGravestone } from "../gravestones/lifetime.ts";
import { deliveryOf, source } from "../ledger/accounts.ts";
import { move } from "../ledger/move.ts";
import { totalItems } from "../ledger/parcels.ts";
import { refuseIfChanged } from "../players/guards.ts";
import { respawnNode } from "../resources/nodes.ts";
import { mustGet } from "../world/assert.ts";
import type { World } from "../world/world.ts";
import { moveToOwner } from "./restore.ts";

export function forceLockClear(world: World, { deathId }: CommandOf<"staff.clearLock">): Result<"staff.clearLock"> {
  const death = world.deaths.get(deathId);
  if (!death) return notFound("death", deathId);
  if (!hasOpenLock(death) || !lockIsNeeded(death))
    return refuse("not_found", `${JSON.stringify(deathId)} has no open lock`);

  const items = totalItems(withFate(death, "locked", "gravestone"));
  moveToOwner(world, death, items, "lock cleared");
  if (death.respawnedTick === null) respawn(world, mustGet(world.players, death.playerId));
  clearLock(world, death);
  return { ok: true, items };
}

export function prolongGravestone(
  world: World,
  command: CommandOf<"staff.extendGravestone">,
): Result<"staff.extendGravestone"> {
  const gravestone = world.gravestones.get(command.gravestoneId);
  if (!gravestone) return notFound("gravestone", command.gravestoneId);
  extendGravestone(world, gravestone, command.ticks);
  return { ok: true, expiresAtTick: gravestone.expiresAtTick };
}

export function forceNodeRespawn(
  world: World,
  { nodeId, depletedAtTick }: CommandOf<"staff.respawnResource">,
): Result<"staff.respawnResource"> {
  const node = world.nodes.get(nodeId);
  if (!node) return notFound("resource node", nodeId);
  const changed = refuseIfChanged(depletedAtTick, node.depletedAtTick, "The node has been depleted again since");
  if (changed) return changed;
  respawnNode(world, node);
  return OK;
}

export function compensate(
  world: World,
  { playerId, items }: CommandOf<"staff.compensate">,
): Result<"staff.compensate"> {
  const player = world.players.get(playerId);
  if (!player) return notFound("player", playerId);
  const unknown = items.find(({ itemId }) => !world.catalog.items.has(itemId));
  if (unknown) return notFound("item", unknown.itemId);
  for (const item of items) move(world, source("compensation"), deliveryOf(player), item, "compensation");
  return OK;
}
