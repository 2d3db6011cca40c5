import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { catchUpHoldings, emptyHoldings } from "../ledger/holdings.ts";
import { exchange, grant, STAFF, TestWorld, WITH_CONTAINERS } from "../testing/index.ts";

const slots = (list) => Object.fromEntries(list.map(({ slot, itemId }) => [slot, itemId]));
const lastTold = (world) => world.eventsOf("HOLDINGS_CHANGED").at(-1);

describe("a slot", () => {
  test("keeps its item, and a hole is filled first while the list stays in order of arrival", () => {
    const world = new TestWorld();
    const playerId = world.join({ shark: 2, bones: 1 });
    world.ok({ type: "item.consume", playerId, itemId: "shark", quantity: 1 }, grant(playerId, "coins"));
    expect(world.player(playerId).inventory.map(({ slot, itemId }) => [slot, itemId])).toEqual([
      [1, "shark"],
      [2, "bones"],
      [0, "coins"],
    ]);
  });

  test("that doesn't hold what was clicked gives nothing else", () => {
    const world = new TestWorld();
    const playerId = world.join({ bronze_sword: 2, bones: 1 });
    const sword = { playerId, itemId: "bronze_sword" };
    expect(world.refusal({ type: "item.consume", ...sword, quantity: 1, slot: 2 })).toBe("not_held");
    expect(world.refusal({ type: "item.drop", ...sword, quantity: 2, slot: 0 })).toBe("not_held");
    expect(world.refusal({ type: "item.equip", ...sword, slot: 9 })).toBe("not_held");
  });

  test("goes to what the item in it displaces", () => {
    const world = new TestWorld();
    const playerId = world.join({ bronze_sword: 1 });
    world.ok(
      { type: "item.equip", playerId, itemId: "bronze_sword" },
      grant(playerId, "shark", 27),
      grant(playerId, "great_axe"),
    );
    world.ok({ type: "item.equip", playerId, itemId: "great_axe", slot: 27 });
    expect(lastTold(world).slots).toEqual([
      { container: "equipment", slot: "weapon", item: { itemId: "great_axe", quantity: 1 } },
      { container: "inventory", slot: 27, item: { itemId: "bronze_sword", quantity: 1 } },
    ]);
  });

  test("can be swapped, which is told with no gain or loss, unless it is swapped back in the same tick", () => {
    const world = new TestWorld();
    const playerId = world.join({ shark: 1 });
    const arrange = (from, to) => ({ type: "item.arrange", playerId, from, to });
    expect([arrange(1, 0), arrange(0, 28), arrange(28, 0)].map((command) => world.refusal(command))).toEqual([
      "not_held",
      "not_found",
      "not_found",
    ]);
    expect(world.tick([arrange(0, 5), arrange(5, 0)]).events).toEqual([]);
    world.ok(arrange(0, 5));
    expect(lastTold(world)).toMatchObject({
      changes: [],
      slots: [
        { slot: 0, item: null },
        { slot: 5, item: { itemId: "shark" } },
      ],
    });
  });
});

describe("a container", () => {
  const deposit = (playerId, itemId, quantity, toContainer = "bank") =>
    exchange({ from: playerId, to: playerId, toContainer, itemId, quantity });
  const withdraw = (playerId, itemId, quantity) =>
    exchange({ from: playerId, fromContainer: "bank", to: playerId, itemId, quantity });

  test("that stacks everything gives unstackables back singly, and no more than fit", () => {
    const world = new TestWorld(WITH_CONTAINERS);
    const playerId = world.join({ shark: 20 });
    world.ok(deposit(playerId, "shark", 20), grant(playerId, "shark", 2_000_000_000, { container: "bank" }));
    expect(world.refusal(withdraw(playerId, "shark", 2_000_000_000))).toBe("inventory_full");
    expect(world.refusal(grant(playerId, "shark", 2_000_000_000, { container: "bank" }))).toBe("inventory_full");
    expect(world.refusal({ type: "item.drop", playerId, itemId: "shark", quantity: 2001, container: "bank" })).toBe(
      "invalid_command",
    );
    world.ok(withdraw(playerId, "shark", 2));
    expect(slots(world.player(playerId).inventory)).toEqual({ 0: "shark", 1: "shark" });
  });

  test.each(["vault", "constructor", "delivery", "equipment"])("named %s takes nothing", (name) => {
    const world = new TestWorld(WITH_CONTAINERS);
    expect(world.refusal(deposit(world.join({ shark: 1 }), "shark", 1, name))).toBe("not_found");
  });

  test.each([
    ["leaves the rules", {}],
    ["starts to drop", { bank: { slots: 1, stackAll: false, onDeath: "drop" } }],
  ])("that %s keeps its piles through a death, and is still a source", (_change, containers) => {
    const world = new TestWorld(WITH_CONTAINERS);
    const playerId = world.join();
    world.ok(grant(playerId, "shark", 1000, { container: "bank" }));
    world.restartWith({ rules: { containers } });
    world.kill(playerId);
    world.advance(5);
    world.ok(withdraw(playerId, "shark", 3));
    expect(world.player(playerId).containers.bank).toEqual([{ itemId: "shark", quantity: 997, slot: 0 }]);
  });

  test("is searched by a reclaim", () => {
    const world = new TestWorld(WITH_CONTAINERS);
    const { playerId, deathId } = world.bury();
    world.ok({ type: "staff.restore", deathId, ...STAFF });
    world.ok(deposit(playerId, "coins", 50_000), { type: "staff.reclaim", deathId, ...STAFF });
    expect(world.player(playerId).containers.bank).toEqual([]);
  });
});

