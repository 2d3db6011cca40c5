import { describe, expect, test } from "vitest";
import { msToTicks } from "../catalog/rules.ts";
import { drop, resource, STAFF, TestWorld, TOWN, tally } from "../testing/index.ts";

/** A player beside one node of a resource: one of the tiny catalog's by id, or the given definition. */
function beside(kind, units = {}) {
  const world = new TestWorld(typeof kind === "string" ? {} : { resources: [kind] });
  const playerId = world.join(units);
  world.ok({ type: "resource.place", nodeId: "node", resourceId: kind.id ?? kind, position: TOWN });
  const gather = { type: "resource.gather", playerId, nodeId: "node" };
  const gatherMany = (count, rest = {}) => world.tick(Array(count).fill({ ...gather, ...rest })).results;
  return { world, playerId, gather, gatherMany, node: () => world.snapshot().resources[0] };
}

const yieldOf = (itemId, chance, rest = {}) => ({ ...drop(itemId), chance, levelRequired: 1, ...rest });

describe("a node", () => {
  test("of copper gives its ore and 17.5 xp, and depletes on the first gather", () => {
    const { world, gather, node } = beside("copper_rock");
    expect(world.ok(gather)).toEqual({
      ok: true,
      items: [{ itemId: "copper_ore", quantity: 1 }],
      xp: 17.5,
      depleted: true,
    });
    expect(node()).toMatchObject({ depleted: true, depletedAtTick: world.now });
    expect(world.eventsOf("RESOURCE_DEPLETED")).toMatchObject([{ entityId: "node", resourceType: "copper_rock" }]);
    expect(world.refusal(gather)).toBe("depleted");
  });

  test.each([
    [1800, 3],
    [2000, 4],
    [2400, 4],
    [3000, 5],
    [4800, 8],
    [60_000, 100],
    [0, 1],
  ])("with a respawn time of %i ms is back after %i ticks", (ms, ticks) => {
    const { world, gather, node } = beside(resource("rock", "copper_ore", { respawnTicks: msToTicks(ms) }));
    world.ok(gather);
    world.advance(ticks - 1);
    expect(node().depleted).toBe(true);
    expect(world.send(gather).code).toBe("depleted");
    expect(node()).toMatchObject({ depleted: false, depletedAtTick: null });
    expect(world.eventsOf("RESOURCE_RESPAWNED")).toMatchObject([
      { tick: world.now, entityId: "node", resourceType: "rock" },
    ]);
  });

  test("of rune essence never depletes in 100 gathers", () => {
    const { world, playerId, gatherMany, node } = beside("essence_rock");
    gatherMany(100);
    expect([world.owned(playerId), node().depleted]).toEqual([{ rune_essence: 100 }, false]);
  });

  test.each([0.1, 0.5])("with a depleteChance of %d depletes that often", (depleteChance) => {
    const { world, gather } = beside(resource("tree", "redwood_logs", { depleteChance }));
    const regrow = { type: "staff.respawnResource", nodeId: "node", ...STAFF };
    const { results } = world.tick(Array(5000).fill([gather, regrow]).flat());
    expect(Math.abs(results.filter((result) => result.depleted).length / 5000 - depleteChance)).toBeLessThan(0.02);
  });

  test("that staff respawn is back at once, and its old timer is gone", () => {
    const { world, gather } = beside("copper_rock");
    world.ok(gather);
    world.ok({ type: "staff.respawnResource", nodeId: "node", ...STAFF }, gather);
    const again = world.now;
    world.advance(10);
    expect(world.eventsOf("RESOURCE_RESPAWNED").map((event) => event.tick)).toEqual([again, again + 4]);
  });

  test("is placed once, and only of a known resource", () => {
    const { world } = beside("copper_rock");
    const place = (nodeId, resourceId) => world.refusal({ type: "resource.place", nodeId, resourceId, position: TOWN });
    expect([place("node", "copper_rock"), place("other", "gold_rock")]).toEqual(["already_exists", "not_found"]);
  });

  test("from the manifests is placed at the first start, and stays as it is at later ones", () => {
    const world = new TestWorld({ nodes: [{ nodeId: "rock", resourceId: "copper_rock", position: TOWN }] });
    world.ok({ type: "resource.gather", playerId: world.join(), nodeId: "rock" });
    world.restart();
    expect(world.snapshot().resources).toMatchObject([{ nodeId: "rock", depleted: true }]);
  });
});

describe("a gather", () => {
  test("needs the resource's level, when a level is given", () => {
    const { world, gather } = beside("redwood_tree");
    expect(world.refusal({ ...gather, level: 89 })).toBe("level_too_low");
    expect(world.ok({ ...gather, level: 90 }).xp).toBe(380);
  });

  test("whose yield doesn't fit changes nothing, not even the generator", () => {
    const { world, gather } = beside("copper_rock", { bones: 28 });
    expect(world.refusal(gather)).toBe("inventory_full");
  });

  test("rolls each entry of `drops` alone", () => {
    const yields = [yieldOf("coins", 1), yieldOf("arrows", 0.25)];
    const { world, playerId, gatherMany } = beside(resource("rock", "coins", { depleteChance: 0, yields }));
    gatherMany(4000);
    const { coins, arrows } = world.owned(playerId);
    expect(coins).toBe(4000);
    expect(Math.abs(arrows - 1000)).toBeLessThan(100);
  });

  describe("of a `harvestYield`", () => {
    const yields = [yieldOf("coins", 0.3, { levelRequired: 5 }), yieldOf("arrows", 0.1, { levelRequired: 15, xp: 40 })];
    const spot = resource("spot", "coins", { roll: "one", xp: 10, depleteChance: 0, yields });

    test("gives exactly one entry, weighted by chance, with the entry's xp or else the resource's", () => {
      const results = beside(spot).gatherMany(4000);
      expect(new Set(results.map(({ items, xp }) => `${items.map((item) => item.itemId)} ${xp}`))).toEqual(
        new Set(["coins 10", "arrows 40"]),
      );
      expect(Math.abs(tally(...results.map((result) => result.items)).arrows - 1000)).toBeLessThan(100);
    });

    test("picks only among the entries that the level allows, and is refused when it allows none", () => {
      const { world, playerId, gather, gatherMany } = beside(spot);
      gatherMany(100, { level: 14 });
      expect(world.owned(playerId)).toEqual({ coins: 100 });
      expect(world.refusal({ ...gather, level: 4 })).toBe("level_too_low");
    });
  });
});
