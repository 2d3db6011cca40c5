// What a death keeps, destroys, locks and drops.

import type { DeathRules } from "@sexton/protocol";
import type { ItemDefinition } from "../catalog/catalog.ts";
import { isBound } from "../catalog/catalog.ts";
import { scatterDeathItems } from "../ground/death-drops.ts";
import type { Destination } from "../ledger/accounts.ts";
import { holdingOf, sink, slotRules } from "../ledger/accounts.ts";
import type { HoldingKind } from "../ledger/entry.ts";
import { containerOf, isContainerKind } from "../ledger/entry.ts";
import { kindsOf, parcelsIn } from "../ledger/holdings.ts";
import { putInBulk } from "../ledger/lists.ts";
import { arrivesStacked, move } from "../ledger/move.ts";
import { copyParcels, toParcel, totalItems } from "../ledger/parcels.ts";
import { mustGet } from "../world/assert.ts";
import { groupBy } from "../world/order.ts";
import type { Death, DeathLock, Parcel, Player } from "../world/records.ts";
import type { World } from "../world/world.ts";
import { chooseKept } from "./keep.ts";

interface Carried extends Parcel {
  kind: HoldingKind;
}

/** What a death takes, in the order that breaks ties in value. The delivery is not carried. */
export function carriedBy(world: World, { holdings }: Player, withContainers = true): Carried[] {
  const carried: Carried[] = [];
  for (const kind of kindsOf(holdings)) {
    const isContainer = isContainerKind(kind);
    if (kind === "delivery" || (isContainer && !(withContainers && slotRules(world, kind).onDeath === "drop")))
      continue;
    for (const parcel of parcelsIn(holdings, kind)) {
      // Left from when the container stacked everything. A million loose units can't be laid on the ground.
      if (isContainer && parcel.quantity > 1 && !arrivesStacked(world, parcel)) continue;
      const { itemId, quantity, stacked, instanceId } = parcel;
      carried.push(instanceId === undefined ? { itemId, quantity, stacked, kind } : { kind, ...toParcel(parcel) });
    }
  }
  return carried;
}

export function inBulk(parcels: readonly Parcel[]): Parcel[] {
  const bulk: Parcel[] = [];
  for (const parcel of parcels) putInBulk(bulk, parcel);
  return bulk;
}

/** `itemsKept` is the kill's own count, if it gave one. */
export function divideItems(
  world: World,
  player: Player,
  death: Death,
  lock: DeathLock,
  itemsKept: number | undefined,
): void {
  const { catalog } = world;
  const isSafe = death.zoneType === "SAFE_AREA";
  const send = (entry: Carried, to: Destination) =>
    move(world, holdingOf(player, entry.kind), to, entry, "death", death.deathId);

  const carried = carriedBy(world, player);
  const byRule = groupBy(carried, ({ itemId }) => mustGet(catalog.items, itemId).onDeath);
  const rules = rulesApplied(world, death, carried, byRule, itemsKept);
  if (rules) lock.rules = rules;
  const worn = Object.entries(player.holdings.equipment);
  if (isSafe && worn.length > 0) {
    lock.worn = Object.fromEntries(
      worn.map(([slot, { itemId, quantity, instanceId }]) => [
        slot,
        instanceId ? { itemId, quantity, instanceId } : { itemId, quantity },
      ]),
    );
  }

  const candidates = (byRule.get(undefined) ?? []).filter(({ kind }) => !isContainerKind(kind));
  const count = itemsKept ?? (isSafe ? catalog.rules.itemsKeptOnDeath : 0);
  const kept = [...chooseKept(catalog, candidates, count), ...(byRule.get("keep") ?? [])];
  const destroyed = byRule.get("destroy") ?? [];
  for (const entry of kept) send(entry, { kind: "kept", death });
  for (const entry of destroyed) send(entry, sink("on_death"));
  lock.keptItems = copyParcels(lock.heldKept);

  const rest = kept.length + destroyed.length > 0 ? carriedBy(world, player) : carried;
  const loads = [...groupBy(rest, ({ kind }) => kind)].map(([kind, parcels]) => ({
    from: holdingOf(player, kind),
    parcels,
  }));
  if (isSafe) {
    for (const { from, parcels } of loads) {
      for (const item of totalItems(parcels)) move(world, from, { kind: "lock", death }, item, "death", death.deathId);
    }
    lock.items = copyParcels(lock.held);
  } else {
    lock.items = inBulk(rest);
    scatterDeathItems(world, death, loads, { ownerId: death.killerId ?? death.playerId, reason: "death" });
  }
}

/** Undefined for a death that only the zone and `itemsKeptOnDeath` decide. */
function rulesApplied(
  { catalog }: World,
  { zoneType }: Death,
  carried: Carried[],
  byRule: Map<ItemDefinition["onDeath"], Carried[]>,
  itemsKept: number | undefined,
): DeathRules | undefined {
  const idsOf = (entries: Carried[] = []) => entries.map(({ itemId }) => itemId);
  const lists = {
    alwaysKept: idsOf(byRule.get("keep")),
    alwaysDestroyed: idsOf(byRule.get("destroy")),
    bound: idsOf(byRule.get(undefined)).filter((itemId) => isBound(catalog, itemId)),
    droppedContainers: carried.filter(({ kind }) => isContainerKind(kind)).map(({ kind }) => containerOf(kind)),
  };
  const rules: DeathRules = Object.fromEntries(
    Object.entries(lists).flatMap(([name, list]) => (list.length > 0 ? [[name, [...new Set(list)]]] : [])),
  );
  if (itemsKept !== undefined) rules.itemsKept = itemsKept;
  if (catalog.rules.gravestonePausesOffline && zoneType === "SAFE_AREA") rules.gravestonePausesOffline = true;
  return Object.keys(rules).length > 0 ? rules : undefined;
}
