import type { ItemStack } from "@sexton/protocol";
import { type CommandOf, MAX_SPAWN_UNITS, notFound, type Result } from "@sexton/protocol";
import { REAL, tellAll } from "../events/emit.ts";
import { placeOnGround, siteAt } from "../ground/placing.ts";
import { source } from "../ledger/accounts.ts";
import { UNKNOWN_NAME } from "../players/names.ts";
import { mustGet } from "../world/assert.ts";
import { within } from "../world/position.ts";
import type { World } from "../world/world.ts";
import { rollLoot } from "./tables.ts";

/** Answers with the loot that reached the ground. What doesn't fit is never created. */
export function killMob(world: World, command: CommandOf<"mob.kill">): Result<"mob.kill"> {
  const { npcId, killerId } = command;
  const npc = world.catalog.npcs.get(npcId);
  if (!npc) return notFound("NPC", npcId);
  const killer = killerId === undefined ? undefined : world.players.get(killerId);
  if (killerId !== undefined && !killer) return notFound("player", killerId);

  const deathPosition = within(world, command.position);
  const about = killer ?? REAL;
  tellAll(world, about, {
    type: "ENTITY_DEATH",
    entityId: npcId,
    entityType: "mob",
    killedBy: killer?.name ?? UNKNOWN_NAME,
    deathPosition,
  });

  const site = siteAt(world, deathPosition, { test: about.test, ownerId: killerId });
  const items: ItemStack[] = [];
  for (const { itemId, quantity: rolled } of rollLoot(world.random, npc, world.catalog.lootTables)) {
    const stacked = mustGet(world.catalog.items, itemId).stackable;
    const quantity = stacked ? rolled : Math.min(rolled, MAX_SPAWN_UNITS);
    const { leftOver } = placeOnGround(world, source("loot"), { itemId, quantity, stacked }, site, npcId);
    if (leftOver < quantity) items.push({ itemId, quantity: quantity - leftOver });
  }
  return { ok: true, items };
}
