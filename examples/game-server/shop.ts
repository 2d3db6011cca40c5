import type { SextonClient } from "sexton/client";

const PRICES = { yew_longbow: 1500, steel_arrow: 20 };

/** One exchange, so nobody pays for goods that don't fit, or gets goods without paying. */
export function buy(sexton: SextonClient, playerId: string, itemId: keyof typeof PRICES, quantity: number) {
  return sexton.send({
    type: "item.exchange",
    // A move with no `to` goes to the game, and one with no `from` comes from it.
    moves: [
      { from: playerId, itemId: "coins", quantity: PRICES[itemId] * quantity },
      { to: playerId, itemId, quantity },
    ],
    reason: "general store",
  });
}
