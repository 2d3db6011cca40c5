// What commands will cost, judged before they run, so that a request and a tick can be bounded.

import type { ItemStack } from "@sexton/protocol";
import { type Command, EQUIPMENT_SLOTS, MAX_CONTAINER_SLOTS, MAX_SPAWN_UNITS, MAX_WORK } from "@sexton/protocol";
import type { CatalogIndex, LootEntry, LootTable } from "../catalog/catalog.ts";
import { own } from "../ledger/holdings.ts";
import { lootEntriesOf } from "../loot/tables.ts";
import type { Input } from "./validate.ts";

/**
 * A larger inventory is priced as one of this size, so that 2,000 kills fit a request under any rules. What they move is
 * already in memory, so they can't make much from little.
 */
const ORDINARY_SLOTS = 28;
/** A command that visits every player can't be sized from its own fields. */
const EVERY_PLAYER = 2000;
/** How many entries of a loot table can be read in about the time that it takes to move a stack. */
const ENTRIES_PER_UNIT = 50;

/** A unit's data is written to the log, the ledger, its holder's row and the events. */
const DATA_WORK = 3;

/** A transfer's or a parcel's shortest entry is longer than this, and the longest transfer still fits a request. */
export const SEALED_LENGTH_PER_WORK = 48;

type Units = Pick<ItemStack, "itemId" | "quantity"> & { data?: unknown };

/** No command counts for more than the limit, so that any one can be sent. */
export function workOf(catalog: CatalogIndex, inputs: readonly Input[]): number {
  return sum(inputs, (input) => (input.type === "rejected" ? 1 : Math.min(MAX_WORK, 1 + stacksMoved(catalog, input))));
}

function stacksMoved(catalog: CatalogIndex, command: Command): number {
  const inventorySlots = Math.min(catalog.rules.inventorySlots, ORDINARY_SLOTS);
  const fullLoad = inventorySlots + EQUIPMENT_SLOTS.length;
  /** Each unit of an unstackable item takes a slot, except where everything stacks. */
  const stacksIn = (container: string | undefined, item: Units) => {
    if (container === undefined || container === "inventory")
      return stacksOf(catalog, item, catalog.rules.inventorySlots);
    // One that has left the rules is still a source, of unknown size.
    const { slots = MAX_CONTAINER_SLOTS, stackAll = container === "equipment" } =
      own(catalog.rules.containers, container) ?? {};
    return stacksOf(catalog, item, stackAll ? 1 : slots);
  };
  switch (command.type) {
    case "player.join":
    case "player.rename":
    case "player.leave":
    case "player.move":
    case "duel.start":
    case "duel.end":
    case "resource.place":
    case "resource.remove":
    case "staff.endDuel":
    case "staff.extendGravestone":
    case "staff.respawnResource":
    case "staff.learnHop":
    case "staff.voidHop":
    case "staff.liftFence":
      return 0;
    case "player.transferIn":
    case "staff.finishHop":
      return Math.ceil(command.transfer.length / SEALED_LENGTH_PER_WORK);
    case "staff.receiveParcel":
    case "staff.learnParcel":
      return Math.ceil(command.parcel.length / SEALED_LENGTH_PER_WORK);
    case "item.equip":
    case "item.unequip":
    case "item.pickup":
    case "ground.remove":
      return 1;
    case "item.arrange":
      return 2;
    case "item.update":
      return 1 + DATA_WORK;
    case "player.import": {
      const { inventory = [], equipment = {}, containers = {} } = command;
      const lists = [
        ["inventory", inventory],
        ["equipment", Object.values(equipment)],
        ...Object.entries(containers),
      ] as const;
      return sum(lists, ([container, entries]) => sum(entries, (entry) => stacksIn(container, entry)));
    }
    case "item.grant":
    case "item.consume":
      return stacksIn(command.container, command);
    case "item.drop":
      // What was one stack in a bank lands as single units.
      return (command.container ?? "inventory") === "inventory"
        ? stacksIn("inventory", command)
        : stacksOf(catalog, command, MAX_CONTAINER_SLOTS);
    case "player.kill":
    case "player.respawn":
    case "delivery.claim":
    case "gravestone.open":
    case "gravestone.loot":
    case "staff.forceRespawn":
    case "staff.clearLock":
    case "staff.restore":
    case "staff.reclaim":
    // These move all that is stored for the player, which whoever has the storage prices too.
    case "player.transferOut":
    case "staff.retireCopy":
    case "staff.reviveCopy":
    case "staff.takeBackHop":
    case "staff.sendParcel":
      return fullLoad;
    case "item.exchange":
      return sum(command.moves, (move) =>
        Math.max(
          stacksIn(move.from === undefined ? move.toContainer : move.fromContainer, move),
          stacksIn(move.to === undefined ? move.fromContainer : move.toContainer, move),
        ),
      );
    case "ground.spawn":
      return stacksOf(catalog, command, MAX_SPAWN_UNITS);
    case "mob.kill":
      return stacksOfLoot(catalog, command.npcId);
    case "resource.gather":
      return inventorySlots;
    case "staff.compensate":
      return command.items.length;
    case "staff.testDeath": {
      const stacksOfThose = (contained: boolean) =>
        sum(command.loadout, (entry) =>
          (entry.container !== undefined) === contained ? stacksIn(entry.container, entry) : 0,
        );
      return command.loadout.length + Math.min(fullLoad, stacksOfThose(false)) + 2 * stacksOfThose(true);
    }
    case "staff.confiscate":
      return sum(command.items, (item) => stacksOf(catalog, item, MAX_CONTAINER_SLOTS));
    case "staff.erasePlayer":
    case "world.disconnectAll":
      return EVERY_PLAYER;
  }
}

