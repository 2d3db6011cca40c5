// What has to be put right in a world before the demo plays in it.
import type { Command } from "@sexton/protocol";
import { DEMO_PLAYER_PREFIX, type Stage } from "./stage.ts";

const MAX_NODES_PLACED = 24;

/** Logs out the players left by an earlier run with a larger count. */
export function dismissExtras({ world, bots }: Stage): Command[] {
  const cast = new Set(bots.map((bot) => bot.playerId));
  const extras = [...world.players.values()].filter(
    ({ playerId }) => playerId.startsWith(DEMO_PLAYER_PREFIX) && !cast.has(playerId),
  );
  const commands: Command[] = [];
  const released = new Set<string>();
  for (const { playerId, duelOpponentId, online } of extras) {
    if (duelOpponentId !== null && !released.has(playerId)) {
      released.add(duelOpponentId);
      commands.push({ type: "duel.end", playerId });
    }
    if (online) commands.push({ type: "player.leave", playerId });
  }
  return commands;
}

/** Some games define resources but place every node from their own server. */
export function placeMissingNodes({ world, atlas }: Stage): Command[] {
  if (world.nodes.size > 0) return [];
  return [...world.catalog.resources.keys()].slice(0, MAX_NODES_PLACED).map((resourceId, index) => ({
    type: "resource.place",
    nodeId: `demo-node-${index + 1}`,
    resourceId,
    position: atlas.spotIn("SAFE_AREA"),
  }));
}
