import type { CommandOf } from "@sexton/protocol";
import { notFound, type Result, refuse } from "@sexton/protocol";
import type { ResourceDefinition, ResourceYield } from "../catalog/catalog.ts";
import { REAL } from "../events/emit.ts";
import { inventoryOf, source } from "../ledger/accounts.ts";
import { move } from "../ledger/move.ts";
import { rollQuantities } from "../loot/tables.ts";
import { inventoryFull, refuseIfInactive, refuseIfMixed } from "../players/guards.ts";
import { Draft } from "../players/room.ts";
import { rollChance, rollWeighted } from "../world/random.ts";
import type { RandomState } from "../world/records.ts";
import type { World } from "../world/world.ts";
import { depleteNode } from "./nodes.ts";

export function gatherResource(world: World, command: CommandOf<"resource.gather">): Result<"resource.gather"> {
  const { playerId, nodeId, level = Number.POSITIVE_INFINITY } = command;
  const player = world.players.get(playerId);
  if (!player) return notFound("player", playerId);
  const node = world.nodes.get(nodeId);
  if (!node) return notFound("resource node", nodeId);
  const resource = world.catalog.resources.get(node.resourceId);
  if (!resource) return notFound("resource", node.resourceId);
  const refusal = refuseIfInactive(player) ?? refuseIfMixed(player, REAL);
  if (refusal) return refusal;
  if (node.respawnTick !== null)
    return refuse("depleted", `The node is depleted until tick ${node.respawnTick} is over`);
  const needed = levelNeeded(resource);
  if (level < needed) return refuse("level_too_low", `${resource.name} needs level ${needed}`);

  // Rolled on a copy, because a refusal must leave even the generator as it was.
  const random: RandomState = [...world.random];
  const yields = rollYields(random, resource, level);
  const items = rollQuantities(random, yields);
  const draft = new Draft(world, player.holdings);
  for (const item of items) draft.put(item);
  if (!draft.fits) return inventoryFull(player);

  world.random = random;
  for (const item of items) move(world, source("gather"), inventoryOf(player), item, resource.id);
  const depleted = rollChance(random, resource.depleteChance);
  if (depleted) depleteNode(world, node, resource.respawnTicks);
  return { ok: true, items, xp: xpFor(resource, yields), depleted };
}

function levelNeeded({ levelRequired, yields }: ResourceDefinition): number {
  return yields.length === 0
    ? levelRequired
    : Math.max(levelRequired, Math.min(...yields.map((entry) => entry.levelRequired)));
}

function rollYields(random: RandomState, resource: ResourceDefinition, level: number): ResourceYield[] {
  const allowed = resource.yields.filter((entry) => entry.levelRequired <= level);
  if (resource.roll === "each") return allowed.filter((entry) => rollChance(random, entry.chance));
  const picked = rollWeighted(random, allowed, (entry) => entry.chance);
  return picked ? [picked] : [];
}

function xpFor(resource: ResourceDefinition, yields: ResourceYield[]): number {
  const amounts = yields.flatMap((entry) => entry.xp ?? []);
  return amounts.length > 0 ? amounts.reduce((sum, xp) => sum + xp) : resource.xp;
}
