// Rows, turned back into the simulation's records.
import type { Death, Gravestone, Holdings, Player, Position, ResourceNode } from "@sexton/sim";
import type { deaths, gravestones, nodes, players } from "../schema/index.ts";

const positionOf = ({ x, y, z }: Position): Position => ({ x, y, z });

/** `online` is the player's row in `positions`, if they have one. */
export function toPlayer(row: typeof players.$inferSelect, online: Position | null, holdings: Holdings): Player {
  const { serial: _serial, live: _live, changedAtMs: _changedAtMs, x, y, z, ...player } = row;
  return { ...player, position: positionOf(online ?? { x, y, z }), holdings };
}

export function toDeath(row: typeof deaths.$inferSelect): Death {
  const { serial: _serial, live: _live, lockOpen: _lockOpen, x, y, z, ...death } = row;
  return { ...death, position: { x, y, z } };
}

export function toGravestone({ x, y, z, ...gravestone }: typeof gravestones.$inferSelect): Gravestone {
  return { ...gravestone, position: { x, y, z } };
}

export function toNode(row: typeof nodes.$inferSelect): ResourceNode {
  const { nodeId, resourceId, depletedAtTick, respawnTick } = row;
  return { nodeId, resourceId, position: positionOf(row), depletedAtTick, respawnTick };
}