test("whatever is played, no slot is shared, and both the events and the ledger lead to the slots that are held", () => {
  const playerId = fc.constantFrom("player-1", "player-2");
  const itemId = fc.constantFrom("bronze_sword", "great_axe", "bronze_shield", "arrows", "coins");
  const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
  const slot = fc.nat(7);
  const container = maybe(fc.constantFrom("bank", "bag", "equipment"));
  const held = { playerId, itemId, quantity: fc.constantFrom(1, 1, 2, 30) };
  const command = (type, fields) => fc.record({ type: fc.constant(type), ...fields });
  const { playerId: _, ...item } = held;
  const move = fc.record({
    from: playerId,
    to: playerId,
    ...item,
    fromContainer: container,
    fromSlot: maybe(slot),
    toContainer: container,
  });
  const commands = fc.oneof(
    {
      weight: 4,
      arbitrary: command("item.grant", { ...held, container, data: maybe(fc.record({ wear: fc.nat(9) })) }),
    },
    {
      weight: 4,
      arbitrary: command("item.exchange", {
        reason: fc.constant("trade"),
        moves: fc.array(move, { minLength: 1, maxLength: 2 }),
      }),
    },
    command("item.consume", { ...held, container, slot: maybe(slot) }),
    command("item.drop", { ...held, container, slot: maybe(slot) }),
    command("item.equip", { playerId, itemId, slot: maybe(slot) }),
    command("item.arrange", { playerId, container, from: slot, to: slot }),
    command("player.kill", { playerId }),
    command("gravestone.loot", {
      playerId,
      gravestoneId: fc.constantFrom("gravestone_1", "gravestone_2"),
      equip: fc.boolean(),
    }),
  );
  const property = fc.property(
    fc.array(fc.array(commands, { minLength: 4, maxLength: 12 }), { minLength: 20, maxLength: 30 }),
    (ticks) => {
      const world = new TestWorld({ rules: { ...WITH_CONTAINERS.rules, inventorySlots: 100 } });
      const players = [world.join(), world.join()];
      const ledger = ticks.flatMap((batch) => world.tick(batch).ledger);
      for (const id of players) {
        const { inventory, equipment, containers } = world.player(id);
        const views = Object.entries({ inventory, ...containers }).flatMap(([name, list]) =>
          list.map(({ slot, ...item }) => [`${name} ${slot}`, item]),
        );
        const held = [...views, ...Object.entries(equipment).map(([slot, item]) => [`equipment ${slot}`, item])];
        const told = new Map(
          world
            .eventsOf("HOLDINGS_CHANGED")
            .filter(({ to }) => to === id)
            .flatMap((event) => event.slots.map(({ container, slot, item }) => [`${container} ${slot}`, item])),
        );
        expect(new Map(held).size).toBe(held.length);
        expect(new Map([...told].filter(([, item]) => item))).toEqual(new Map(held));

        const rebuilt = emptyHoldings();
        catchUpHoldings(rebuilt, id, ledger);
        expect(rebuilt).toEqual({ ...world.world.players.get(id).holdings, containers: undefined });
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("holdings that were stored without slots are numbered in their list's order, before any later entry", () => {
  const unit = (itemId) => ({ itemId, quantity: 1, stacked: false });
  const consumed = (itemId, transaction) => ({
    ...unit(itemId),
    fromKind: "inventory",
    fromId: "p",
    toKind: "sink",
    toId: "consumed",
    transaction,
  });
  const holdings = { ...emptyHoldings(), inventory: ["shark", "bones", "great_axe"].map(unit) };
  catchUpHoldings(holdings, "p", [consumed("shark"), consumed("bones", 9)]);
  expect(slots(holdings.inventory)).toEqual({ 1: "great_axe" });
});
