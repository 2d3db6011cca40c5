// Slots, containers, item data, layers and removed nodes, through everything that storage goes through.
import {
  playersBehind,
  pruneStep,
  readDeath,
  readPlayer,
  readState,
  replayWorld,
  restoreBackup,
  verifyWorld,
  writeBackup,
} from "@sexton/db";
import { listGravestones, listLayers, listNodes, listPiles } from "@sexton/db/live";
import type { Command } from "@sexton/protocol";
import { stateOf, validateCommand } from "@sexton/sim";
import { TOWN, tinyCatalog, WILDERNESS, WITH_CONTAINERS } from "@sexton/sim/testing";
import { expect, test } from "vitest";
import { joinWith, PRUNE_ALL, STAFF, scratchDir, TestEngine } from "../harness/index.ts";

const UPSTAIRS = { ...TOWN, layer: "floor-1" };
const catalog = () =>
  tinyCatalog({
    rules: { ...WITH_CONTAINERS.rules, gravestonePausesOffline: true, groundDespawnTicks: 3 },
    nodes: ["rock", "old-rock"].map((nodeId) => ({ nodeId, resourceId: "copper_rock", position: UPSTAIRS })),
  });
const newEngine = () => new TestEngine({ catalog: catalog() });

const sword = (charges: number) => ({ itemId: "dragon_scimitar", quantity: 1, data: { charges } });
const exchange = (move): Command => ({
  type: "item.exchange",
  reason: "bank",
  moves: [{ from: "ann", to: "ann", ...move }],
});
const swordOf = ({ db }, playerId = "ann") => readPlayer(db, playerId).holdings.inventory.find((held) => held.data);

/** Each gives one tick's commands, none of which is refused. */
const STORY: ((engine: TestEngine) => Command[])[] = [
  () => [
    ...joinWith("ann", { shark: 5, coins: 90, arrows: 20 }, UPSTAIRS),
    ...joinWith("bob", { bones: 2 }),
    { type: "item.grant", playerId: "ann", ...sword(9) },
    { type: "item.grant", playerId: "ann", container: "bank", ...sword(3) },
    { type: "item.equip", playerId: "ann", itemId: "arrows" },
    {
      type: "player.import",
      playerId: "cat",
      position: UPSTAIRS,
      containers: { bank: [{ itemId: "shark", quantity: 70, slot: 7 }, sword(1)] },
    },
  ],
  (engine) => [
    exchange({ itemId: "shark", quantity: 2, toContainer: "bank" }),
    exchange({ itemId: "shark", quantity: 1, fromSlot: 3, toContainer: "bag" }),
    { type: "item.arrange", playerId: "ann", from: 4, to: 20 },
    { type: "item.arrange", playerId: "ann", container: "bank", from: 0, to: 1 },
    { type: "item.update", playerId: "ann", instanceId: swordOf(engine).instanceId, data: { charges: 8 } },
    { type: "resource.remove", nodeId: "old-rock" },
  ],
  () => [
    exchange({ itemId: "arrows", quantity: 5, fromContainer: "equipment", to: "bob" }),
    exchange({ itemId: "shark", quantity: 2, fromContainer: "bank", to: "bob" }),
    exchange({ itemId: "coins", quantity: 40, to: "bob", toContainer: "bank" }),
    { type: "ground.spawn", position: UPSTAIRS, ...sword(2) },
    { type: "ground.spawn", position: TOWN, itemId: "coins", quantity: 4 },
    { type: "resource.remove", nodeId: "rock" },
    { type: "resource.place", nodeId: "rock", resourceId: "essence_rock", position: TOWN },
  ],
  () => [{ type: "player.kill", playerId: "ann", itemsKept: 0 }],
  ...Array(6).fill(() => []),
  () => [
    { type: "player.leave", playerId: "ann" },
    { type: "player.join", playerId: "cat", position: { ...WILDERNESS, layer: "cave" } },
    exchange({ from: "cat", to: "cat", itemId: "dragon_scimitar", quantity: 1, fromContainer: "bank" }),
    { type: "player.kill", playerId: "cat", itemsKept: 0 },
  ],
  ...Array(6).fill(() => []),
  () => [{ type: "staff.restore", deathId: "death_2", ...STAFF }],
];

function expectSound({ db, world }: TestEngine) {
  expect(readState(db)).toEqual(stateOf(world));
  expect(verifyWorld(db).problems).toEqual([]);
}

function playStory(engine: TestEngine, ticks = STORY.length) {
  for (const commands of STORY.slice(0, ticks)) engine.send(...commands(engine));
  return engine;
}

const MISHAPS: Record<string, (engine: TestEngine, commands: Command[]) => [TestEngine, unknown[]]> = {
  nothing: (engine, commands) => [engine, engine.send(...commands)],
  "a kill between the two phases": (engine, commands) => {
    const stepped = engine.step(commands.map((command) => validateCommand(command, "staff")));
    engine.commit(stepped);
    const before = structuredClone(stateOf(engine.world));
    const restarted = engine.restart({ catalog: catalog() });
    expect({ ...stateOf(restarted.world), counters: before.counters }).toEqual(before);
    return [restarted, stepped.results];
  },
  "a failed commit and a failed save": (engine, commands) => {
    engine.faults.arm({ fault: "tick_commit", count: 1 });
    engine.faults.arm({ fault: "death_save", count: 1 });
    const stepped = engine.step(commands.map((command) => validateCommand(command, "staff")));
    expect(() => engine.commit(stepped)).toThrow();
    engine.commit(stepped);
    engine.finish(stepped);
    return [engine, stepped.results];
  },
};

