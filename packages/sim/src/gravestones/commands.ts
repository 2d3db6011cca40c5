import { audit } from "../audit/audit.ts";
import { notFound, type Refusal, type Result, refuse } from "../commands/results.ts";
import type { CommandOf } from "../commands/schemas.ts";
import { tellAll, tellPlayer } from "../events/emit.ts";
import { toItems } from "../ledger/parcels.ts";
import { inventoryFull, refuseIfInactive, refuseIfMixed } from "../players/guards.ts";
import { moveWhatFits } from "../players/inventory.ts";
import type { Gravestone, Player } from "../world/records.ts";
import type { World } from "../world/world.ts";
import { afterTaking } from "./lifetime.ts";

type Visit = { ok: true; player: Player; gravestone: Gravestone } | Refusal;

function visit(world: World, { playerId, gravestoneId }: { playerId: string; gravestoneId: string }): Visit {
  const player = world.players.get(playerId);
  if (!player) return notFound("player", playerId);
  const gravestone = world.gravestones.get(gravestoneId);
  if (!gravestone) return notFound("gravestone", gravestoneId);
  return refuseIfInactive(player) ?? refuseIfMixed(player, gravestone) ?? { ok: true, player, gravestone };
}

export function openGravestone(world: World, command: CommandOf<"gravestone.open">): Result<"gravestone.open"> {
  const found = visit(world, command);
  if (!found.ok) return found;
  const { gravestone } = found;
  const items = toItems(gravestone.items);
  tellPlayer(world, gravestone, command.playerId, {
    type: "CORPSE_LOOT",
    corpseId: gravestone.gravestoneId,
    deathId: gravestone.deathId,
    items,
  });
  return { ok: true, items };
}

export function lootGravestone(world: World, command: CommandOf<"gravestone.loot">): Result<"gravestone.loot"> {
  const found = visit(world, command);
  if (!found.ok) return found;
  const { playerId, gravestoneId } = command;
  const { deathId } = found.gravestone;
  const result = loot(world, found.player, found.gravestone);
  audit(
    world,
    result.ok
      ? { action: "LOOT_SUCCESS", success: true, playerId, deathId, details: { gravestoneId, items: result.items } }
      : {
          action: "LOOT_FAILED",
          success: false,
          failureReason: result.code,
          playerId,
          deathId,
          details: { gravestoneId },
        },
  );
  return result;
}

function loot(world: World, player: Player, gravestone: Gravestone): Result<"gravestone.loot"> {
  const { gravestoneId, playerId, deathId } = gravestone;
  if (player.playerId !== playerId) return refuse("not_owner", "Only its owner can loot a gravestone");
  const items = moveWhatFits(world, { kind: "gravestone", gravestone }, gravestone.items, player, "gravestone loot");
  if (items.length === 0) return inventoryFull(player);
  if (gravestone.items.length === 0)
    tellAll(world, gravestone, { type: "CORPSE_EMPTY", corpseId: gravestoneId, playerId, deathId });
  afterTaking(world, gravestone, "looted");
  return { ok: true, items };
}
