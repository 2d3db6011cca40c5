import { fileURLToPath } from "node:url";
import { parseManifests } from "@sexton/manifests";
import { loadManifests } from "@sexton/manifests/folder";
import { FATE_KINDS, ZONE_TYPES } from "@sexton/protocol";
import { Sandbox, stateOf, validateCommand } from "@sexton/sim";
import { beforeAll, describe, expect, test } from "vitest";
import { createDemo } from "./index.ts";
import { demoName } from "./names.ts";
import { THEFT_REASON } from "./theft.ts";

const HISTORY_TICKS = 1500;
const bundled = loadManifests(fileURLToPath(new URL("../../../../world", import.meta.url))).catalog;

function catalogOf(files) {
  const encode = ([path, json]) => ({ path, bytes: Buffer.from(JSON.stringify(json)) });
  return parseManifests(Object.entries(files).map(encode)).catalog;
}

function play(sandbox, demo, ticks) {
  const run = { commands: [], refusals: [], deaths: [], moments: [] };
  for (let tick = 0; tick < ticks; tick++) {
    const commands = demo.nextCommands(sandbox.world);
    const { results, newDeaths } = sandbox.tick(commands);
    const { gravestones, piles, players } = sandbox.world;
    run.commands.push(...commands);
    run.refusals.push(...results.flatMap((result, index) => (result.ok ? [] : { ...commands[index], ...result })));
    run.deaths.push(...newDeaths);
    run.moments.push({
      gravestone: gravestones.size > 0,
      pile: piles.real.size > 0,
      "dead and offline player": [...players.values()].some((player) => !player.online && player.deathId !== null),
    });
  }
  return run;
}

const fatesIn = (sandbox, { deaths }) => [
  ...new Set(deaths.flatMap(({ deathId }) => sandbox.death(deathId).fates.map(({ fate }) => fate))),
];
const everyFateButRestored = expect.arrayContaining(FATE_KINDS.filter((fate) => fate !== "restored"));
const online = ({ world }) => [...world.players.values()].filter((player) => player.online);

describe("50 players on the bundled world", () => {
  const sandbox = new Sandbox(bundled);
  let run: ReturnType<typeof play>;
  beforeAll(() => {
    run = play(sandbox, createDemo({ count: 50, seed: 1 }), HISTORY_TICKS);
  }, 120_000);

  test("someone dies every 10 to 20 ticks, in every zone", () => {
    expect(HISTORY_TICKS / run.deaths.length).toBeGreaterThan(10);
    expect(HISTORY_TICKS / run.deaths.length).toBeLessThan(20);
    expect(new Set(run.deaths.map((death) => death.zoneType))).toEqual(new Set(ZONE_TYPES));
  });

  test("the history holds every fate that needs no staff", () => {
    expect(fatesIn(sandbox, run)).toEqual(everyFateButRestored);
  });

  test.each(["gravestone", "pile", "dead and offline player"])(
    "once under way, there is nearly always a %s",
    (sight) => {
      const moments = run.moments.slice(300);
      expect(moments.filter((moment) => moment[sight]).length / moments.length).toBeGreaterThan(0.98);
    },
  );

  test("gravestones are looted whole, looted in part, and left to expire", () => {
    const types = new Set(sandbox.events.map((event) => event.type));
    for (const type of ["CORPSE_EMPTY", "GRAVESTONE_UPDATED", "DEATH_HEADSTONE_EXPIRED"]) expect(types).toContain(type);
  });

  test("players gather, fight, dress, bank, sell, trade, duel and log out", () => {
    const done = new Set(run.commands.map((command) => command.reason ?? command.type));
    const expected = [
      "resource.gather",
      "mob.kill",
      "item.equip",
      "item.drop",
      "duel.start",
      "duel.end",
      "player.leave",
    ];
    for (const deed of [...expected, "bank deposit", "shop sale", "trade"]) expect(done).toContain(deed);
  });

  test("now and then an account is robbed, and its gear goes through two mules to a buyer who pays", () => {
    const [theft, ...later] = run.commands.filter(({ reason }) => reason === THEFT_REASON);
    expect(later).toHaveLength(1);
    const trades = run.commands.slice(run.commands.indexOf(theft)).filter(({ reason }) => reason === "trade");
    const next = ({ moves: [{ to, itemId }] }) =>
      trades.find(({ moves: [move] }) => move.from === to && move.itemId === itemId);
    const givers = ({ moves }) => new Set(moves.map(({ from }) => from)).size;
    expect([theft, next(theft), next(next(theft))].map(givers)).toEqual([1, 1, 2]);
  });

  test("players use banks, bags, charges and arrows, on floors and in instances", () => {
    const sent = (wanted) => expect(run.commands).toContainEqual(expect.objectContaining(wanted));
    for (const move of [{ toContainer: "bank" }, { fromContainer: "bank" }, { toContainer: "looting_bag" }]) {
      sent({ moves: expect.arrayContaining([expect.objectContaining(move)]) });
    }
    sent({ type: "item.update" });
    sent({ type: "item.arrange" });
    sent({ type: "item.drop", container: "equipment" });
    for (const layer of ["upstairs", "crypt", expect.stringMatching(/^lair-of-/)]) {
      sent({ type: "mob.kill", position: expect.objectContaining({ layer }) });
    }
  });

  test("deaths show skulls, dropped bags, and items that are always kept or destroyed", () => {
    const applied = run.deaths.map(({ deathId }) => sandbox.death(deathId).rules ?? {});
    expect(applied.map(({ itemsKept }) => itemsKept)).toContain(0);
    expect(applied.flatMap(Object.keys)).toEqual(
      expect.arrayContaining(["alwaysKept", "alwaysDestroyed", "droppedContainers"]),
    );
  });

  test("the game's token admits every command, and hardly any is refused", () => {
    expect(run.commands.filter((command) => validateCommand(command, "game").type === "rejected")).toEqual([]);
    expect(run.refusals.length).toBeLessThan(5);
  });
});

