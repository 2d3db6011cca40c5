import { notFound, type Result } from "../commands/results.ts";
import type { CommandOf } from "../commands/schemas.ts";
import { withFate } from "../death/fates.ts";
import { afterTaking } from "../gravestones/lifetime.ts";
import { groundSerial } from "../ground/ids.ts";
import { unitsOfDeath } from "../ground/lots.ts";
import { removeStackIfEmpty, tellViewers } from "../ground/piles.ts";
import { deliveryOf, type Origin, source } from "../ledger/accounts.ts";
import { move } from "../ledger/move.ts";
import { copyParcels, countUnits } from "../ledger/parcels.ts";
import { mustGet } from "../world/assert.ts";
import type { Death, ItemStack } from "../world/records.ts";
import type { World } from "../world/world.ts";
import { planRestore } from "./restore-plan.ts";

export function restoreDeath(world: World, command: CommandOf<"staff.restore">): Result<"staff.restore"> {
  const death = world.deaths.get(command.deathId);
  if (!death) return notFound("death", command.deathId);
  const unknown = command.items?.find(({ itemId }) => !world.catalog.items.has(itemId));
  if (unknown) return notFound("item", unknown.itemId);
  const plan = planRestore(death, command);
  if (!plan.ok || command.dryRun) return plan;

  moveToOwner(world, death, plan.moved, "restore");
  remake(world, death, plan.recreated, "recreated");
  remake(world, death, plan.minted, "minted");
  return plan;
}

/** Sends units that still exist to the owner's delivery: from the lock, then the gravestone, then the ground. */
export function moveToOwner(world: World, death: Death, items: readonly ItemStack[], reason: string): void {
  const { deathId } = death;
  const sendUpTo = sender(world, death, items, reason);

  for (const parcel of copyParcels(death.lock?.held ?? [])) sendUpTo({ kind: "lock", death }, parcel);

  if (death.gravestoneId !== null) {
    const gravestone = mustGet(world.gravestones, death.gravestoneId);
    const sent = copyParcels(gravestone.items).map((parcel) => sendUpTo({ kind: "gravestone", gravestone }, parcel));
    if (sent.some((units) => units > 0)) afterTaking(world, gravestone, "staff");
  }

  for (const entityId of [...death.groundItemIds]) {
    const stack = mustGet(world.groundStacks, groundSerial(entityId));
    const { itemId } = stack;
    const quantity = sendUpTo({ kind: "ground", stack }, { itemId, quantity: unitsOfDeath(stack, deathId) });
    if (quantity === 0) continue;
    removeStackIfEmpty(world, stack);
    tellViewers(world, stack, { type: "ITEM_REMOVED", entityId, itemId, quantity, remaining: stack.quantity, deathId });
  }
}

/** Makes new units in place of destroyed or taken ones, stacked as those were. */
function remake(world: World, death: Death, items: readonly ItemStack[], how: "recreated" | "minted"): void {
  const sendUpTo = sender(world, death, items, "restore");
  for (const lost of copyParcels(withFate(death, how === "minted" ? "taken" : "destroyed")))
    sendUpTo(source(how, lost.stacked), lost);
}

/** Gives a function that sends the owner as much of what an account offers as `items` still calls for. */
function sender(world: World, death: Death, items: readonly ItemStack[], reason: string) {
  const delivery = deliveryOf(mustGet(world.players, death.playerId));
  const sent: ItemStack[] = [];
  return (from: Origin, { itemId, quantity: offered }: ItemStack): number => {
    const quantity = Math.min(offered, countUnits(items, itemId) - countUnits(sent, itemId));
    if (quantity === 0) return 0;
    move(world, from, delivery, { itemId, quantity }, reason, death.deathId);
    sent.push({ itemId, quantity });
    return quantity;
  };
}
