import fc from "fast-check";
import { expect, test } from "vitest";
import { indexCatalog } from "../catalog/catalog.ts";
import {
  ARENA,
  DROPPED,
  itemsOf,
  KEPT,
  LOADOUT,
  STAFF,
  TestWorld,
  TOWN,
  tally,
  tinyCatalog,
  WILDERNESS,
} from "../testing/index.ts";
import { simulateDeath } from "./simulate.ts";

const simulate = (setup = {}, changes = {}) =>
  simulateDeath(indexCatalog(tinyCatalog(changes)), { loadout: itemsOf(LOADOUT), position: TOWN, ...setup });
const story = ({ timeline }) => timeline.map(({ tick, headlines }) => `${tick}: ${headlines.join("; ")}`);

test("a death in town keeps the three dearest units, and the rest pass through a gravestone to the ground", () => {
  const simulation = simulate();
  expect(simulation.preview).toMatchObject({ zoneType: "SAFE_AREA", areaName: "Town" });
  expect(simulation.preview.kept[0]).toEqual({
    itemId: "dragon_scimitar",
    name: "Dragon scimitar",
    quantity: 1,
    value: 60_000,
  });
  expect([tally(simulation.preview.kept), tally(simulation.preview.dropped)]).toEqual([KEPT, DROPPED]);
  expect(story(simulation)).toEqual([
    "0: The player dies",
    "5: The player respawns; A gravestone appears",
    "405: The owner is warned",
    "505: The gravestone expires; Items fall to the ground",
    "705: Items despawn; The lock clears",
  ]);
});

test("each moment shows things as they stood then", () => {
  const [death, respawn, , expiry, despawn] = simulate().timeline;
  expect(death).toMatchObject({ player: { dead: true, inventory: [] }, gravestone: null, lock: { itemCount: 10 } });
  expect([tally(respawn.player.inventory), tally(respawn.gravestone.items)]).toEqual([KEPT, DROPPED]);
  expect([expiry.gravestone, tally(expiry.pile.items)]).toEqual([null, DROPPED]);
  expect(despawn).toMatchObject({ lock: null, pile: { items: [] } });
});

test("a death in the wilderness drops everything, for the killer's eyes at first", () => {
  const simulation = simulate({ position: WILDERNESS, killerId: "victim" });
  expect(simulation.preview.kept).toEqual([]);
  expect(story(simulation)).toEqual([
    "0: The player dies; Items fall to the ground, protected",
    "5: The player respawns",
    "100: Items become public",
    "200: Items despawn; The lock clears",
  ]);
  const drop = simulation.timeline[0].events.find(({ type }) => type === "ITEM_DROPPED");
  expect(drop).toMatchObject({ audience: "player", to: "victim" });
});

test("a player whom no timer would respawn is followed until the game brings them back", () => {
  expect(story(simulate({ inDuel: true })).at(-1)).toBe("5: The game ends the duel; The player respawns");
  expect(story(simulate({ position: ARENA, offline: true })).slice(1)).toEqual([
    "5: The player logs in again",
    "7: The player respawns",
  ]);
});

test("an offline player's items reach their delivery when the lock goes stale", () => {
  expect(story(simulate({ offline: true })).at(-1)).toBe(
    "1000: The player respawns; The lock has gone stale; The lock clears; Items go to the delivery",
  );
});

test("timers of forty years take no longer than short ones", () => {
  const longest = 2 ** 31 - 1;
  const { timeline } = simulate({}, { rules: { gravestoneTicks: longest, groundDespawnTicks: longest } });
  expect(timeline.at(-1).tick).toBe(5 + 2 * longest);
});

test("an item that the manifests have retired can still be carried", () => {
  const { preview } = simulate({}, { items: { shark: { retired: true } } });
  expect(tally(preview.kept)).toEqual(KEPT);
});

test("a simulation refuses, keeps and loses just what a test death does tick by tick", () => {
  const itemId = fc.constantFrom(...tinyCatalog().items.map(({ id }) => id), "no_such_item");
  const equipped = fc.constantFrom(false, false, false, true);
  const setups = fc.record({
    loadout: fc.array(fc.record({ itemId, quantity: fc.integer({ min: 1, max: 3 }), equipped }), { maxLength: 5 }),
    position: fc.constantFrom(TOWN, WILDERNESS, ARENA),
    offline: fc.boolean(),
  });
  const ticks = fc.integer({ min: 1, max: 6 });
  const rules = fc.record({
    inventorySlots: fc.constant(6),
    maxPileSize: ticks,
    deathAnimationTicks: fc.nat(2),
    staleLockTicks: ticks,
    gravestoneTicks: ticks,
    gravestoneWarningTicks: fc.nat(6),
    groundDespawnTicks: ticks,
    untradeableDespawnTicks: ticks,
    lootProtectionTicks: fc.nat(6),
  });
  const agree = fc.property(setups, rules, (setup, rules) => {
    const world = new TestWorld({ rules });
    const result = world.send({ type: "staff.testDeath", ...setup, ...STAFF });
    const simulation = simulate(setup, { rules });
    if (!result.ok) return void expect(simulation).toEqual(result);
    world.advance(20);
    const { tick: deathTick, fates } = world.death(result.deathId);
    expect(simulation.timeline.at(-1).fates).toEqual(fates.map((fate) => ({ ...fate, tick: fate.tick - deathTick })));
  });
  fc.assert(agree, { seed: 5, numRuns: 300 });
});
