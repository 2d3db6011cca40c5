import type { CommandOf } from "@sexton/protocol";
import { notFound, OK, type Result, refuse } from "@sexton/protocol";
import type { NodePlacement } from "../catalog/catalog.ts";
import { REAL, tellAll } from "../events/emit.ts";
import { refuseIfDots } from "../players/guards.ts";
import { within } from "../world/position.ts";
import type { ResourceNode } from "../world/records.ts";
import type { World } from "../world/world.ts";

export function addNode(world: World, node: ResourceNode): void {
  world.nodes.set(node.nodeId, node);
  world.timers.nodeRespawns.add(node.respawnTick, node);
}

export function placeNode(world: World, { nodeId, resourceId, position }: NodePlacement): Result<"resource.place"> {
  if (!world.catalog.resources.has(resourceId)) return notFound("resource", resourceId);
  if (world.nodes.has(nodeId)) return refuse("already_exists", `There is already a node ${JSON.stringify(nodeId)}`);
  const refusal = refuseIfDots("nodeId", nodeId);
  if (refusal) return refusal;

  const node: ResourceNode = {
    nodeId,
    resourceId,
    position: within(world, position),
    depletedAtTick: null,
    respawnTick: null,
  };
  addNode(world, node);
  world.removedNodeIds.delete(nodeId);
  world.journal.changed.nodes.add(node);
  tellAll(world, REAL, {
    type: "RESOURCE_PLACED",
    entityId: nodeId,
    resourceType: resourceId,
    position: node.position,
  });
  return OK;
}

export function removeNode(world: World, { nodeId }: CommandOf<"resource.remove">): Result<"resource.remove"> {
  const node = world.nodes.get(nodeId);
  if (!node) return notFound("resource node", nodeId);
  world.nodes.delete(nodeId);
  world.timers.nodeRespawns.cancel(node.respawnTick, node);
  // Only these are remembered, since a game's instances may place and remove nodes without end.
  if (world.catalog.nodeIds.has(nodeId)) world.removedNodeIds.add(nodeId);
  world.journal.changed.nodes.add(node);
  tellAll(world, REAL, { type: "RESOURCE_REMOVED", entityId: nodeId, resourceType: node.resourceId });
  return OK;
}

export function depleteNode(world: World, node: ResourceNode, respawnTicks: number): void {
  node.depletedAtTick = world.tick;
  node.respawnTick = world.tick + Math.max(1, respawnTicks);
  world.timers.nodeRespawns.add(node.respawnTick, node);
  world.journal.changed.nodes.add(node);
  tellAll(world, REAL, { type: "RESOURCE_DEPLETED", entityId: node.nodeId, resourceType: node.resourceId });
}

export function respawnNode(world: World, node: ResourceNode): void {
  if (node.depletedAtTick === null) return;
  world.timers.nodeRespawns.cancel(node.respawnTick, node);
  node.depletedAtTick = null;
  node.respawnTick = null;
  world.journal.changed.nodes.add(node);
  tellAll(world, REAL, { type: "RESOURCE_RESPAWNED", entityId: node.nodeId, resourceType: node.resourceId });
}

export function respawnDueNodes(world: World): void {
  for (const node of world.timers.nodeRespawns.takeDue(world.tick)) respawnNode(world, node);
}
