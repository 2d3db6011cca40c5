// The only code that changes where items are. Callers check first: nothing here refuses.

import type { ItemStack } from "@sexton/protocol";
import { applyToFates } from "../death/fates.ts";
import { putLot, takeLots } from "../ground/lots.ts";
import { noteChange } from "../players/live-players.ts";
import { assert, mustGet } from "../world/assert.ts";
import type { Death, Parcel } from "../world/records.ts";
import type { World } from "../world/world.ts";
import type { Destination, Origin, PlayerAccount } from "./accounts.ts";
import { accountId, slotRules } from "./accounts.ts";
import type { LedgerEntry } from "./entry.ts";
import { isContainerKind } from "./entry.ts";
import { alterHolding, putHolding, takeHolding } from "./holdings.ts";
import { putInBulk, take } from "./lists.ts";
import type { Shipment } from "./parcels.ts";
import { isAlike, toParcel } from "./parcels.ts";
import { watcherOf } from "./transaction.ts";

/**
 * Moves units that are like `item`, writes the ledger entries, and keeps the fates of any death that the units belong
 * to. With `deathId`, units that leave a player or a source become that death's, and a ground stack gives only that
 * death's lots.
 */
export function move(
  world: World,
  from: Origin,
  to: Destination,
  item: ItemStack,
  reason: string,
  deathId?: string,
): void {
  assert(Number.isSafeInteger(item.quantity) && item.quantity > 0, "a move is of a positive, whole number of units");
  for (const shipment of withdraw(world, from, item, deathId)) {
    if (to.kind === "ground") shipment.stacked = to.stack.stacked;
    else if (!shipment.stacked && to.kind !== "sink") shipment.stacked = arrivesStacked(world, shipment);
    deposit(world, to, shipment);

    const entry = record(world, from, to, shipment, reason);
    if (entry.deathId !== null) {
      const death = mustGet(world.deaths, entry.deathId);
      applyToFates(death, entry);
      world.journal.changed.deaths.add(death);
    }
  }
}

/** Changes units where they lie: swaps the slots of `from` and `to`, or without slots gives `parcel` its data. */
export function alter(
  world: World,
  from: PlayerAccount,
  toSlot: number | undefined,
  parcel: Parcel,
  reason: string,
): void {
  const entry = record(world, from, { ...from, slot: toSlot }, parcel, reason);
  alterHolding(from.player.holdings, from.kind, entry, watcherOf(world, from));
  noteHoldingChange(world, from);
}

/** What the game asked to create. With `data` it is given its id, so it must then be moved before another is made. */
export function newUnits(world: World, { itemId, quantity, data }: ItemStack): Parcel {
  if (data === undefined) return { itemId, quantity, stacked: false };
  const instanceId = `${world.runId}-${(world.counters.ledgerEntry + 1).toString(36)}`;
  return { itemId, quantity, stacked: false, instanceId, data };
}

function record(world: World, from: Origin, to: Destination, shipment: Shipment, reason: string): LedgerEntry {
  const id = ++world.counters.ledgerEntry;
  world.transaction.id ??= id;
  const entry: LedgerEntry = {
    id,
    tick: world.tick,
    timeMs: world.timeMs,
    itemId: shipment.itemId,
    quantity: shipment.quantity,
    stacked: shipment.stacked,
    fromKind: from.kind,
    fromId: accountId(from),
    toKind: to.kind,
    toId: accountId(to),
    reason,
    deathId: shipment.deathId ?? null,
    tileKey: tileOf(from) ?? tileOf(to),
    transaction: world.transaction.id,
  };
  if ("slot" in from && from.slot !== undefined) entry.fromSlot = from.slot;
  if ("slot" in to && to.slot !== undefined) entry.toSlot = to.slot;
  if (to.kind === "sink" && to.undoes !== undefined) entry.undoes = to.undoes;
  if (shipment.instanceId !== undefined) {
    entry.instanceId = shipment.instanceId;
    entry.data = shipment.data;
    if (from.kind === "source" && from.copyOf !== undefined) entry.copyOf = from.copyOf;
  }
  world.journal.ledger.push(entry);
  return entry;
}

function tileOf(account: Origin | Destination): string | null {
  return account.kind === "ground" ? account.stack.tileKey : null;
}

/** A stack stays one when its item stops stacking, and loose units stack once their item starts to. One with data never does. */
export function arrivesStacked(
  world: World,
  { itemId, stacked, data }: Pick<Parcel, "itemId" | "stacked" | "data">,
): boolean {
  return stacked || (data === undefined && mustGet(world.catalog.items, itemId).stackable);
}

function withdraw(world: World, from: Origin, item: ItemStack, deathId: string | undefined): Shipment[] {
  switch (from.kind) {
    case "source": {
      const { quantity, instanceId, data } = item;
      // Each command brings its own copy of the id. Sharing the catalog's saves memory, and speeds every later lookup.
      const itemId = mustGet(world.catalog.items, item.itemId).id;
      return ofDeath([toParcel({ itemId, quantity, stacked: from.stacked ?? false, instanceId, data })], deathId);
    }
    case "lock":
    case "kept":
      return ofDeath(take(contentsOfLock(from.death, from.kind), item), from.death.deathId);
    case "gravestone":
      world.journal.changed.gravestones.add(from.gravestone);
      return ofDeath(take(from.gravestone.items, item), from.gravestone.deathId);
    case "ground":
      assert(isAlike(from.stack, item), "a ground stack holds one item");
      return takeLots(world, from.stack, item.quantity, deathId);
    default:
      noteHoldingChange(world, from);
      return ofDeath(takeHolding(from.player.holdings, from.kind, item, from.slot, watcherOf(world, from)), deathId);
  }
}

function ofDeath(shipments: Shipment[], deathId: string | undefined): Shipment[] {
  for (const shipment of shipments) shipment.deathId = deathId;
  return shipments;
}

function deposit(world: World, to: Destination, shipment: Shipment): void {
  switch (to.kind) {
    case "sink":
      return;
    case "lock":
    case "kept":
      putInBulk(contentsOfLock(to.death, to.kind), shipment);
      return;
    case "gravestone":
      world.journal.changed.gravestones.add(to.gravestone);
      putInBulk(to.gravestone.items, shipment);
      return;
    case "ground":
      putLot(world, to.stack, shipment);
      return;
    default: {
      const { player, kind, slot } = to;
      putHolding(
        player.holdings,
        kind,
        shipment,
        { slot, stackAll: to.stackAll ?? slotRules(world, kind).stackAll },
        watcherOf(world, to),
      );
      if (slot === undefined && (kind === "inventory" || isContainerKind(kind))) world.transaction.arrivals.push(to);
      noteHoldingChange(world, to);
    }
  }
}

/** A container's changes are all in the journal's slots. */
function noteHoldingChange(world: World, { player, kind }: PlayerAccount): void {
  if (!isContainerKind(kind)) noteChange(world, player, "holdings");
}

export function contentsOfLock({ lock }: Death, part: "lock" | "kept"): Parcel[] {
  assert(lock, "only a death with a lock holds items");
  return part === "lock" ? lock.held : lock.heldKept;
}
