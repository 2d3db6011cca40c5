// The simulation's records, turned into rows. As in records.ts, no literal starts with a spread.
import {
  type Death,
  type Gravestone,
  type GroundStack,
  hasOpenLock,
  isLiveDeath,
  type Player,
  type ResourceNode,
  type World,
} from "@sexton/sim";

export function playerRow(player: Player, world: World) {
  return { live: world.players.has(player.playerId), changedAtMs: world.timeMs, ...player, ...player.position };
}

export function positionRow({ playerId, position: { x, y, z } }: Player) {
  return { playerId, x, y, z };
}

export function deathRow(death: Death) {
  return { live: isLiveDeath(death), lockOpen: hasOpenLock(death), ...death, ...death.position };
}

export function gravestoneRow(gravestone: Gravestone) {
  const { x, y, z } = gravestone.position;
  return { x, y, z, ...gravestone };
}

export function stackRow(stack: GroundStack) {
  const { x, y, z } = stack.position;
  return {
    serial: stack.serial,
    tileKey: stack.tileKey,
    x,
    y,
    z,
    itemId: stack.itemId,
    quantity: stack.quantity,
    stacked: stack.stacked,
    test: stack.test,
    despawnTick: stack.despawnTick,
    droppedBy: stack.droppedBy,
    lootProtectionTick: stack.lootProtectionTick,
    lots: stack.lots,
  };
}

export function nodeRow({ nodeId, resourceId, position: { x, y, z }, depletedAtTick, respawnTick }: ResourceNode) {
  return { nodeId, resourceId, x, y, z, depletedAtTick, respawnTick };
}
