// Rows, turned back into the simulation's records. No literal here starts with a spread: V8 would give each such object
// a shape of its own, and every later use of it would be many times slower.
import type { Death, Gravestone, Holdings, Player, Position, ResourceNode } from "@sexton/sim";
import type { deaths, gravestones, nodes, players } from "../schema/index.ts";

const positionOf = ({ x, y, z }: Position): Position => ({ x, y, z });

/** `moved` is the player's row in `positions`, if they have one. */
export function toPlayer(row: typeof players.$inferSelect, moved: Position | null, holdings: Holdings): Player {
  const { playerId, name, test, online, deathId, respawnTick, lastDeathTick, duelOpponentId } = row;
  const position = positionOf(moved ?? row);
  return { playerId, name, test, online, position, deathId, respawnTick, lastDeathTick, duelOpponentId, holdings };
}

export function toDeath(row: typeof deaths.$inferSelect): Death {
  const { serial: _serial, live: _live, lockOpen: _lockOpen, x, y, z, ...death } = row;
  return { position: { x, y, z }, ...death };
}

export function toGravestone({ x, y, z, ...gravestone }: typeof gravestones.$inferSelect): Gravestone {
  return { position: { x, y, z }, ...gravestone };
}

export function toNode(row: typeof nodes.$inferSelect): ResourceNode {
  const { nodeId, resourceId, depletedAtTick, respawnTick } = row;
  return { nodeId, resourceId, position: positionOf(row), depletedAtTick, respawnTick };
}
