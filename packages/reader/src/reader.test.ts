import type { Command } from "@sexton/protocol";
import { area, type CatalogChanges, TOWN, tinyCatalog, WILDERNESS, WITH_CONTAINERS } from "@sexton/sim/testing";
import { expect, onTestFinished, test } from "vitest";
import { createReader, WorldFile } from "./index.ts";
import { writeTestWorld } from "./testing.ts";

const playerId = "ann";
const EVERYWHERE = { minX: -1000, maxX: 1000, minZ: -1000, maxZ: 1000 };

/** Ann is online in town. `ask` fails if JSON would change an answer, as it would a Map or an Infinity. */
function open(changes: CatalogChanges = WITH_CONTAINERS) {
  const world = writeTestWorld(tinyCatalog(changes));
  const file = new WorldFile(world.dataDir);
  onTestFinished(() => {
    file.close();
    world.close();
  });
  const reader = createReader(file);
  const run = (...commands: object[]) =>
    expect(world.tick(commands as Command[]).results.filter(({ ok }) => !ok)).toEqual([]);
  run({ type: "player.join", playerId, name: "Ann", position: TOWN });
  async function ask(path: string, input?: object) {
    const answer = await path.split(".").reduce((router, name) => router[name], reader)(input);
    expect(JSON.parse(JSON.stringify(answer))).toEqual(answer);
    return answer;
  }
  return { ...world, run, ask };
}

const grant = (itemId: string, quantity = 1, rest = {}) => ({
  type: "item.grant",
  playerId,
  itemId,
  quantity,
  ...rest,
});
const charged = (charges: number, rest = {}) => grant("dragon_scimitar", 1, { data: { charges }, ...rest });

test("a bank is paged by slot, and searched by name, data and id", async () => {
  const { run, ask } = open();
  run(...Array.from({ length: 12 }, (_, index) => charged(500 + index, { container: "bank" })));
  run(grant("shark", 40, { container: "bank" }), {
    type: "item.arrange",
    playerId,
    container: "bank",
    from: 0,
    to: 99,
  });
  const bank = (rest = {}) => ask("support.container", { playerId, container: "bank", ...rest });

  const first = await bank();
  const second = await bank({ cursor: first.nextCursor });
  expect([...first.rows, ...second.rows].map(({ slot }) => slot)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 99]);
  expect(await bank({ search: " SHA " })).toMatchObject({ total: 1, rows: [{ name: "Shark", quantity: 40 }] });
  const { rows } = await bank({ search: "scim 500" });
  expect(rows).toMatchObject([{ slot: 99, data: { charges: 500 } }]);
  expect((await bank({ search: rows[0].instanceId })).rows).toContainEqual(rows[0]);
});

test("names follow new manifests, and a container that has left them is still shown", async () => {
  const { run, ask, useCatalog } = open();
  run(grant("shark", 2, { container: "bank" }), grant("bones"));
  expect((await ask("support.player", { playerId })).containers).toMatchObject([
    { name: "bank", rules: { slots: 100 }, slotsUsed: 1, value: 1600 },
    { name: "bag", slotsUsed: 0 },
  ]);
  useCatalog(tinyCatalog({ items: { bones: { name: "Old bones" } } }));
  expect(await ask("support.player", { playerId })).toMatchObject({
    inventory: [{ slot: 0, name: "Old bones" }],
    containers: [{ name: "bank", rules: null, slotsUsed: 1 }],
  });
});

test("history names containers, shows each update and import, and leaves arranging out", async () => {
  const { run, ask } = open();
  run({ type: "player.import", playerId: "bob", containers: { bank: [{ itemId: "shark", quantity: 9 }] } });
  run(charged(3), grant("arrows", 5));
  const [{ instanceId }] = (await ask("support.player", { playerId })).inventory;
  run(
    { type: "item.arrange", playerId, from: 0, to: 5 },
    { type: "item.update", playerId, instanceId, data: { charges: 2 } },
    { type: "item.update", playerId, instanceId, data: { charges: 1 } },
    { type: "item.equip", playerId, itemId: "arrows" },
    { type: "item.drop", playerId, itemId: "arrows", quantity: 1, container: "equipment" },
  );
  const [{ entityId }] = (await ask("live.pile", { tileKey: "10_10" })).stacks;
  const moves = [
    { from: playerId, to: playerId, itemId: "dragon_scimitar", quantity: 1, fromSlot: 5, toContainer: "bank" },
    { from: "bob", to: playerId, itemId: "shark", quantity: 1, fromContainer: "bank", toContainer: "bag" },
  ];
  run(
    { type: "ground.remove", entityId },
    { type: "player.join", playerId: "bob" },
    { type: "item.exchange", moves, reason: "trade" },
  );

  const unit = (charges: number) => [{ instanceId, data: { charges } }];
  expect((await ask("support.itemHistory", { playerId })).rows).toMatchObject([
    { activity: "received", from: null, to: "bag", other: { playerId: "bob" } },
    { activity: "moved", from: "inventory", to: "bank", items: unit(1) },
    { activity: "dropped", from: "equipment", outcome: { ends: [{ end: "destroyed", cause: "removed" }] } },
    { activity: "equipped" },
    { activity: "updated", items: unit(1) },
    { activity: "updated", items: unit(2) },
    { activity: "granted", items: [...unit(3), { itemId: "arrows" }] },
  ]);
  expect((await ask("support.itemHistory", { playerId: "bob" })).rows).toMatchObject([
    { activity: "gave", from: "bank", to: null, other: { playerId } },
    { activity: "imported", to: "bank" },
  ]);
});

