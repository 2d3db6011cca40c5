import { COMMAND_TYPES, eventSchema, isVisibleTo, Sandbox, totalItems } from "@sexton/sim";
import { ARENA, LOADOUT, STAFF, TestWorld, TOWN, tinyCatalog, WILDERNESS } from "@sexton/sim/testing";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Mirror } from "./mirror.ts";

const PLAYERS = ["ann", "bob", "cy"];
const RULES = {
  itemsKeptOnDeath: 1,
  inventorySlots: 5,
  deathAnimationTicks: 1,
  staleLockTicks: 4,
  gravestoneTicks: 6,
  gravestoneWarningTicks: 2,
  groundDespawnTicks: 7,
  untradeableDespawnTicks: 3,
  lootProtectionTicks: 3,
  maxPileSize: 4,
  maxGroundItems: 9,
};
const ITEM_IDS = tinyCatalog().items.map(({ id }) => id);
const COMMON_ITEMS = ["coins", "coins", "arrows", "fire_arrows", "shark", "bronze_sword", "bronze_shield", "great_axe"];

/** Commands that mostly name things which exist, chosen by the numbers that fast-check supplies and shrinks. */
function commandFor({ world }, type, numbers) {
  let used = 0;
  const pick = (choices) => choices[numbers[used++ % numbers.length] % choices.length];
  const playerId = pick(PLAYERS);
  const other = pick(PLAYERS.filter((id) => id !== playerId));
  const position = pick([TOWN, TOWN, TOWN, WILDERNESS, WILDERNESS, ARENA]);
  const item = { itemId: pick([...COMMON_ITEMS, "quest_key"]), quantity: pick([1, 1, 2, 3]) };
  const held = { itemId: pick(world.players.get(playerId)?.holdings.inventory ?? [])?.itemId, quantity: 1 };
  const grave = pick([...world.gravestones.values()]);
  const deathId = `death_${Math.max(1, world.counters.death - pick([0, 0, 1, 2]))}`;
  const fields = {
    "player.join": { playerId, name: pick([undefined, "Renamed"]), position },
    "player.move": { playerId, position },
    "player.kill": { playerId, killerId: pick([undefined, other]) },
    "world.disconnectAll": {},
    "item.grant": { playerId, ...item, overflow: pick([undefined, "deliver"]) },
    "item.exchange": { moves: [{ from: playerId, to: other, ...held }], reason: "trade" },
    "item.consume": { playerId, ...held },
    "item.equip": { playerId, itemId: held.itemId },
    "item.unequip": { playerId, slot: pick(["weapon", "shield", "arrows"]) },
    "item.drop": { playerId, ...held },
    "item.pickup": { playerId, entityId: pick([...world.groundStacks.values()].map(({ entityId }) => entityId)) },
    "ground.spawn": { ...item, position, ownerId: pick([undefined, playerId]) },
    "gravestone.open": { playerId, gravestoneId: grave?.gravestoneId },
    "gravestone.loot": { playerId: grave?.playerId, gravestoneId: grave?.gravestoneId },
    "mob.kill": { npcId: "goblin", position, killerId: pick([undefined, playerId]) },
    "resource.place": { nodeId: pick(["north", "south"]), resourceId: "copper_rock", position },
    "resource.gather": { playerId, nodeId: pick(["north", "south"]) },
    "duel.start": { playerIds: [playerId, other] },
    "staff.clearLock": { deathId },
    "staff.extendGravestone": { gravestoneId: grave?.gravestoneId, ticks: 2 },
    "staff.respawnResource": { nodeId: "north" },
    "staff.restore": { deathId, includeTaken: true, items: pick([undefined, [{ itemId: "coins", quantity: 1 }]]) },
    "staff.reclaim": { deathId },
    "staff.compensate": { playerId, items: [item] },
    "staff.testDeath": {
      loadout: [item, { itemId: "shark", quantity: 2 }],
      position,
      killerId: pick([undefined, other]),
    },
  };
  return { type, ...(fields[type] ?? { playerId }), ...(type.startsWith("staff.") && STAFF) };
}

const OFTEN = ["player.join", "item.grant", "item.grant", "item.equip", "item.drop", "item.pickup", "player.kill"];
const intent = fc.tuple(
  fc.constantFrom(...COMMAND_TYPES, ...OFTEN, ...OFTEN, ...OFTEN),
  fc.array(fc.nat(719), { minLength: 12, maxLength: 12 }),
);
const play = fc.array(fc.array(intent, { maxLength: 6 }), { minLength: 1, maxLength: 60, size: "max" });

/** Plays random games, each watched by a new `watcher`, and fails unless they cause every kind of event between them. */
function forEachGame(watcher) {
  const seen = new Set();
  const game = fc.property(play, (ticks) => {
    const sandbox = new Sandbox(tinyCatalog({ rules: RULES }));
    const afterTick = watcher(sandbox);
    for (const intents of ticks) {
      const output = sandbox.tick(intents.map(([type, numbers]) => commandFor(sandbox, type, numbers)));
      for (const { type } of output.events) seen.add(type);
      // Through JSON, as a game would get them.
      afterTick(JSON.parse(JSON.stringify(output.events)), output.changed);
    }
  });
  fc.assert(game, { seed: 20_260_214, numRuns: 120 });
  const unseen = eventSchema.options.map(({ shape }) => shape.type.value).filter((type) => !seen.has(type));
  expect(unseen, "only a restart causes this one").toEqual(["DEATH_RECOVERED"]);
}

