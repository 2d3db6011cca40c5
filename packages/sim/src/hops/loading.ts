// Moves items between a player and the cargo of a transfer or a parcel.
import { MAX_STACK } from "@sexton/protocol";
import type { PlayerAccount } from "../ledger/accounts.ts";
import { type Destination, deliveryOf, source } from "../ledger/accounts.ts";
import { type HoldingKind, slotOf } from "../ledger/entry.ts";
import { parcelsIn } from "../ledger/holdings.ts";
import { firstStackOf } from "../ledger/lists.ts";
import { arrivesStacked, move } from "../ledger/move.ts";
import type { Player, SlottedParcel } from "../world/records.ts";
import type { World } from "../world/world.ts";
import type { Cargo, Place } from "./cargo.ts";

/** Moves all of `places`, which the player holds. */
export function moveOut(world: World, player: Player, places: readonly Place[], to: Destination, reason: string): void {
  for (const [kind, entries] of places)
    for (const entry of entries) move(world, { kind, player, slot: entry.slot }, to, entry, reason);
}

/**
 * Puts each entry where it was, so the player must hold nothing outside their delivery, unless the cargo is all for
 * that. A slot or a container that the rules here lack is filled too, as one is kept when the rules change.
 */
export function moveIn(world: World, player: Player, cargo: Cargo, from: "hop" | "parcel", reason: string): void {
  learnItems(world, cargo);
  for (const [kind, entries] of cargo.places)
    for (const entry of entries)
      move(world, source(from, entry.stacked), accountFor(world, player, kind, entry), entry, reason);
}

function accountFor(world: World, player: Player, kind: HoldingKind, entry: SlottedParcel): PlayerAccount {
  if (kind === "delivery" || slotOf(kind)) return { kind, player };
  // Entries that were apart may share a stack under this world's rules.
  const stack = entry.instanceId === undefined && firstStackOf(parcelsIn(player.holdings, kind), entry.itemId);
  if (stack && stack.quantity + entry.quantity > MAX_STACK) return deliveryOf(player);
  const isLooseStack = entry.quantity > 1 && !arrivesStacked(world, entry);
  return { kind, player, slot: entry.slot, ...(isLooseStack && { stackAll: true }) };
}

/** Like items that left the manifests, they can be held, traded and restored, and the game can't create more. */
function learnItems(world: World, { definitions }: Cargo): void {
  const unknown = definitions.filter(({ id }) => !world.catalog.items.has(id));
  if (unknown.length === 0) return;
  const items = new Map(world.catalog.items);
  for (const definition of unknown) {
    const item = { ...definition, retired: true as const };
    items.set(item.id, item);
    world.journal.learnedItems.push(item);
  }
  world.catalog = { ...world.catalog, items };
}
