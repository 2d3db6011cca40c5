import { foldName } from "@sexton/protocol";
import type { Changes, Player, ResourceNode, World } from "@sexton/sim";
import { type Db, perConnection, prepareDelete, prepareInsert } from "@sexton/sqlite";
import { nodes, players, removedNodes } from "../schema/index.ts";
import { saveContainers } from "./containers.ts";
import { saveDeaths } from "./deaths.ts";
import { saveGravestones } from "./gravestones.ts";
import { savePositions } from "./positions.ts";
import { saveStacks } from "./stacks.ts";

const statements = perConnection((db) => ({
  players: prepareInsert(db, players, {
    except: ["serial"],
    onConflict: {
      key: players.playerId,
      update: [
        "name",
        "foldedName",
        "erasedAtTick",
        "online",
        "live",
        "x",
        "y",
        "z",
        "layer",
        "deathId",
        "respawnTick",
        "lastDeathTick",
        "duelOpponentId",
        "changedAtMs",
      ],
    },
  }),
  // A node can be removed and another placed under its id in one tick.
  nodes: prepareInsert(db, nodes, {
    onConflict: { key: nodes.nodeId, update: ["resourceId", "x", "y", "z", "layer", "depletedAtTick", "respawnTick"] },
  }),
  dropNodes: prepareDelete(db, nodes.nodeId),
  removedNodes: prepareInsert(db, removedNodes),
  dropRemovedNodes: prepareDelete(db, removedNodes.nodeId),
}));

// As in records.ts, no literal starts with a spread.
function playerRow(player: Player, world: World) {
  return {
    live: world.players.has(player.playerId),
    changedAtMs: world.timeMs,
    foldedName: foldName(player.name),
    erasedAtTick: null,
    ...player,
    ...player.position,
  };
}

function nodeRow({ nodeId, resourceId, position: { x, y, z, layer }, depletedAtTick, respawnTick }: ResourceNode) {
  return { nodeId, resourceId, x, y, z, layer, depletedAtTick, respawnTick };
}

/** Writes the records that a tick changed, all but inventories, equipment and deliveries, which are phase two's. */
export function saveRecords(db: Db, world: World, changed: Changes): void {
  const write = statements(db);
  write.players([...changed.players].map((player) => playerRow(player, world)));
  if (changed.players.size + changed.positions.size > 0)
    savePositions(
      db,
      [...world.players.values()].filter(({ online }) => online),
    );
  saveContainers(db, changed.slots);
  saveDeaths(db, changed.deaths);
  saveGravestones(db, changed.gravestones);
  saveStacks(db, changed.groundStacks);

  const nodeIds = [...new Set([...changed.nodes].map(({ nodeId }) => nodeId))];
  write.nodes(nodeIds.flatMap((nodeId) => world.nodes.get(nodeId) ?? []).map(nodeRow));
  write.dropNodes(nodeIds.filter((nodeId) => !world.nodes.has(nodeId)));
  write.dropRemovedNodes(nodeIds);
  write.removedNodes(nodeIds.filter((nodeId) => world.removedNodeIds.has(nodeId)).map((nodeId) => ({ nodeId })));
}
