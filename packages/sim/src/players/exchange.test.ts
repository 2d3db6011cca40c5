import { describe, expect, test } from "vitest";
import { TestWorld } from "../testing/index.ts";

const exchange = (...moves) => ({ type: "item.exchange", moves, reason: "trade" });

function traders() {
  const world = new TestWorld();
  const [a, b] = [world.join({ shark: 28 }), world.join({ bones: 28 })];
  const sharks = { from: a, to: b, itemId: "shark", quantity: 2 };
  const bones = { from: b, to: a, itemId: "bones", quantity: 2 };
  return { world, a, b, sharks, bones };
}

describe("an exchange", () => {
  test("judges room on the outcome, so two full inventories can swap", () => {
    const { world, a, b, sharks, bones } = traders();
    world.ok(exchange(sharks, bones));
    expect([world.owned(a), world.owned(b)]).toEqual([
      { shark: 26, bones: 2 },
      { bones: 26, shark: 2 },
    ]);
  });

  test("makes none of its moves when one can't be made", () => {
    const { world, a, b, sharks, bones } = traders();
    const withAlso = (move) => world.refusal(exchange(sharks, bones, { itemId: "coins", quantity: 1, ...move }));
    expect(
      [
        { from: b },
        { to: a },
        { to: "nobody" },
        { to: a, itemId: "hat" },
        { to: a, itemId: "shark", quantity: 2 ** 31 - 1 },
      ].map(withAlso),
    ).toEqual(["not_held", "inventory_full", "not_found", "not_found", "inventory_full"]);
  });

  test("needs each giver to hold the sum of its part beforehand", () => {
    const { world, a, b, sharks } = traders();
    expect(world.refusal(exchange(sharks, { from: b, to: a, itemId: "shark", quantity: 2 }))).toBe("not_held");
    const half = { from: a, itemId: "shark", quantity: 15 };
    expect(world.refusal(exchange(half, half))).toBe("not_held");
  });

  test("takes from and gives to the game under its reason", () => {
    const { world, a } = traders();
    const { ledger } = world.tick([
      exchange({ to: a, itemId: "coins", quantity: 800 }, { from: a, itemId: "shark", quantity: 1 }),
    ]);
    expect(ledger).toMatchObject([
      { fromKind: "source", toId: a, reason: "trade" },
      { fromId: a, toKind: "sink", reason: "trade" },
    ]);
  });

  test("works for offline players, but not for dead ones", () => {
    const { world, b, sharks, bones } = traders();
    world.ok({ type: "world.disconnectAll" });
    world.ok(exchange(sharks, bones));
    world.kill(b);
    expect(world.refusal(exchange(sharks))).toBe("player_dead");
  });

  test("refuses a move that goes nowhere", () => {
    const { world, a } = traders();
    for (const ends of [{}, { from: a, to: a }])
      expect(world.refusal(exchange({ ...ends, itemId: "shark", quantity: 1 }))).toBe("invalid_command");
  });
});

test("an exchange may pass through twice an inventory's size on its way to a result that fits", () => {
  const world = new TestWorld();
  const playerId = world.join({ shark: 28 });
  const swap = (quantity) => ({
    type: "item.exchange",
    reason: "swap",
    moves: [
      { to: playerId, itemId: "bones", quantity },
      { from: playerId, itemId: "shark", quantity: 28 },
    ],
  });
  expect(world.refusal(swap(29))).toBe("inventory_full");
  world.ok(swap(28));
  expect(world.owned(playerId)).toEqual({ bones: 28 });
});
