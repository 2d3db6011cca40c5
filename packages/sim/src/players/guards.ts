// The refusals that many commands share. Each returns undefined when there is no objection.

import type { ItemStack } from "@sexton/protocol";
import { notFound, type Refusal, refuse } from "@sexton/protocol";
import { isCreatable } from "../catalog/catalog.ts";
import type { Subject } from "../events/emit.ts";
import type { HoldingKind } from "../ledger/entry.ts";
import { containerOf } from "../ledger/entry.ts";
import { mustGet } from "../world/assert.ts";
import type { Player } from "../world/records.ts";
import type { World } from "../world/world.ts";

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

export function refuseIfMixed(one: Subject, other: Subject): Refusal | undefined {
  return one.test === other.test ? undefined : refuse("protected", "Test deaths are kept apart from the real world");
}

/** For a staff command that names what was shown, and finds something else in its place. */
export function refuseIfChanged<T>(shown: T | undefined, now: T | null, message: string): Refusal | undefined {
  return shown === undefined || now === null || shown === now ? undefined : refuse("preview_changed", message);
}

/** URLs fold these out of a path, even percent-encoded, so a new record with such an id could never be read. */
export function refuseIfDots(field: string, id: string): Refusal | undefined {
  return id === "." || id === ".." ? refuse("invalid_command", `${field}: "${id}" can't be part of a URL`) : undefined;
}

export function inventoryFull({ playerId }: Pick<Player, "playerId">, kind: HoldingKind = "inventory"): Refusal {
  return refuse(
    "inventory_full",
    `There is not enough room in the ${containerOf(kind)} of ${JSON.stringify(playerId)}`,
  );
}

/** For a new unit that is to have its own data. Its item must be known. */
export function refuseIfBadData({ catalog }: World, { itemId, quantity, data }: ItemStack): Refusal | undefined {
  if (data === undefined) return undefined;
  if (quantity !== 1)
    return refuse("invalid_command", `data: needs a quantity of 1 of ${JSON.stringify(itemId)}, not ${quantity}`);
  const { stackable } = mustGet(catalog.items, itemId);
  return stackable
    ? refuse("invalid_command", `data: ${JSON.stringify(itemId)} stacks, so it can't have any`)
    : undefined;
}

/** For units that the game is to create. */
export function refuseIfNotCreatable(world: World, item: ItemStack): Refusal | undefined {
  return isCreatable(world.catalog, item.itemId) ? refuseIfBadData(world, item) : notFound("item", item.itemId);
}