test("a death gives its rules and each unit's own fate, and never says that a bound item opens to anyone", async () => {
  const { run, ask } = open({ rules: { bindUntradeables: true }, items: { bones: { onDeath: "destroy" } } });
  run(charged(1), charged(2), grant("quest_key"), grant("bones"), {
    type: "player.move",
    playerId,
    position: WILDERNESS,
  });
  run({ type: "player.kill", playerId, itemsKept: 2 });
  const death = await ask("support.death", { deathId: "death_1" });
  expect(death.rules).toEqual({ itemsKept: 2, alwaysDestroyed: ["bones"], bound: ["quest_key"] });
  expect(death.lines).toMatchObject([
    { fate: "kept", data: { charges: 1 } },
    { fate: "kept", data: { charges: 2 } },
    { fate: "destroyed", cause: "on_death" },
    { fate: "ground", itemId: "quest_key" },
  ]);
  expect(death.upcoming.map(({ kind }) => kind)).toEqual(["respawn", "despawn"]);
});

test("a paused gravestone is marked wherever it is shown, and is not the next to fall", async () => {
  const { run, ask } = open({ rules: { gravestonePausesOffline: true } });
  for (const id of [playerId, "bob"]) {
    run({ type: "player.join", playerId: id, position: TOWN }, grant("coins", 9, { playerId: id }));
    run({ type: "player.kill", playerId: id });
    run({ type: "player.respawn", playerId: id });
  }
  run({ type: "player.leave", playerId });
  const paused = { pausedAtTick: (await ask("world.status")).tick };
  expect((await ask("live.gravestones", {})).rows).toMatchObject([{ playerId: "bob" }, { playerId, ...paused }]);
  expect((await ask("live.lock", { deathId: "death_1" })).stage).toMatchObject(paused);
  expect((await ask("support.death", { deathId: "death_1" })).upcoming).toMatchObject([paused]);
});

test("piles on one tile of two layers are listed, mapped, found and opened apart", async () => {
  const vault = { ...area("vault", "WILDERNESS", [0, 20, 0, 20]), layer: "cellar @1" };
  const { run, ask } = open({ areas: [vault, area("town", "SAFE_AREA", [-100, 100, -100, 100])] });
  const spawn = (itemId: string, position: object) => ({ type: "ground.spawn", itemId, quantity: 1, position });
  run(
    spawn("bones", TOWN),
    spawn("shark", { ...TOWN, layer: vault.layer }),
    spawn("coins", { ...TOWN, layer: "attic" }),
  );
  const tileKey = "10_10@cellar @1";

  expect(await ask("live.layers")).toEqual({ rows: ["attic", vault.layer], more: false });
  expect((await ask("live.piles", {})).rows.map(({ place }) => place.tileKey)).toEqual([
    "10_10@attic",
    tileKey,
    "10_10",
  ]);
  expect((await ask("live.markers", EVERYWHERE)).piles.rows).toMatchObject([{ tileKey: "10_10" }]);
  expect((await ask("live.markers", { ...EVERYWHERE, layer: vault.layer })).piles.rows).toMatchObject([{ tileKey }]);
  expect((await ask("support.search", { text: "10, 10 @ cellar @1" })).records).toMatchObject([{ tileKey, stacks: 1 }]);
  expect(await ask("live.pile", { tileKey })).toMatchObject({
    place: { areaName: "Vault", zoneType: "WILDERNESS" },
    stacks: [{ item: { itemId: "shark" } }],
  });
});

test("a tile can be opened as far out as the world reaches", async () => {
  const { run, ask } = open({ rules: { worldBounds: 1_000_000_000 } });
  run({ type: "ground.spawn", itemId: "bones", quantity: 1, position: { x: -987_654_321, y: 0, z: 123_456 } });
  const [{ tileKey }] = (await ask("support.search", { text: "-987654321, 123456" })).records;
  expect((await ask("live.pile", { tileKey })).stacks).toHaveLength(1);
});
