import { describe, expect, test } from "vitest";
import { DROPPED, itemsOf, KEPT, LOADOUT, STAFF, TestWorld, TOWN, WILDERNESS } from "../testing/index.ts";

const testDeath = (units, position, rest = {}) => ({
  type: "staff.testDeath",
  loadout: itemsOf(units),
  position,
  ...STAFF,
  ...rest,
});
const spawn = (itemId, quantity) => ({ type: "ground.spawn", itemId, quantity, position: WILDERNESS });

describe("a test death", () => {
  test("takes the ordinary path, and its player leaves once it is settled", () => {
    const world = new TestWorld();
    const { playerId, deathId } = world.ok(testDeath(LOADOUT, TOWN));
    world.advance(5);
    expect([world.player(playerId).online, world.fates(deathId)]).toEqual([true, { kept: KEPT, gravestone: DROPPED }]);
    world.advance(700);
    expect([world.player(playerId).online, world.fates(deathId)]).toEqual([false, { kept: KEPT, destroyed: DROPPED }]);
  });

  test("has events for the server only, and is left out of the snapshot", () => {
    const world = new TestWorld();
    world.ok(testDeath(LOADOUT, TOWN), testDeath(LOADOUT, WILDERNESS));
    world.advance(5);
    expect(world.snapshot()).toMatchObject({ players: [], gravestones: [], groundItems: [] });
    world.advance(700);
    expect(new Set(world.events.map((event) => `${event.audience} ${event.test}`))).toEqual(new Set(["server true"]));
  });

  test("never shows or gives its items to a real player, not even to its killer", () => {
    const world = new TestWorld();
    const killerId = world.join();
    const { deathId } = world.ok(testDeath({ shark: 1 }, WILDERNESS, { killerId }), testDeath(LOADOUT, TOWN));
    for (const ticks of [5, 120]) {
      world.advance(ticks);
      expect(world.pile(WILDERNESS, killerId).items).toEqual([]);
      expect(
        world.refusal({ type: "item.pickup", playerId: killerId, entityId: world.stackOf("shark", WILDERNESS) }),
      ).toBe("protected");
    }
    const { gravestoneId } = world.death(deathId).gravestone;
    expect(world.refusal({ type: "gravestone.open", playerId: killerId, gravestoneId })).toBe("protected");
  });

  test("has stacks that never merge with, evict or count against real ones", () => {
    const world = new TestWorld({ rules: { maxPileSize: 2, maxGroundItems: 2, lootProtectionTicks: 0 } });
    world.ok(spawn("coins", 1), testDeath({ coins: 10, shark: 1 }, WILDERNESS), spawn("bones", 1));
    expect(world.pile(WILDERNESS).items.map(({ itemId, quantity }) => `${quantity} ${itemId}`)).toEqual([
      "1 bones",
      "1 shark",
      "10 coins",
      "1 coins",
    ]);
  });

  test("has a player who can't take real items, or trade with, duel or kill a real player", () => {
    const world = new TestWorld();
    const real = world.join({ bones: 1 });
    const { playerId } = world.ok(testDeath(LOADOUT, TOWN));
    world.ok({ type: "player.respawn", playerId }, spawn("bones", 1), {
      type: "resource.place",
      nodeId: "rock",
      resourceId: "copper_rock",
      position: TOWN,
    });
    const attempts = [
      { type: "item.pickup", playerId, entityId: world.stackOf("bones", WILDERNESS) },
      { type: "resource.gather", playerId, nodeId: "rock" },
      { type: "item.exchange", reason: "gift", moves: [{ from: playerId, to: real, itemId: "shark", quantity: 1 }] },
      { type: "duel.start", playerIds: [playerId, real] },
      { type: "player.kill", playerId: real, killerId: playerId },
    ];
    expect(attempts.map((command) => world.refusal(command))).toEqual(attempts.map(() => "protected"));
  });

  test("keeps whatever its player drops, kills or is spawned off the real ground", () => {
    const world = new TestWorld();
    const { playerId } = world.ok(testDeath(LOADOUT, TOWN));
    world.ok(
      { type: "player.respawn", playerId },
      { type: "item.drop", playerId, itemId: "shark", quantity: 1 },
      { type: "mob.kill", npcId: "goblin", position: TOWN, killerId: playerId },
      { ...spawn("bones", 1), ownerId: playerId },
    );
    expect([world.world.groundStacks.size, world.snapshot().groundItems]).toEqual([4, []]);
  });

  test("can be staged offline or in a duel", () => {
    const world = new TestWorld();
    const offline = world.ok(testDeath(LOADOUT, TOWN, { offline: true }));
    const duel = world.ok(testDeath(LOADOUT, WILDERNESS, { inDuel: true }));
    world.advance(20);
    expect([offline, duel].map(({ playerId }) => world.player(playerId).dead)).toEqual([true, true]);
    world.ok({ type: "staff.endDuel", playerId: duel.playerId, ...STAFF });
    expect([world.player(duel.playerId).online, world.fates(duel.deathId)]).toEqual([false, { kept: LOADOUT }]);
  });

  test("refuses a loadout that no player could carry or wear", () => {
    const world = new TestWorld();
    const wearing = (...itemIds) => itemIds.map((itemId) => ({ itemId, quantity: 1, equipped: true }));
    const loadouts = [
      itemsOf({ shark: 29 }),
      itemsOf({ hat: 1 }),
      wearing("shark"),
      wearing("great_axe", "bronze_shield"),
    ];
    expect(loadouts.map((loadout) => world.refusal(testDeath({}, TOWN, { loadout })))).toEqual([
      "inventory_full",
      "not_found",
      "not_equippable",
      "invalid_command",
    ]);
  });
});
