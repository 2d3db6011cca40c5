import { describe, expect, test } from "vitest";
import { TestWorld } from "../testing/index.ts";

function wearer(units) {
  const world = new TestWorld();
  const playerId = world.join(units);
  const equip = (itemId) => ({ type: "item.equip", playerId, itemId });
  const worn = () =>
    Object.fromEntries(
      Object.entries(world.player(playerId).equipment).map(([slot, item]) => [slot, `${item.quantity} ${item.itemId}`]),
    );
  const fill = () =>
    world.ok({ type: "item.grant", playerId, itemId: "bones", quantity: 28 - world.player(playerId).inventory.length });
  return { world, playerId, equip, worn, fill };
}

describe("equipping", () => {
  test("moves one unit of an unstackable item", () => {
    const { world, playerId, equip, worn } = wearer({ bronze_sword: 2 });
    world.ok(equip("bronze_sword"));
    expect([worn(), world.player(playerId).inventory.length]).toEqual([{ weapon: "1 bronze_sword" }, 1]);
  });

  test("moves the whole stack of a stackable, adding to the same item and swapping out another", () => {
    const { world, playerId, equip, worn } = wearer({ arrows: 50, fire_arrows: 7 });
    world.ok(equip("arrows"), { type: "item.grant", playerId, itemId: "arrows", quantity: 5 }, equip("arrows"));
    expect(worn()).toEqual({ arrows: "55 arrows" });
    world.ok(equip("fire_arrows"));
    expect([worn(), world.player(playerId).inventory]).toEqual([
      { arrows: "7 fire_arrows" },
      [{ itemId: "arrows", quantity: 55, slot: 0 }],
    ]);
  });

  test("fills a worn stack to its limit and leaves the rest in the inventory", () => {
    const { world, playerId, equip } = wearer({ arrows: 2_147_483_640 });
    world.ok(equip("arrows"), { type: "item.grant", playerId, itemId: "arrows", quantity: 10 }, equip("arrows"));
    expect(world.player(playerId).inventory).toEqual([{ itemId: "arrows", quantity: 3, slot: 0 }]);
    expect(world.refusal(equip("arrows"))).toBe("inventory_full");
  });

  test("swaps even with a full inventory", () => {
    const { world, equip, worn, fill } = wearer({ bronze_sword: 1, dragon_scimitar: 1 });
    world.ok(equip("bronze_sword"));
    fill();
    world.ok(equip("dragon_scimitar"));
    expect(worn()).toEqual({ weapon: "1 dragon_scimitar" });
  });

  test("a two-handed weapon displaces the shield, and a shield displaces it", () => {
    const units = { bronze_sword: 1, bronze_shield: 1, great_axe: 1 };
    const { world, playerId, equip, worn } = wearer(units);
    world.ok(equip("bronze_sword"), equip("bronze_shield"), equip("great_axe"));
    expect(worn()).toEqual({ weapon: "1 great_axe" });
    world.ok(equip("bronze_shield"));
    expect([worn(), world.owned(playerId)]).toEqual([{ shield: "1 bronze_shield" }, units]);
  });

  test("is refused when two displaced items have one slot to go to", () => {
    const { world, equip, fill } = wearer({ bronze_sword: 1, bronze_shield: 1, great_axe: 1 });
    world.ok(equip("bronze_sword"), equip("bronze_shield"));
    fill();
    expect(world.refusal(equip("great_axe"))).toBe("inventory_full");
  });

  test("needs an item that is known, held and has a slot", () => {
    const { world, equip } = wearer({ shark: 1 });
    expect(["hat", "great_axe", "shark"].map((itemId) => world.refusal(equip(itemId)))).toEqual([
      "not_found",
      "not_held",
      "not_equippable",
    ]);
  });
});

test("unequipping needs something worn and room for all of it", () => {
  const { world, playerId, equip, worn, fill } = wearer({ bronze_sword: 1 });
  const unequip = { type: "item.unequip", playerId, slot: "weapon" };
  expect(world.refusal(unequip)).toBe("not_held");
  world.ok(equip("bronze_sword"));
  fill();
  expect(world.refusal(unequip)).toBe("inventory_full");
  world.ok({ type: "item.consume", playerId, itemId: "bones", quantity: 1 }, unequip);
  expect([worn(), world.owned(playerId)]).toEqual([{}, { bones: 27, bronze_sword: 1 }]);
});
