// Getting, wearing, selling and trading things.
import { type Command, countUnits, EQUIPMENT_SLOTS, type ItemDefinition, MAX_STACK, totalItems } from "@sexton/sim";
import type { Actor } from "./actor.ts";
import { slotOf } from "./goods.ts";
import type { Script } from "./stage.ts";

const MAX_KINDS_SOLD = 20;
const SHOP_PAYS_FRACTION = 0.6;
const MAX_POCKET_MONEY = 250_000;

function withdraw(actor: Actor, item: ItemDefinition | undefined, wanted: number): Command[] {
  const quantity = item ? Math.min(wanted, actor.roomFor(item.id)) : 0;
  if (!item || quantity < 1) return [];
  const moves = [{ to: actor.playerId, itemId: item.id, quantity }];
  return [{ type: "item.exchange", moves, reason: "bank withdrawal" }];
}

export function* walkToBank(actor: Actor): Script {
  const { atlas } = actor.stage;
  yield* actor.travelTo(atlas.near(atlas.bank, 3));
}

export function* withdrawFood(actor: Actor, quantity: number): Script {
  yield withdraw(actor, actor.afford(actor.stage.goods.food), quantity);
}

/** Fills most empty equipment slots, from the inventory if it can, and takes food and money for the road. */
export function* gearUp(actor: Actor): Script {
  const { dice, playerId, stage } = actor;
  yield* walkToBank(actor);
  for (const slot of EQUIPMENT_SLOTS) {
    if (actor.player.holdings.equipment[slot]) continue;
    const owned = actor.carried().find((item) => slotOf(item) === slot);
    const item = owned ?? (dice.chance(0.7) ? actor.afford(stage.goods.gear.get(slot) ?? []) : undefined);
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

function needsAFullHand({ player, world }: Actor, { equipSlot }: ItemDefinition): boolean {
  const { weapon, shield } = player.holdings.equipment;
  if (equipSlot === "2h") return shield !== undefined;
  return equipSlot === "shield" && world.catalog.items.get(weapon?.itemId ?? "")?.equipSlot === "2h";
}

function moneyOf({ player, stage: { goods } }: Actor): number {
  return goods.currency ? countUnits(player.holdings.inventory, goods.currency.id) : 0;
}

/** Banks or sells what is in the inventory, money aside. */
export function* unload(actor: Actor): Script {
  const { dice, playerId, stage } = actor;
  const { currency } = stage.goods;
  yield* walkToBank(actor);
  const slot = dice.pick(EQUIPMENT_SLOTS);
  if (slot && actor.player.holdings.equipment[slot] && actor.freeSlots > 0) {
    yield [{ type: "item.unequip", playerId, slot }];
  }

  const selling = currency !== undefined && dice.chance(0.4);
  const definitionOf = (itemId: string) => actor.world.catalog.items.get(itemId);
  const stock = totalItems(actor.player.holdings.inventory)
    .filter(({ itemId }) => itemId !== currency?.id && (!selling || definitionOf(itemId)?.tradeable))
    .slice(0, MAX_KINDS_SOLD);
  if (stock.length === 0) return;
  const worth = stock.reduce((sum, { itemId, quantity }) => sum + quantity * (definitionOf(itemId)?.value ?? 0), 0);
  const price = Math.min(Math.floor(worth * SHOP_PAYS_FRACTION), MAX_STACK - moneyOf(actor));
  const payment = selling && price > 0 ? [{ to: playerId, itemId: currency.id, quantity: price }] : [];
  const moves = [...stock.map((item) => ({ from: playerId, ...item })), ...payment];
  yield [{ type: "item.exchange", moves, reason: selling ? "shop sale" : "bank deposit" }];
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
