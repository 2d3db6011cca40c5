import { describe, expect, test } from "vitest";
import {
  exchange,
  grant,
  KEPT,
  LOADOUT,
  STAFF,
  TestWorld,
  TOWN,
  tally,
  WILDERNESS,
  WITH_CONTAINERS,
} from "../testing/index.ts";

const special = {
  ...WITH_CONTAINERS,
  items: { bones: { onDeath: "keep" }, great_axe: { onDeath: "destroy", value: 1e6 } },
};

test.each([
  [TOWN, 0, {}],
  [TOWN, 4, { ...KEPT, shark: 2 }],
  [WILDERNESS, 1, { dragon_scimitar: 1 }],
])("a kill's own count decides what is kept: %j, %i", (position, itemsKept, kept) => {
  const world = new TestWorld();
  const playerId = world.join(LOADOUT, position);
  const deathId = world.kill(playerId, { itemsKept });
  world.advance(5);
  expect([world.owned(playerId), world.death(deathId).rules]).toEqual([kept, { itemsKept }]);
});

test("an item's own rule comes first, a bag's contents are never among the most valuable, and the death says so", () => {
  const world = new TestWorld(special);
  const playerId = world.join({ bones: 1, great_axe: 1, coins: 5 });
  world.ok(
    grant(playerId, "dragon_scimitar", 1, { container: "bag" }),
    grant(playerId, "shark", 9, { container: "bank" }),
  );
  const deathId = world.kill(playerId);
  expect(world.fates(deathId)).toEqual({
    kept: { coins: 3, bones: 1 },
    destroyed: { great_axe: 1 },
    locked: { coins: 2, dragon_scimitar: 1 },
  });
  expect(world.death(deathId).rules).toEqual({
    alwaysKept: ["bones"],
    alwaysDestroyed: ["great_axe"],
    droppedContainers: ["bag"],
  });
  expect(tally(world.ok({ type: "staff.restore", deathId, ...STAFF }).recreated)).toEqual({ great_axe: 1 });
});

test("no rule touches a death in the arena", () => {
  const world = new TestWorld(special);
  const playerId = world.join({ great_axe: 1 });
  world.ok(grant(playerId, "shark", 1, { container: "bag" }));
  const deathId = world.kill(playerId, { zoneType: "DUEL_ARENA", itemsKept: 0 });
  expect([world.owned(playerId), world.death(deathId).rules]).toEqual([{ great_axe: 1, shark: 1 }, undefined]);
});

describe("a bound untradeable", () => {
  const bound = { rules: { bindUntradeables: true } };

  test.each([TOWN, WILDERNESS])("is its owner's until it despawns, whoever killed them: %j", (position) => {
    const world = new TestWorld(bound);
    const [playerId, killerId] = [world.join({ quest_key: 1 }, position), world.join({}, position)];
    expect(world.refusal(exchange({ from: playerId, to: killerId, itemId: "quest_key", quantity: 1 }))).toBe(
      "untradeable",
    );
    const deathId = world.kill(playerId, { killerId, itemsKept: 0 });
    while (!world.fates(deathId).destroyed) {
      expect(world.pile(position, killerId).items).toEqual([]);
      world.advance(1);
    }
    expect(world.eventsOf("ITEM_DROPPED")).toMatchObject([{ to: playerId }]);
  });

  test("that fell before the rule was set is never revealed", () => {
    const world = new TestWorld();
    world.ok({ type: "item.drop", playerId: world.join({ quest_key: 1 }), itemId: "quest_key", quantity: 1 });
    world.restartWith(bound);
    world.advance(310);
    expect([world.eventsOf("ITEM_REVEALED").length, world.eventsOf("ITEM_DESPAWNED").length]).toEqual([0, 1]);
    const [, { quantity, lootProtectionTick, despawnTick }] = world.eventsOf("ITEM_DROPPED");
    expect([quantity, lootProtectionTick]).toEqual([0, despawnTick + 1]);
  });
});

test("a loot with `equip` wears again what was worn, kept or not, where the slot is free", () => {
  const world = new TestWorld({ rules: { itemsKeptOnDeath: 4 } });
  const gear = { dragon_scimitar: 1, bronze_shield: 1, goblin_mail: 1, arrows: 50 };
  const playerId = world.join(gear);
  world.ok(
    ...Object.keys(gear).map((itemId) => ({ type: "item.equip", playerId, itemId })),
    grant(playerId, "bones", 28),
  );
  const deathId = world.kill(playerId);
  world.advance(5);
  world.ok({
    type: "gravestone.loot",
    playerId,
    gravestoneId: world.death(deathId).gravestone.gravestoneId,
    equip: true,
  });
  const { inventory, equipment } = world.player(playerId);
  expect([tally(inventory), tally(Object.values(equipment))]).toEqual([{ bones: 28 }, gear]);
});

test("a gravestone ages only while its owner is online or the rule is off, through restarts", () => {
  const patient = { rules: { gravestonePausesOffline: true } };
  const world = new TestWorld(patient);
  const { playerId, deathId, expiresAtTick } = world.bury();
  world.ok({ type: "player.leave", playerId });
  world.restartWith(patient);
  world.advance(999);
  expect(world.death(deathId).gravestone.paused).toBe(true);
  world.ok({ type: "player.join", playerId }, { type: "player.leave", playerId });
  world.restartWith({});
  world.advanceTo(expiresAtTick + 999);
  expect(world.death(deathId).gravestone).toMatchObject({ expiresAtTick: expiresAtTick + 1000 });
  world.advance(1);
  expect([world.death(deathId).gravestone, world.eventsOf("GRAVESTONE_WARNING").length]).toEqual([null, 1]);
});
