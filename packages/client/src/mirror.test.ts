import { COMMAND_TYPES, eventSchema } from "@sexton/protocol";
import { isVisibleTo, Sandbox, sealTransfer, totalItems } from "@sexton/sim";
import { ARENA, LOADOUT, STAFF, TestWorld, TOWN, tinyCatalog, WILDERNESS, WITH_CONTAINERS } from "@sexton/sim/testing";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Mirror } from "./mirror.ts";

const PLAYERS = ["ann", "bob", "cy"];
const RULES = {
  ...WITH_CONTAINERS.rules,
  gravestonePausesOffline: true,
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
const CARGO = JSON.stringify({
  places: [["inventory", [{ itemId: "coins", quantity: 2, stacked: true, slot: 3 }]]],
  definitions: tinyCatalog().items.filter(({ id }) => id === "coins"),
});

/** Commands that mostly name things which exist, chosen by the numbers that fast-check supplies and shrinks. */
function commandFor({ world }, type, numbers) {
  let used = 0;
  const pick = (choices) => choices[numbers[used++ % numbers.length] % choices.length];
  const playerId = pick(PLAYERS);
  const other = pick(PLAYERS.filter((id) => id !== playerId));
  const position = pick([TOWN, TOWN, TOWN, WILDERNESS, WILDERNESS, ARENA, { ...TOWN, layer: "attic" }]);
  const item = { itemId: pick([...COMMON_ITEMS, "quest_key"]), quantity: pick([1, 1, 2, 3]) };
  const held = { itemId: pick(world.players.get(playerId)?.holdings.inventory ?? [])?.itemId, quantity: 1 };
  const container = pick([undefined, undefined, undefined, "bank", "bag"]);
  const own = pick([{}, {}, { itemId: "bronze_sword", quantity: 1, data: { charges: pick([1, 2]) } }]);
  const { inventory = [], equipment = {} } = world.players.get(playerId)?.holdings ?? {};
  const instanceId = [equipment.weapon, ...inventory].find((entry) => entry?.instanceId)?.instanceId;
  const entityId = pick([...world.groundStacks.values()].map(({ entityId }) => entityId));
  const grave = pick([...world.gravestones.values()]);
  const deathId = `death_${Math.max(1, world.counters.death - pick([0, 0, 1, 2]))}`;
  const { home = "main", hop = 0 } = world.players.get(playerId)?.travel ?? {};
  const arriving = { playerId, home: pick(["main", "east"]), hop: world.tick + 2, fromWorld: "east", toWorld: "main" };
  const transfer = sealTransfer({ ...arriving, name: "Arrived", cargo: CARGO });
  const fields = {
    "player.transferOut": { playerId, toWorld: "east" },
    "player.transferIn": { transfer },
    "staff.retireCopy": { playerId, home, expectedHop: hop, hop: hop + 1, toWorld: "east" },
    "staff.reviveCopy": { playerId, home: "main", expectedHop: 1, hop: 2 },
    "staff.takeBackHop": { playerId, home: "main", hop: 1, destination: "voided" },
    "player.join": { playerId, name: pick([undefined, "Renamed"]), position },
    "player.rename": { playerId, name: pick(["Renamed", "Renamed again"]) },
    "player.move": { playerId, position },
    "player.kill": { playerId, killerId: pick([undefined, other]) },
    "world.disconnectAll": {},
    "item.grant": { playerId, ...item, ...own, container, overflow: pick([undefined, "deliver"]) },
    "item.exchange": {
      moves: [{ from: playerId, to: pick([other, playerId]), toContainer: container, ...held }],
      reason: "trade",
    },
    "item.consume": { playerId, ...held },
    "item.equip": { playerId, itemId: held.itemId },
    "item.unequip": { playerId, slot: pick(["weapon", "shield", "arrows"]) },
    "item.drop": { playerId, ...held },
    "item.pickup": { playerId, entityId },
    "item.arrange": { playerId, container, from: pick([0, 1]), to: pick([0, 1, 4]) },
    "item.update": { playerId, instanceId, data: { charges: pick([3, 4, 5]) } },
    "ground.remove": { entityId },
    "resource.remove": { nodeId: "south" },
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

function comparable(
  { players, gravestones, groundItems, resources },
  tidy = (items) => items,
  tidyStack = (stack) => stack,
) {
  return {
    players: sortedBy("playerId", players).map(({ position: _position, inventory, delivery, ...player }) => ({
      ...player,
      inventory: sortedBy("itemId", tidy(inventory)),
      delivery: sortedBy("itemId", tidy(delivery)),
    })),
    gravestones: sortedBy("gravestoneId", gravestones),
    groundItems: [...groundItems].map(tidyStack),
    resources: sortedBy("nodeId", resources),
  };
}

const withoutData = ({ instanceId: _id, data: _data, ...rest }) => rest;
const plainTotals = (items) => totalItems(items.map(withoutData));
const bySlot = (items) => items.toSorted((a, b) => a.slot - b.slot);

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
        const world = comparable(
          { ...snapshot, players: snapshot.players.filter(({ online }) => online) },
          plainTotals,
          withoutData,
        );
        for (const mirror of mirrors) {
          for (const event of events) mirror.apply(event);
          expect(contentsOf(mirror)).toStrictEqual(world);
          expect(mirror.seq).toBe(snapshot.seq);
        }
        if (snapshot.tick % 7 === 0) mirrors[1] = new Mirror(snapshot);
      };
    });
  });

  test("a mirror's slots always equal the world's, whenever it took its snapshot and read the containers", async () => {
    const games = [];
    forEachGame((sandbox) => {
      const ticks = [];
      games.push(ticks);
      return (events) => {
        const players = new Map(PLAYERS.map((id) => [id, sandbox.player(id)]));
        ticks.push(structuredClone({ events, snapshot: sandbox.snapshot(), players }));
      };
    });
    let containersSeen = 0;
    for (const ticks of games) {
      const mirror = new Mirror();
      for (const [tick, { events, snapshot, players }] of ticks.entries()) {
        // The read is ahead of the mirror, which has yet to see this tick's events.
        if (tick % 5 === 0) await mirror.loadContainers({ player: async (id) => players.get(id) }, PLAYERS[tick % 3]);
        if (tick % 23 === 22) mirror.apply({ type: "SNAPSHOT", ...snapshot });
        for (const event of events) mirror.apply(event);
        for (const [id, player] of players) {
          const slots = mirror.slots(id);
          const { bank = [], bag = [] } = player?.containers ?? {};
          const containers = slots?.containers && { bank: bySlot(bank), bag: bySlot(bag) };
          if (containers) containersSeen += bank.length + bag.length;
          expect(slots).toStrictEqual(
            player?.online
              ? { inventory: bySlot(player.inventory), equipment: player.equipment, containers }
              : undefined,
          );
        }
      }
    }
    expect(containersSeen).toBeGreaterThan(100);
  });

  test("the only items that an event for all ever names lie on the ground, public and real", () => {
    forEachGame(() => (events, changed) => {
      for (const event of events.filter(({ audience }) => audience === "all")) {
        const json = JSON.stringify(event);
        expect(json).not.toMatch(/"instanceId":|"data":|"to":|"test":|sexton-test-/);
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

function banker() {
  const sandbox = new Sandbox(tinyCatalog(WITH_CONTAINERS));
  sandbox.send({ type: "player.join", playerId: "ann" });
  const deposit = () =>
    sandbox.send({ type: "item.grant", playerId: "ann", itemId: "shark", quantity: 1, container: "bank" });
  deposit();
  return { sandbox, deposit, mirror: new Mirror(sandbox.snapshot()) };
}

test.each(["events", "a snapshot"])("a read of containers that %s overtook doesn't bring back the past", async (by) => {
  const { sandbox, deposit, mirror } = banker();
  const loading = mirror.loadContainers({ player: async (id) => sandbox.player(id) }, "ann");
  deposit();
  for (const update of by === "events" ? sandbox.events : [{ type: "SNAPSHOT", ...sandbox.snapshot() }])
    mirror.apply(update);
  await loading;
  expect(mirror.slots("ann").containers.bank).toEqual([{ itemId: "shark", quantity: 2, slot: 0 }]);
});

test("an event that was stored before slots existed keeps the totals right, and the slots unknown", () => {
  const { mirror } = banker();
  const changes = [{ container: "inventory", itemId: "coins", delta: 5 }];
  mirror.apply({ type: "HOLDINGS_CHANGED", seq: 99, tick: 9, audience: "player", to: "ann", changes });
  expect(mirror.players.get("ann").inventory).toEqual([{ itemId: "coins", quantity: 5 }]);
  expect(mirror.slots("ann")).toBeUndefined();
});

test("piles on different layers of a tile stay apart", () => {
  const { sandbox, mirror } = banker();
  sandbox.send({ type: "ground.spawn", itemId: "coins", quantity: 1, position: TOWN });
  sandbox.send({ type: "ground.spawn", itemId: "shark", quantity: 1, position: { ...TOWN, layer: "attic" } });
  for (const event of sandbox.events) mirror.apply(event);
  const piles = [TOWN, { ...TOWN, layer: "attic" }, "10_10@attic"].map((tile) => mirror.pile(tile));
  expect(piles).toMatchObject([[{ itemId: "coins" }], [{ itemId: "shark" }], [{ itemId: "shark" }]]);
});