test.each(Object.keys(MISHAPS))("the stored world is the running one, with %s at every tick", (mishap) => {
  let engine = newEngine();
  for (const commands of STORY) {
    let results: unknown[];
    [engine, results] = MISHAPS[mishap](engine, commands(engine));
    expect(results).toEqual(results.map(() => expect.objectContaining({ ok: true })));
    expect(readState(engine.db)).toEqual(stateOf(engine.world));
  }
  expectSound(engine);
  expect([...engine.world.nodes.keys()]).toEqual(["rock"]);
  expect(replayWorld(engine.db)).toEqual({ replayed: expect.anything(), skipped: [] });
  engine.close();
});

test("pruning keeps every entry of a unit with an id, and a restored backup issues other ids", () => {
  const engine = playStory(newEngine()).restart({ catalog: catalog() });
  const [lost] = readDeath(engine.db, "death_2").carried;
  while (pruneStep(engine.db, PRUNE_ALL));
  expectSound(engine);

  const [backup, dataDir] = [`${scratchDir()}/backup`, scratchDir()];
  writeBackup(engine.dataDir, backup);
  restoreBackup(backup, dataDir);
  const copy = new TestEngine({ dataDir, catalog: catalog() });
  expectSound(copy);
  expect(swordOf(copy, "cat")).toMatchObject({ instanceId: lost.instanceId, data: { charges: 1 } });
  const issued = [engine, copy].map((world) => {
    world.send({ type: "item.grant", playerId: "bob", ...sword(4) });
    return swordOf(world, "bob").instanceId;
  });
  expect(issued[0]).not.toBe(issued[1]);
  engine.close();
  copy.close();
});

test("the live lists keep layers apart", () => {
  const engine = playStory(newEngine(), 3);
  const tiles = (layer) => listPiles(engine.db, { layer }).rows.map(({ tileKey }) => tileKey);
  expect([undefined, null, "floor-1"].map(tiles)).toEqual([["10_10", "10_10@floor-1"], ["10_10"], ["10_10@floor-1"]]);
  expect([null, "floor-1"].map((layer) => listNodes(engine.db, { layer }).total)).toEqual([1, 0]);
  expect(listLayers(engine.db, 10)).toEqual(["floor-1"]);
  engine.send({ type: "player.kill", playerId: "ann" });
  engine.advance(6);
  expect([null, "floor-1"].map((layer) => listGravestones(engine.db, { layer }).total)).toEqual([0, 1]);
  engine.close();
});

test("imported players don't stay in memory, and a deposit changes as many rows in any bank", () => {
  const engine = new TestEngine({
    catalog: tinyCatalog({ rules: { containers: { bank: { slots: 900, stackAll: false, onDeath: "keep" } } } }),
  });
  const rowsChanged = () => engine.db.$client.prepare("select total_changes()").pluck().get();
  const costs = [8, 800].map((quantity) => {
    const playerId = `has-${quantity}`;
    engine.send({ type: "player.import", playerId, containers: { bank: [{ itemId: "shark", quantity }] } });
    expect(engine.world.players.has(playerId)).toBe(false);
    engine.send(...joinWith(playerId, { bones: 1 }));
    const stepped = engine.step([
      validateCommand(
        exchange({ from: playerId, to: playerId, itemId: "bones", quantity: 1, toContainer: "bank" }),
        "game",
      ),
    ]);
    const before = rowsChanged();
    engine.commit(stepped);
    const cost = rowsChanged() - before;
    engine.finish(stepped);
    expect(readPlayer(engine.db, playerId).holdings.containers.bank).toHaveLength(quantity + 1);
    return cost;
  });
  expect(costs[1]).toBeLessThanOrEqual(costs[0] + 2);
  engine.close();
});

test("neither an import nor a move between containers leaves ledger for the next start to read", () => {
  const engine = new TestEngine({
    catalog: tinyCatalog({ rules: { containers: { bank: { slots: 9, stackAll: true, onDeath: "keep" } } } }),
  });
  const sharks = { itemId: "shark", quantity: 3 };
  engine.send({ type: "player.import", playerId: "banker", containers: { bank: [sharks] } });
  expect(playersBehind(engine.db)).toEqual([]);
  engine.send(...joinWith("busy"));
  engine.send({ type: "player.import", playerId: "carrier", inventory: [sharks] });
  expect(playersBehind(engine.db)).toEqual([]);
  const [granted] = engine.send({ type: "item.grant", playerId: "banker", container: "bank", ...sharks });
  expect([granted?.ok, playersBehind(engine.db)]).toEqual([true, []]);
  engine.close();
});
