import type { CommandOf, ItemStack } from "@sexton/protocol";
import { notFound, type Refusal, type Result, refuse } from "@sexton/protocol";
import { die } from "../death/kill.ts";
import { holdingOf, slotRules, source } from "../ledger/accounts.ts";
import type { HoldingKind } from "../ledger/entry.ts";
import { containerKind, containerOf } from "../ledger/entry.ts";
import { emptyHoldings, own } from "../ledger/holdings.ts";
import { move, newUnits } from "../ledger/move.ts";
import { notEquippable, refuseIfUnwearable, slotFor } from "../players/equipment.ts";
import { refuseIfBadData } from "../players/guards.ts";
import { createPlayer, TEST_PLAYER_PREFIX } from "../players/live-players.ts";
import { join, leave } from "../players/presence.ts";
import { Draft } from "../players/room.ts";
import { within } from "../world/position.ts";
import type { Holdings } from "../world/records.ts";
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
    position: within(world, position),
  });
  join(world, player);
  for (const item of outfit.items)
    move(world, source("test"), holdingOf(player, item.to), newUnits(world, item), "test death");
  // A test player has no rival, so it duels itself until staff end the duel.
  if (command.inDuel) player.duelOpponentId = playerId;
  if (command.offline) leave(world, player);
  return { ok: true, playerId, deathId: die(world, player, command).deathId };
}

/** Decides where each entry goes. Of an unstackable item that is to be worn, one unit is worn and the rest carried. */
function layOut(world: World, loadout: Loadout): Outfit | Refusal {
  const items: Outfit["items"] = [];
  const equipment: Holdings["equipment"] = {};
  const drafts = new Map<HoldingKind, Draft>();
  for (const entry of loadout) {
    const { itemId, quantity, equipped, container = "inventory", data } = entry;
    const item = world.catalog.items.get(itemId);
    if (!item) return notFound("item", itemId);
    if (container !== "inventory" && !own(world.catalog.rules.containers, container))
      return notFound("container", container);
    const badData = refuseIfBadData(world, entry);
    if (badData) return badData;

    let carried = quantity;
    if (equipped) {
      const slot = slotFor(item);
      if (!slot) return notEquippable(item);
      const refusal = refuseIfUnwearable(world, equipment, item, slot);
      if (refusal) return { ...refusal, message: `loadout: ${refusal.message}` };
      const worn = { itemId, quantity: item.stackable ? quantity : 1, stacked: item.stackable, data };
      equipment[slot] = worn;
      items.push({ ...worn, to: slot });
      carried -= worn.quantity;
    }
    if (carried === 0) continue;
    const to = container === "inventory" ? container : containerKind(container);
    const draft = drafts.get(to) ?? new Draft(world, emptyHoldings(), to);
    drafts.set(to, draft);
    draft.put({ itemId, quantity: carried, data });
    items.push({ itemId, quantity: carried, data, to });
  }
  for (const [kind, draft] of drafts) {
    if (!draft.fits)
      return refuse(
        "inventory_full",
        `The loadout doesn't fit in ${slotRules(world, kind).slots} ${containerOf(kind)} slots`,
      );
  }
  return { ok: true, items };
}
