import { notFound, type Refusal, type Result, refuse } from "../commands/results.ts";
import type { CommandOf } from "../commands/schemas.ts";
import { die } from "../death/kill.ts";
import { holdingOf, source } from "../ledger/accounts.ts";
import type { HoldingKind } from "../ledger/entry.ts";
import { move } from "../ledger/move.ts";
import { clashingSlot, notEquippable, slotFor } from "../players/equipment.ts";
import { DraftInventory } from "../players/inventory.ts";
import { createPlayer, TEST_PLAYER_PREFIX } from "../players/live-players.ts";
import { join, leave } from "../players/presence.ts";
import { clampPosition } from "../world/position.ts";
import type { Holdings, ItemStack } from "../world/records.ts";
import type { World } from "../world/world.ts";

type Loadout = CommandOf<"staff.testDeath">["loadout"];
type Outfit = { ok: true; items: (ItemStack & { to: HoldingKind })[] };

export function runTestDeath(world: World, command: CommandOf<"staff.testDeath">): Result<"staff.testDeath"> {
  const { killerId, position } = command;
  if (killerId !== undefined && !world.players.has(killerId)) return notFound("player", killerId);
  const outfit = layOut(world, command.loadout);
  if (!outfit.ok) return outfit;

  const serial = ++world.counters.testPlayer;
  const playerId = `${TEST_PLAYER_PREFIX}${serial}`;
  const player = createPlayer(world, {
    playerId,
    name: `Test player ${serial}`,
    test: true,
    position: clampPosition(position),
  });
  join(world, player);
  for (const item of outfit.items) move(world, source("test"), holdingOf(player, item.to), item, "test death");
  // A test player has no rival, so it duels itself until staff end the duel.
  if (command.inDuel) player.duelOpponentId = playerId;
  if (command.offline) leave(world, player);
  return { ok: true, playerId, deathId: die(world, player, command).deathId };
}

/** Decides where each entry goes. Of an unstackable item that is to be worn, one unit is worn and the rest carried. */
function layOut(world: World, loadout: Loadout): Outfit | Refusal {
  const items: Outfit["items"] = [];
  const equipment: Holdings["equipment"] = {};
  const inventory = new DraftInventory(world, []);
  for (const { itemId, quantity, equipped } of loadout) {
    const item = world.catalog.items.get(itemId);
    if (!item) return notFound("item", itemId);
    let carried = quantity;
    if (equipped) {
      const slot = slotFor(item);
      if (!slot) return notEquippable(item);
      const taken = equipment[slot] ? slot : clashingSlot(world, equipment, item);
      if (taken)
        return refuse(
          "invalid_command",
          `loadout: ${JSON.stringify(itemId)} can't be worn with what is in the ${taken} slot`,
        );
      const worn = { itemId, quantity: item.stackable ? quantity : 1, stacked: item.stackable };
      equipment[slot] = worn;
      items.push({ ...worn, to: slot });
      carried -= worn.quantity;
    }
    if (carried === 0) continue;
    inventory.put({ itemId, quantity: carried });
    items.push({ itemId, quantity: carried, to: "inventory" });
  }
  if (inventory.fits) return { ok: true, items };
  return refuse("inventory_full", `The loadout doesn't fit in ${world.catalog.rules.inventorySlots} inventory slots`);
}
