import type { CommandOf, ItemStack } from "@sexton/protocol";
import { notFound, type Result } from "@sexton/protocol";
import { withFate } from "../death/fates.ts";
import { afterTaking } from "../gravestones/lifetime.ts";
import { groundSerial } from "../ground/ids.ts";
import { unitsOfDeath } from "../ground/lots.ts";
import { removeStackIfEmpty, tellViewers } from "../ground/piles.ts";
import { deliveryOf, holdingOf, type Origin } from "../ledger/accounts.ts";
import { move, newUnits } from "../ledger/move.ts";
import { copyParcels, itemKey, toItem, totalsByKey } from "../ledger/parcels.ts";
import { assert, mustGet } from "../world/assert.ts";
import type { Death, Player } from "../world/records.ts";
import type { World } from "../world/world.ts";
import { restoreIdOf } from "./reclaim.ts";
import { planRestore } from "./restore-plan.ts";
import { Stock } from "./stock.ts";

export function restoreDeath(world: World, command: CommandOf<"staff.restore">): Result<"staff.restore"> {
  const death = world.deaths.get(command.deathId);
  if (!death) return notFound("death", command.deathId);
  const unknown = command.items?.find(({ itemId }) => !world.catalog.items.has(itemId));
  if (unknown) return notFound("item", unknown.itemId);
  const plan = planRestore(death, command, (playerId) => world.players.get(playerId)?.holdings);
  if (!plan.ok || command.dryRun) return plan;

  // What still stands comes first in the plan, so all of `moved` that can't be found there is the takers'.
  moveToOwner(world, death, plan.moved, "restore");
  for (const { playerId, items } of plan.takers ?? []) takeBack(world, death, mustGet(world.players, playerId), items);
  remake(world, death, plan.recreated, "recreated");
  remake(world, death, plan.minted, "minted");
  assert(world.transaction.id !== undefined, "a restore moves something");
  return { ...plan, restoreId: restoreIdOf(world.transaction.id) };
}

function takeBack(world: World, death: Death, taker: Player, items: readonly ItemStack[]): void {
  const sendUpTo = sender(world, death, items, "restore");
  const stock = new Stock(taker.holdings);
  for (const item of items.flatMap((wanted) => stock.pick(wanted))) sendUpTo(holdingOf(taker, item.from), item);
}

/** Sends units that still exist to the owner's delivery: from the lock, then the gravestone, then the ground. */
export function moveToOwner(world: World, death: Death, items: readonly ItemStack[], reason: string): void {
  takeStanding(world, death, sender(world, death, items, reason));
}

/** Offers `sendUpTo` all that stands of a death. It moves what it wants of each, and says how many units that was. */
export function takeStanding(world: World, death: Death, sendUpTo: (from: Origin, offered: ItemStack) => number): void {
  const { deathId } = death;
  for (const parcel of copyParcels(death.lock?.held ?? [])) sendUpTo({ kind: "lock", death }, parcel);

  if (death.gravestoneId !== null) {
    const gravestone = mustGet(world.gravestones, death.gravestoneId);
    const sent = copyParcels(gravestone.items).map((parcel) => sendUpTo({ kind: "gravestone", gravestone }, parcel));
    if (sent.some((units) => units > 0)) afterTaking(world, gravestone, "staff");
  }

  for (const entityId of [...death.groundItemIds]) {
    const stack = mustGet(world.groundStacks, groundSerial(entityId));
    const { itemId } = stack;
    const quantity = sendUpTo({ kind: "ground", stack }, toItem(stack, unitsOfDeath(stack, deathId)));
    if (quantity === 0) continue;
    removeStackIfEmpty(world, stack);
    tellViewers(world, stack, { type: "ITEM_REMOVED", entityId, itemId, quantity, remaining: stack.quantity, deathId });
  }
}

/** Makes new units in place of destroyed or taken ones, stacked as those were. A copy of a unit with an id gets its own. */
function remake(world: World, death: Death, items: readonly ItemStack[], how: "recreated" | "minted"): void {
  const sendUpTo = sender(world, death, items, "restore");
  for (const lost of copyParcels(withFate(death, how === "minted" ? "taken" : "destroyed")))
    sendUpTo(
      { kind: "source", name: how, stacked: lost.stacked, copyOf: how === "minted" ? lost.instanceId : undefined },
      lost,
    );
}

/** Gives a function that sends the owner as much of what an account offers as `items` still calls for. */
function sender(world: World, death: Death, items: readonly ItemStack[], reason: string) {
  const delivery = deliveryOf(mustGet(world.players, death.playerId));
  const wanted = totalsByKey(items);
  return (from: Origin, offered: ItemStack): number => {
    const left = wanted.get(itemKey(offered));
    const quantity = Math.min(offered.quantity, left?.quantity ?? 0);
    if (!left || quantity === 0) return 0;
    left.quantity -= quantity;
    const item = toItem(offered, quantity);
    const isCopy = from.kind === "source" && from.copyOf !== undefined;
    move(world, from, delivery, isCopy ? newUnits(world, item) : item, reason, death.deathId);
    return quantity;
  };
}
