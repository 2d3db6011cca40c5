// A stack's lots, which keep each death's units apart inside a merged stack.
import type { Shipment } from "../ledger/parcels.ts";
import { isAlike, toParcel } from "../ledger/parcels.ts";
import { assert, mustGet } from "../world/assert.ts";
import type { GroundStack } from "../world/records.ts";
import type { World } from "../world/world.ts";

export function putLot(world: World, stack: GroundStack, shipment: Shipment): void {
  const { quantity, deathId } = shipment;
  assert(isAlike(stack, shipment), "a ground stack holds one item");
  stack.quantity += quantity;
  world.journal.changed.groundStacks.add(stack);

  const newest = stack.lots.at(-1);
  if (newest && newest.deathId === deathId) {
    newest.quantity += quantity;
    return;
  }
  const isListed = stack.lots.some((earlier) => earlier.deathId === deathId);
  const lot = deathId === undefined ? { quantity } : { quantity, deathId };
  // Nearly every stack has one lot, and a push onto an empty list reserves room for 17.
  if (newest) stack.lots.push(lot);
  else stack.lots = [lot];
  if (deathId !== undefined && !isListed) mustGet(world.deaths, deathId).groundItemIds.push(stack.entityId);
}

/** Takes the oldest units, or with `onlyDeathId` the oldest of that death. */
export function takeLots(
  world: World,
  stack: GroundStack,
  quantity: number,
  onlyDeathId: string | undefined,
): Shipment[] {
  const taken: Shipment[] = [];
  let wanted = quantity;
  for (const lot of stack.lots) {
    if (wanted === 0) break;
    if (onlyDeathId !== undefined && lot.deathId !== onlyDeathId) continue;
    const units = Math.min(wanted, lot.quantity);
    wanted -= units;
    lot.quantity -= units;
    const shipment: Shipment = toParcel(stack, units);
    shipment.deathId = lot.deathId;
    taken.push(shipment);
  }
  assert(wanted === 0, "a ground stack can't give more units than it holds");

  stack.lots = stack.lots.filter((lot) => lot.quantity > 0);
  stack.quantity -= quantity;
  world.journal.changed.groundStacks.add(stack);
  if (taken.some(({ deathId }) => deathId !== undefined)) releaseDeaths(world, stack, taken);
  return taken;
}

/** Takes the stack off the list of each death that has no units left in it. */
function releaseDeaths(world: World, { entityId, lots }: GroundStack, taken: readonly Shipment[]): void {
  const remaining = new Set(lots.map(({ deathId }) => deathId));
  for (const { deathId } of taken) {
    if (deathId === undefined || remaining.has(deathId)) continue;
    const death = mustGet(world.deaths, deathId);
    death.groundItemIds = death.groundItemIds.filter((other) => other !== entityId);
  }
}

export function unitsOfDeath({ lots }: GroundStack, deathId: string): number {
  return lots.reduce((sum, lot) => sum + (lot.deathId === deathId ? lot.quantity : 0), 0);
}