const sortedBy = (key, records) => [...records].sort((a, b) => a[key].localeCompare(b[key]));

function comparable({ players, gravestones, groundItems, resources }, tidy = (items) => items) {
  return {
    players: sortedBy("playerId", players).map(({ position: _position, inventory, delivery, ...player }) => ({
      ...player,
      inventory: sortedBy("itemId", tidy(inventory)),
      delivery: sortedBy("itemId", tidy(delivery)),
    })),
    gravestones: sortedBy("gravestoneId", gravestones),
    groundItems: [...groundItems],
    resources: sortedBy("nodeId", resources),
  };
}

function contentsOf({ players, gravestones, groundItems, resources }) {
  return comparable({
    players: players.values(),
    gravestones: gravestones.values(),
    groundItems: groundItems.values(),
    resources: resources.values(),
  });
}

describe("in random play on tiny limits", () => {
  test("a mirror kept from any snapshot and the events after it always equals the world", () => {
    forEachGame((sandbox) => {
      const mirrors = [new Mirror(structuredClone(sandbox.snapshot()))];
      return (events) => {
        const snapshot = structuredClone(sandbox.snapshot());
        const world = comparable({ ...snapshot, players: snapshot.players.filter(({ online }) => online) }, totalItems);
        for (const mirror of mirrors) {
          for (const event of events) mirror.apply(event);
          expect(contentsOf(mirror)).toStrictEqual(world);
          expect(mirror.seq).toBe(snapshot.seq);
        }
        if (snapshot.tick % 7 === 0) mirrors[1] = new Mirror(snapshot);
      };
    });
  });

  test("the only items that an event for all ever names lie on the ground, public and real", () => {
    forEachGame(() => (events, changed) => {
      for (const event of events.filter(({ audience }) => audience === "all")) {
        const json = JSON.stringify(event);
        expect(json).not.toMatch(/"to":|"test":|sexton-test-/);
        const named = ITEM_IDS.filter((itemId) => json.includes(`"${itemId}"`));
        if (named.length === 0) continue;
        // Protection ends before a tick's commands and never starts again, so it stands as the event found it.
        const entityId = event.type === "ITEM_DESPAWNED" ? event.itemId : event.entityId;
        const stack = [...changed.groundStacks].find((candidate) => candidate.entityId === entityId);
        expect(stack, json).toMatchObject({ lootProtectionTick: null, test: false });
        expect(named).toEqual([stack.itemId]);
      }
    });
  });

  test("a player who gets only their own events and those for all sees just the stacks that they may", () => {
    forEachGame(({ world }) => {
      const mirror = new Mirror();
      return (events) => {
        for (const event of events) {
          if (event.audience === "all" || (event.audience === "player" && event.to === "ann")) mirror.apply(event);
        }
        const visible = [...world.groundStacks.values()].filter((stack) =>
          isVisibleTo(stack, { playerId: "ann", test: false }),
        );
        const sizes = (stacks) => Object.fromEntries(stacks.map(({ entityId, quantity }) => [entityId, quantity]));
        expect(sizes([...mirror.groundItems.values()])).toEqual(sizes(visible));
      };
    });
  });
});

function mirrorOf(world) {
  const mirror = new Mirror();
  for (const event of world.events) mirror.apply(event);
  return mirror;
}

test("a pile is newest first, and hides what is protected for someone else", () => {
  const world = new TestWorld();
  const [owner, stranger] = [world.join({ shark: 1 }), world.join()];
  world.ok({ type: "ground.spawn", itemId: "bones", quantity: 2, position: TOWN });
  world.ok({ type: "item.drop", playerId: owner, itemId: "shark", quantity: 1 });
  const mirror = mirrorOf(world);
  for (const viewer of [undefined, owner, stranger]) {
    expect(mirror.pile(TOWN, viewer)).toEqual(world.pile(TOWN, viewer).items);
  }
  expect(mirror.pile("10_10", stranger).map(({ itemId }) => itemId)).toEqual(["bones", "bones"]);
});

test("an event that comes twice, or is of an unknown type, changes nothing", () => {
  const world = new TestWorld();
  world.bury(LOADOUT);
  const mirror = mirrorOf(world);
  const before = contentsOf(mirror);
  for (const event of world.events) mirror.apply(event);
  mirror.apply({ type: "FROM_A_NEWER_WORKER", seq: mirror.seq + 1, tick: mirror.tick, audience: "all" });
  expect(contentsOf(mirror)).toEqual(before);
});

test("a snapshot replaces all that the mirror knew, even with a lower seq", () => {
  const world = new TestWorld();
  world.bury();
  world.ok({ type: "ground.spawn", itemId: "bones", quantity: 1, position: TOWN });
  const mirror = mirrorOf(world);
  mirror.apply({ type: "SNAPSHOT", ...new TestWorld().snapshot() });
  expect([mirror.seq, mirror.players.size, mirror.gravestones.size, mirror.pile(TOWN)]).toEqual([0, 0, 0, []]);
});
