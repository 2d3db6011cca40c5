// A stack's lots, which keep each death's units apart inside a merged stack.
import type { Shipment } from "../ledger/move.ts";
import { assert, mustGet } from "../world/assert.ts";
import type { GroundStack } from "../world/records.ts";
import type { World } from "../world/world.ts";

export function putLot(world: World, stack: GroundStack, { itemId, quantity, deathId }: Shipment): void {
  assert(stack.itemId === itemId, "a ground stack holds one item");
  stack.quantity += quantity;
  world.journal.changed.groundStacks.add(stack);

  const newest = stack.lots.at(-1);
  if (newest && newest.deathId === deathId) {
    newest.quantity += quantity;
    return;
  }
  const lot = deathId === undefined ? { quantity } : { quantity, deathId };
  // Nearly every stack has one lot, and a push onto an empty list reserves room for 17.
  if (newest) stack.lots.push(lot);
  else stack.lots = [lot];
  if (deathId === undefined) return;
  const { groundItemIds } = mustGet(world.deaths, deathId);
  if (!groundItemIds.includes(stack.entityId)) groundItemIds.push(stack.entityId);
}

/** Takes the oldest units, or with `onlyDeathId` the oldest of that death. */
export function takeLots(
  world: World,
  stack: GroundStack,
  quantity: number,
  onlyDeathId: string | undefined,
): Shipment[] {
  const { itemId, stacked, lots } = stack;
  const taken: Shipment[] = [];
  let wanted = quantity;
  for (let index = 0; wanted > 0; index++) {
    const lot = lots[index];
    assert(lot, "a ground stack can't give more units than it holds");
    const { deathId } = lot;
    if (onlyDeathId !== undefined && deathId !== onlyDeathId) continue;
    const units = Math.min(wanted, lot.quantity);
    wanted -= units;
    lot.quantity -= units;
    taken.push({ itemId, quantity: units, stacked, deathId });
    if (lot.quantity > 0) continue;

    lots.splice(index--, 1);
    if (deathId !== undefined && unitsOfDeath(stack, deathId) === 0) {
      const death = mustGet(world.deaths, deathId);
      death.groundItemIds = death.groundItemIds.filter((entityId) => entityId !== stack.entityId);
    }
  }
  stack.quantity -= quantity;
  world.journal.changed.groundStacks.add(stack);
  return taken;
}

export function unitsOfDeath({ lots }: GroundStack, deathId: string): number {
  return lots.reduce((sum, lot) => sum + (lot.deathId === deathId ? lot.quantity : 0), 0);
}
