// The refusals that many commands share. Each returns undefined when there is no objection.
import { type Refusal, refuse } from "../commands/results.ts";
import type { Subject } from "../events/emit.ts";
import { countUnits } from "../ledger/parcels.ts";
import type { ItemStack, Player } from "../world/records.ts";

export function refuseIfDead({ playerId, deathId }: Player): Refusal | undefined {
  return deathId === null ? undefined : refuse("player_dead", `${JSON.stringify(playerId)} is dead`);
}

export function refuseIfOffline({ playerId, online }: Player): Refusal | undefined {
  return online ? undefined : refuse("player_offline", `${JSON.stringify(playerId)} is offline`);
}

/** Only an online, living player acts in the world. */
export function refuseIfInactive(player: Player): Refusal | undefined {
  return refuseIfDead(player) ?? refuseIfOffline(player);
}

export function refuseIfNotHeld({ playerId, holdings }: Player, { itemId, quantity }: ItemStack): Refusal | undefined {
  const held = countUnits(holdings.inventory, itemId);
  if (held >= quantity) return undefined;
  return refuse(
    "not_held",
    `${JSON.stringify(playerId)} has ${held} of ${JSON.stringify(itemId)} in their inventory, not ${quantity}`,
  );
}

export function refuseIfMixed(one: Subject, other: Subject): Refusal | undefined {
  return one.test === other.test ? undefined : refuse("protected", "Test deaths are kept apart from the real world");
}

export function inventoryFull({ playerId }: Pick<Player, "playerId">): Refusal {
  return refuse("inventory_full", `There is not enough room in the inventory of ${JSON.stringify(playerId)}`);
}
