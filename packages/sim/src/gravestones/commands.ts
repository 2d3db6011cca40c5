import type { CommandOf, ItemStack } from "@sexton/protocol";
import { EQUIPMENT_SLOTS, notFound, type Refusal, type Result, refuse } from "@sexton/protocol";
import { audit } from "../audit/audit.ts";
import { tellAll, tellPlayer } from "../events/emit.ts";
import { holdingOf, inventoryOf } from "../ledger/accounts.ts";
import { move } from "../ledger/move.ts";
import { countAlike, toItem, toItems, totalItems } from "../ledger/parcels.ts";
import { refuseIfUnwearable } from "../players/equipment.ts";
import { inventoryFull, refuseIfInactive, refuseIfMixed } from "../players/guards.ts";
import { moveWhatFits } from "../players/room.ts";
import { mustGet } from "../world/assert.ts";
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
  const result = loot(world, found.player, found.gravestone, command.equip);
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

function loot(world: World, player: Player, gravestone: Gravestone, equip = false): Result<"gravestone.loot"> {
  const { gravestoneId, playerId, deathId } = gravestone;
  if (player.playerId !== playerId) return refuse("not_owner", "Only its owner can loot a gravestone");
  const entriesBefore = world.counters.ledgerEntry;
  const worn = equip ? wearAgain(world, player, gravestone) : [];
  const carried = moveWhatFits(world, { kind: "gravestone", gravestone }, gravestone.items, player, "gravestone loot");
  if (world.counters.ledgerEntry === entriesBefore) return inventoryFull(player);
  const items = totalItems([...worn, ...carried]);
  if (gravestone.items.length === 0)
    tellAll(world, gravestone, { type: "CORPSE_EMPTY", corpseId: gravestoneId, playerId, deathId });
  afterTaking(world, gravestone, "looted");
  return { ok: true, items };
}

/** Puts back on what was worn at the death, from the gravestone and then the inventory. Gives what left the gravestone. */
function wearAgain(world: World, player: Player, gravestone: Gravestone): ItemStack[] {
  const { worn = {} } = mustGet(world.deaths, gravestone.deathId).lock ?? {};
  const { equipment, inventory } = player.holdings;
  const looted: ItemStack[] = [];
  for (const slot of EQUIPMENT_SLOTS) {
    const was = worn[slot];
    const item = was && mustGet(world.catalog.items, was.itemId);
    if (!was || !item || refuseIfUnwearable(world, equipment, item, slot)) continue;
    const wanted = item.stackable ? was.quantity : 1;
    const fromStone = Math.min(wanted, countAlike(gravestone.items, was));
    const fromInventory = Math.min(wanted - fromStone, countAlike(inventory, was));
    const to = holdingOf(player, slot);
    if (fromStone > 0) {
      move(world, { kind: "gravestone", gravestone }, to, toItem(was, fromStone), "gravestone loot");
      looted.push(toItem(equipment[slot] ?? was, fromStone));
    }
    if (fromInventory > 0) move(world, inventoryOf(player), to, toItem(was, fromInventory), "equip");
  }
  return looted;
}