test("manifests with nothing but a few items still give deaths in every zone, and every fate", () => {
  const sandbox = new Sandbox(catalogOf({ "items.json": [{ id: "pebble", value: 3 }, { id: "twig" }] }));
  const run = play(sandbox, createDemo({ count: 50, seed: 2 }), HISTORY_TICKS);
  expect(new Set(run.deaths.map((death) => death.zoneType))).toEqual(new Set(ZONE_TYPES));
  expect(fatesIn(sandbox, run)).toEqual(everyFateButRestored);
  expect(run.refusals.length).toBeLessThan(5);
});

test("a lone player with one slot plays on, and places the nodes that the manifests don't", () => {
  const catalog = catalogOf({
    "items.json": [{ id: "axe", equipSlot: "2h" }],
    "resources.json": [{ id: "rack", respawnTicks: 1, drops: [{ itemId: "axe" }] }],
    "rules.json": { inventorySlots: 1, itemsKeptOnDeath: 0 },
  });
  const sandbox = new Sandbox(catalog);
  const run = play(sandbox, createDemo({ count: 1, seed: 3 }), HISTORY_TICKS);
  expect(run.deaths.length).toBeGreaterThan(3);
  expect(sandbox.world.nodes.size).toBe(1);
  expect(run.refusals).toEqual([]);
});

test("play goes on at tiny limits, while staff and another game server meddle", () => {
  const rules = { ...bundled.rules, maxGroundItems: 20, maxPileSize: 3, inventorySlots: 6, gravestoneTicks: 20 };
  const sandbox = new Sandbox({ ...bundled, rules });
  const demo = createDemo({ count: 20, seed: 9 });
  for (let round = 0; round < 100; round++) {
    const playerId = `demo-${1 + (round % 20)}`;
    const meddling = [
      { type: "player.kill", playerId },
      { type: "staff.forceRespawn", playerId, actor: "ada", reason: "Stuck" },
      { type: "world.disconnectAll" },
    ];
    sandbox.tick(meddling.slice(0, 1 + (round % 3)));
    const { commands, refusals } = play(sandbox, demo, 10);
    expect(refusals.length).toBeLessThan(commands.length / 10);
  }
  expect(online(sandbox).length).toBeGreaterThan(10);
});

test("the seed decides the play", () => {
  const commandsFor = (seed) => play(new Sandbox(bundled), createDemo({ count: 10, seed }), 100).commands;
  expect(commandsFor(7)).toEqual(commandsFor(7));
  expect(commandsFor(7)).not.toEqual(commandsFor(8));
});

test("choosing commands leaves the world as it was", () => {
  const sandbox = new Sandbox(bundled);
  const demo = createDemo({ count: 10, seed: 4 });
  for (let tick = 0; tick < 300; tick++) {
    const before = JSON.stringify(stateOf(sandbox.world));
    const commands = demo.nextCommands(sandbox.world);
    expect(JSON.stringify(stateOf(sandbox.world))).toBe(before);
    sandbox.tick(commands);
  }
});

test("a restart with fewer players logs the rest out, ends their duels and plays on", () => {
  const sandbox = new Sandbox(bundled);
  play(sandbox, createDemo({ count: 30, seed: 5 }), 3);
  sandbox.tick([
    { type: "duel.start", playerIds: ["demo-1", "demo-2"] },
    { type: "duel.start", playerIds: ["demo-3", "demo-20"] },
    { type: "duel.start", playerIds: ["demo-21", "demo-22"] },
  ]);
  const demo = createDemo({ count: 10, seed: 6 });
  const first = play(sandbox, demo, 1);
  expect(online(sandbox).map((player) => player.name)).toEqual(Array.from({ length: 10 }, (_, i) => demoName(i + 1)));
  expect(sandbox.world.players.get("demo-3").duelOpponentId).toBeNull();

  const rest = play(sandbox, demo, 200);
  expect(rest.deaths.some((death) => ["demo-1", "demo-2"].includes(death.playerId) && !death.lock)).toBe(true);
  expect([...first.refusals, ...rest.refusals]).toEqual([]);
});

test("no two players share a name", () => {
  const names = Array.from({ length: 20_000 }, (_, index) => demoName(index + 1).toLowerCase());
  expect(new Set(names).size).toBe(names.length);
});
