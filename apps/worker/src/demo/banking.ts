// Getting, wearing, selling and trading things.
import { type Command, EQUIPMENT_SLOTS, type EquipmentSlot, type ItemStack, MAX_STACK } from "@sexton/protocol";
import { countUnits, type ItemDefinition } from "@sexton/sim";
import type { Actor } from "./actor.ts";
import { slotOf } from "./goods.ts";
import type { Script } from "./stage.ts";

const MAX_KINDS_SOLD = 20;
const SHOP_PAYS_FRACTION = 0.6;
const MAX_POCKET_MONEY = 250_000;

/** From the player's bank if it has any, and else from the game. */
function withdraw(actor: Actor, item: ItemDefinition | undefined, wanted: number): Command[] {
  const { dice, playerId, stage } = actor;
  const { bank, charged } = stage.goods;
  const quantity = item ? Math.min(wanted, actor.roomFor(item.id)) : 0;
  if (!item || quantity < 1) return [];
  const move = { to: playerId, itemId: item.id, quantity };
  const banked = countUnits(actor.heldIn(bank), item.id);
  if (banked > 0) {
    const moves = [{ ...move, from: playerId, fromContainer: bank, quantity: Math.min(quantity, banked) }];
    return [{ type: "item.exchange", moves, reason: "bank withdrawal" }];
  }
  const moves = [charged.has(item.id) ? { ...move, quantity: 1, data: { charges: dice.between(20, 120) } } : move];
  return [{ type: "item.exchange", moves, reason: bank === undefined ? "bank withdrawal" : "shop purchase" }];
}

export function* walkToBank(actor: Actor): Script {
  const { atlas } = actor.stage;
  yield* actor.travelTo(atlas.near(atlas.bank, 3));
}

export function* withdrawFood(actor: Actor, quantity: number): Script {
  yield withdraw(actor, actor.afford(actor.stage.goods.food), quantity);
}

/** Fills most empty equipment slots, from the inventory or the bank if it can, and takes food and money for the road. */
export function* gearUp(actor: Actor): Script {
  const { dice, playerId, stage } = actor;
  yield* walkToBank(actor);
  for (const slot of EQUIPMENT_SLOTS) {
    if (actor.player.holdings.equipment[slot]) continue;
    const owned = actor.carried().find((item) => slotOf(item) === slot);
    const item = owned ?? (dice.chance(0.7) ? chooseGear(actor, slot) : undefined);
    if (!item || needsAFullHand(actor, item) || actor.freeSlots === 0) continue;
    const fetched = owned ? [] : withdraw(actor, item, item.stackable ? dice.between(20, 400) : 1);
    yield [...fetched, { type: "item.equip", playerId, itemId: item.id }];
  }
  yield* withdrawFood(actor, Math.min(dice.between(2, 8), actor.freeSlots - 12));
  const sundry = dice.pick(stage.goods.sundries);
  yield withdraw(actor, sundry, sundry?.stackable ? dice.between(5, 120) : 1);
  const pocketMoney = Math.ceil(MAX_POCKET_MONEY ** (0.4 + 0.6 * actor.bot.wealth) * dice.fraction());
  yield withdraw(actor, stage.goods.currency, pocketMoney - moneyOf(actor));
}

function chooseGear(actor: Actor, slot: EquipmentSlot): ItemDefinition | undefined {
  const { bank, gear } = actor.stage.goods;
  const banked = actor.heldIn(bank).flatMap(({ itemId }) => actor.world.catalog.items.get(itemId) ?? []);
  return banked.find((item) => slotOf(item) === slot) ?? actor.afford(gear.get(slot) ?? []);
}

function needsAFullHand({ player, world }: Actor, { equipSlot }: ItemDefinition): boolean {
  const { weapon, shield } = player.holdings.equipment;
  if (equipSlot === "2h") return shield !== undefined;
  return equipSlot === "shield" && world.catalog.items.get(weapon?.itemId ?? "")?.equipSlot === "2h";
}

function moneyOf({ player, stage: { goods } }: Actor): number {
  return goods.currency ? countUnits(player.holdings.inventory, goods.currency.id) : 0;
}

/** Banks or sells what is in the inventory and the looting bag, money aside. */
export function* unload(actor: Actor): Script {
  const { dice, playerId, stage } = actor;
  const { currency, bag } = stage.goods;
  yield* walkToBank(actor);
  yield deposit(actor, stockOf(actor.heldIn(bag)), bag);
  const slot = dice.pick(EQUIPMENT_SLOTS);
  if (slot && actor.player.holdings.equipment[slot] && actor.freeSlots > 0) {
    yield [{ type: "item.unequip", playerId, slot }];
  }

  const selling = currency !== undefined && dice.chance(0.4);
  const definitionOf = (itemId: string) => actor.world.catalog.items.get(itemId);
  const stock = stockOf(actor.player.holdings.inventory)
    .filter(({ itemId }) => itemId !== currency?.id && (!selling || definitionOf(itemId)?.tradeable))
    .slice(0, MAX_KINDS_SOLD);
  if (!selling || stock.length === 0) return yield deposit(actor, stock);
  const worth = stock.reduce((sum, { itemId, quantity }) => sum + quantity * (definitionOf(itemId)?.value ?? 0), 0);
  const price = Math.min(Math.floor(worth * SHOP_PAYS_FRACTION), MAX_STACK - moneyOf(actor));
  const payment = price > 0 ? [{ to: playerId, itemId: currency.id, quantity: price }] : [];
  const moves = [...stock.map((item) => ({ from: playerId, ...item })), ...payment];
  yield [{ type: "item.exchange", moves, reason: "shop sale" }];
}

/** How many of each item, with data or without. */
function stockOf(held: readonly ItemStack[]): ItemStack[] {
  return [...new Set(held.map(({ itemId }) => itemId))].map((itemId) => ({
    itemId,
    quantity: countUnits(held, itemId),
  }));
}

/** The game takes the items if the world has no bank, or if this one may be too full for them. */
function deposit(actor: Actor, stock: ItemStack[], fromContainer?: string): Command[] {
  if (stock.length === 0) return [];
  const { playerId, player, stage } = actor;
  const { bank } = stage.goods;
  const entries = fromContainer === undefined ? player.holdings.inventory : actor.heldIn(fromContainer);
  const fits = bank !== undefined && actor.freeSlotsIn(bank) >= entries.length;
  const moves = stock.map((item) => ({
    ...item,
    from: playerId,
    fromContainer,
    ...(fits && { to: playerId, toContainer: bank }),
  }));
  return [{ type: "item.exchange", moves, reason: "bank deposit" }];
}

/** Sells one thing to another player, for what they can pay. */
export function* trade(seller: Actor): Script {
  const { currency } = seller.stage.goods;
  yield* walkToBank(seller);
  yield* seller.wait(2, 10);
  const item = seller.dice.pick(seller.carried().filter((held) => held.tradeable && held !== currency));
  const buyer = item && seller.findCompany();
  if (!item || !buyer || buyer.roomFor(item.id) === 0) return;
  const moves = [{ from: seller.playerId, to: buyer.playerId, itemId: item.id, quantity: 1 }];
  const price = currency ? Math.min(Math.ceil(item.value), moneyOf(buyer), seller.roomFor(currency.id)) : 0;
  if (currency && price > 0) {
    moves.push({ from: buyer.playerId, to: seller.playerId, itemId: currency.id, quantity: price });
  }
  yield [{ type: "item.exchange", moves, reason: "trade" }];
}