/** Each unit of an unstackable item is a stack of its own, up to the `most` that the command can move. */
function stacksOf({ items }: CatalogIndex, { itemId, quantity, data }: Units, most: number): number {
  if (data !== undefined) return 1 + DATA_WORK;
  return items.get(itemId)?.stackable === false ? Math.min(quantity, most) : 1;
}

function stacksOfLoot(catalog: CatalogIndex, npcId: string): number {
  const npc = catalog.npcs.get(npcId);
  return npc ? Math.ceil(meanStacks(catalog, npc)) : 0;
}

/** Each entry counts at its odds, since only many kills together can come near the limit. */
function meanStacks(catalog: CatalogIndex, { always, weighted, chanced }: LootTable): number {
  const stacks = (entry: LootEntry) =>
    "table" in entry
      ? entry.rolls * workOfRoll(catalog, entry.table)
      : stacksOf(catalog, { itemId: entry.itemId, quantity: entry.maxQuantity }, MAX_SPAWN_UNITS);
  const totalWeight = sum(weighted, ({ weight }) => weight) || 1;
  return (
    sum(always, stacks) +
    sum(weighted, (entry) => stacks(entry) * entry.weight) / totalWeight +
    sum(chanced, (entry) => stacks(entry) * entry.chance)
  );
}

/** Many entries can name one table, so each is priced once for a catalog. */
const rollPrices = new WeakMap<CatalogIndex, Map<string, number>>();

/** A roll reads every entry of its table, which is work even when nothing drops. */
function workOfRoll(catalog: CatalogIndex, tableId: string): number {
  const table = catalog.lootTables.get(tableId);
  if (!table) return 0;
  const prices = rollPrices.get(catalog) ?? new Map<string, number>();
  rollPrices.set(catalog, prices);
  const price =
    prices.get(tableId) ?? (1 + lootEntriesOf(table).length) / ENTRIES_PER_UNIT + meanStacks(catalog, table);
  prices.set(tableId, price);
  return price;
}

function sum<T>(list: readonly T[], amountOf: (entry: T) => number): number {
  return list.reduce((total, entry) => total + amountOf(entry), 0);
}
