// Rows, turned back into the simulation's records. No literal here starts with a spread: V8 would give each such object
// a shape of its own, and every later use of it would be many times slower.

import type { Position } from "@sexton/protocol";
import type { Holdings, Player, ResourceNode, Travel } from "@sexton/sim";
import { positionAt } from "@sexton/sim";
import type { nodes, players } from "../schema/index.ts";

interface Coordinates extends Omit<Position, "layer"> {
  layer: string | null;
}

export const positionOf = ({ x, y, z, layer }: Coordinates): Position => positionAt(x, y, z, layer);

/** `moved` is where `positions` has the player, if they are online. */
export function toPlayer(
  row: typeof players.$inferSelect,
  moved: Position | null,
  holdings: Holdings,
  travel?: Travel,
): Player {
  const { playerId, name, test, online, deathId, respawnTick, lastDeathTick, duelOpponentId } = row;
  const position = moved ? { ...moved } : positionOf(row);
  const player: Player = {
    playerId,
    name,
    test,
    online,
    position,
    deathId,
    respawnTick,
    lastDeathTick,
    duelOpponentId,
    holdings,
  };
  if (row.imported) player.imported = true;
  if (row.erasedAtTick !== null) player.erasedAtTick = row.erasedAtTick;
  if (travel) player.travel = travel;
  return player;
}

export function toNode(row: typeof nodes.$inferSelect): ResourceNode {
  const { nodeId, resourceId, depletedAtTick, respawnTick } = row;
  return { nodeId, resourceId, position: positionOf(row), depletedAtTick, respawnTick };
}
