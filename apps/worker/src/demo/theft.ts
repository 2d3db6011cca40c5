// A hacked account, for staff to trace: its valuables pass through two mules, who sell one to an honest buyer.
import { type Command, type ItemStack, MAX_STACK } from "@sexton/protocol";
import { countUnits } from "@sexton/sim";
import type { Actor } from "./actor.ts";
import type { Script, Stage } from "./stage.ts";

const FIRST_AFTER_TICKS = 60;
const TICKS_BETWEEN = 1000; // 10 min
const MIN_PLAYERS = 6;
const MOST_WORN_ITEMS = 3;
const TRIES = 30;

/** The game's reason for the first step, by which a newcomer finds it in the ledger. */
export const THEFT_REASON = "one-sided trade";

export class Thefts {
  #dueTick: number;

  constructor({ world, bots }: Stage) {
    this.#dueTick = bots.length < MIN_PLAYERS ? Number.POSITIVE_INFINITY : world.tick + FIRST_AFTER_TICKS;
  }

  /** Robs this player, if a theft is due and they are worth it. */
  *befall(victim: Actor): Script {
    const { world, playerId } = victim;
    if (world.tick < this.#dueTick) return;
    const worn = dearestWorn(victim);
    const mule = worn.length > 1 ? victim.findCompany() : undefined;
    if (!mule || mule.freeSlots <= worn.length) return;
    this.#dueTick = world.tick + TICKS_BETWEEN;

    const money = moneyFor(mule, victim, MAX_STACK);
    const gear = between(victim, mule, worn).map((move) => ({ ...move, fromContainer: "equipment" }));
    yield [{ type: "item.exchange", moves: [...gear, ...between(victim, mule, money)], reason: THEFT_REASON }];

    const half = Math.floor((money[0]?.quantity ?? 0) / 2);
    const fence = yield* deal(mule, [playerId], (other) =>
      between(mule, other, [...stillCarried(mule, worn), ...moneyFor(other, mule, half)]),
    );
    if (!fence) return;
    yield* deal(fence, [playerId, mule.playerId], (buyer) => {
      const sold = stillCarried(fence, worn).slice(0, 1);
      const price = moneyFor(fence, buyer, Math.ceil(world.catalog.items.get(sold[0]?.itemId ?? "")?.value ?? 0));
      return price.length === 0 ? [] : [...between(fence, buyer, sold), ...between(buyer, fence, price)];
    });
  }
}

const between = (giver: Actor, receiver: Actor, items: ItemStack[]) =>
  items.map((item) => ({ from: giver.playerId, to: receiver.playerId, ...item }));

function dearestWorn({ player, world }: Actor): ItemStack[] {
  return Object.values(player.holdings.equipment)
    .flatMap(({ itemId }) => world.catalog.items.get(itemId) ?? [])
    .filter(({ tradeable, stackable }) => tradeable && !stackable)
    .sort((one, other) => other.value - one.value)
    .slice(0, MOST_WORN_ITEMS)
    .map(({ id }) => ({ itemId: id, quantity: 1 }));
}

const stillCarried = ({ player }: Actor, items: ItemStack[]) =>
  items.filter(({ itemId }) => countUnits(player.holdings.inventory, itemId) > 0);

/** As much as the giver carries and the receiver has room for, up to `most`. */
function moneyFor(receiver: Actor, giver: Actor, most: number): ItemStack[] {
  const itemId = giver.stage.goods.currency?.id;
  if (itemId === undefined) return [];
  const quantity = Math.min(most, countUnits(giver.player.holdings.inventory, itemId), receiver.roomFor(itemId));
  return quantity > 0 ? [{ itemId, quantity }] : [];
}

/** The giver has a life of their own, so this waits until they and someone new are free to trade, and returns who. */
function* deal(
  giver: Actor,
  involved: string[],
  movesWith: (other: Actor) => ReturnType<typeof between>,
): Generator<Command[], Actor | undefined, undefined> {
  const { stage, bot } = giver;
  for (let tries = 0; tries < TRIES; tries++) {
    yield* giver.wait(1, 3);
    const other = stage.active(bot) && stage.claim(bot) ? giver.findCompany() : undefined;
    if (!other || involved.includes(other.playerId)) continue;
    const moves = movesWith(other);
    if (moves.length === 0 || other.freeSlots < moves.length) continue;
    yield [{ type: "item.exchange", moves, reason: "trade" }];
    return other;
  }
  return undefined;
}
