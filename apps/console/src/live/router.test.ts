import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { LOADOUT, TOWN, tinyCatalog, WILDERNESS } from "@sexton/sim/testing";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { openStoredWorld, openTestConsole } from "../frame/testing";

const app = openStoredWorld(tinyCatalog());
afterAll(() => app.close());

const ids = Array.from({ length: 120 }, (_, index) => `p${index}`);
const admin = await app.callerFor("admin");

// 110 players die in town, each on a tile of their own, and 10 on one tile of the wilderness. One is offline.
beforeAll(() => {
  app.tick(
    ids.flatMap((playerId, index) => [
      {
        type: "player.join",
        playerId,
        name: `Player ${index}%`,
        position: index < 110 ? { ...TOWN, x: index - 60 } : WILDERNESS,
      },
      ...Object.entries(LOADOUT).map(([itemId, quantity]) => ({ type: "item.grant", playerId, itemId, quantity })),
      { type: "item.drop", playerId, itemId: "shark", quantity: 1 },
      { type: "resource.place", nodeId: `rock${index}`, resourceId: "copper_rock", position: TOWN },
    ]),
  );
  app.tick([{ type: "player.leave", playerId: "p0" }, ...ids.map((playerId) => ({ type: "player.kill", playerId }))]);
  for (let tick = 0; tick < 5; tick++) app.tick();
  app.tick([
    { type: "ground.spawn", itemId: "bones", quantity: 1, position: { ...TOWN, x: -60 } },
    { type: "resource.gather", playerId: "p1", nodeId: "rock7" },
  ]);
});

async function allRows(list, filters = {}) {
  const rows = [];
  let cursor: string | undefined;
  do {
    const page = await list({ ...filters, cursor });
    rows.push(...page.rows);
    cursor = page.nextCursor;
  } while (cursor !== null);
  return rows;
}

test.each([
  ["locks", 120, (lock) => lock.deathId],
  ["gravestones", 109, (stone) => stone.gravestoneId],
  ["piles", 111, (pile) => pile.place.tileKey],
  ["nodes", 120, (node) => node.nodeId],
])("paging through %s gives each of the %i once", async (list, count, keyOf) => {
  const keys = (await allRows(admin.live[list])).map(keyOf);
  expect([keys.length, new Set(keys).size]).toEqual([count, count]);
});

test("a lock says what keeps it open, and until when", async () => {
  const at = (stage) => admin.live.locks({ stage });
  expect((await at("dead")).rows).toMatchObject([{ playerId: "p0", stage: { online: false, dueTick: 1002 } }]);
  expect(await at("gravestone")).toMatchObject({ total: 109, rows: { 0: { stage: { dueTick: 507 } } } });
  expect(await at("ground")).toMatchObject({ total: 10, rows: { 0: { stage: { dueTick: 202 } } } });
});

test("a search is for its text, with no wildcards", async () => {
  expect((await admin.live.locks({ player: "YER 1%" })).rows).toMatchObject([{ playerId: "p1" }]);
});

test("piles come by their newest matching stack, and show all that they hold", async () => {
  const [newest] = (await admin.live.piles({})).rows;
  expect(newest).toMatchObject({ place: { tileKey: "-60_10" }, stacks: 2, anyProtected: true });
  expect((await allRows(admin.live.piles, { item: "shark" })).at(-1)).toEqual(newest);
  expect((await admin.live.piles({ holding: "death" })).rows).toMatchObject([{ place: { tileKey: "250_0" } }]);
});

test("an action says that it can't be sent while there is no worker", async () => {
  const action = { playerId: "p0", reason: "Stuck", commandId: randomUUID() };
  await expect(admin.live.forceRespawn(action)).rejects.toMatchObject({ code: "SERVICE_UNAVAILABLE" });
});

test("a damaged world file is named by the pages that need it, and signs no one out", async () => {
  const broken = openTestConsole();
  onTestFinished(() => broken.close());
  writeFileSync(join(broken.settings.dataDir, "world.sqlite"), "not a database");
  const viewer = await broken.callerFor("viewer");
  await expect(viewer.world.status()).resolves.toMatchObject({ world: null });
  await expect(viewer.live.locks({})).rejects.toThrow("world.sqlite is damaged");
});

test("piles on unmapped land can be listed, and the map is told how far they reach", async () => {
  app.tick([{ type: "ground.spawn", itemId: "bones", quantity: 1, position: { x: 9000, y: 0, z: -9000 } }]);
  const tilesOn = async (land) => (await allRows(admin.live.piles, { land })).map(({ place }) => place.tileKey);
  expect(await tilesOn("unmapped")).toContain("9000_-9000");
  expect(await tilesOn("mapped")).not.toContain("9000_-9000");
  expect(await admin.map.extent({ layer: null })).toMatchObject({ maxX: 9000.5, minZ: -8999.5 });
  expect(await admin.map.extent({ layer: "cellar" })).toBeNull();
});

test("a pile that is dropped on while the list is being read is still on a later page", async () => {
  const { nextCursor } = await admin.live.piles({});
  const before = await admin.live.piles({ cursor: nextCursor });
  const { x, z } = before.rows[3].place;
  app.tick([{ type: "ground.spawn", itemId: "bones", quantity: 1, position: { x, y: 0, z } }]);
  const tilesOf = ({ rows }) => rows.map(({ place }) => place.tileKey);
  expect(tilesOf(await admin.live.piles({ cursor: nextCursor }))).toEqual(tilesOf(before));
});

test("a wilderness lock has its pile from the death on, and the emptied pile keeps its history", async () => {
  const position = { ...WILDERNESS, z: 7 };
  app.tick([
    { type: "player.join", playerId: "ann", position },
    { type: "player.join", playerId: "bob", name: "Bob", position },
    { type: "item.grant", playerId: "ann", itemId: "shark", quantity: 1 },
    { type: "player.kill", playerId: "ann", killerId: "bob" },
  ]);
  const [lock] = (await admin.live.locks({ player: "ann" })).rows;
  const { tileKey } = lock.place;
  const [stack] = (await admin.live.pile({ tileKey })).stacks;
  expect(lock).toMatchObject({ stage: { name: "dead" }, pileDespawnTick: stack.despawnTick });

  app.tick([{ type: "item.pickup", playerId: "bob", entityId: stack.entityId }]);
  expect((await admin.live.pile({ tileKey })).stacks).toEqual([]);
  expect((await admin.live.pileHistory({ tileKey })).rows).toMatchObject([
    { arrived: false, player: { name: "Bob" }, item: { itemId: "shark" } },
    { arrived: true, player: { playerId: "ann" }, deathId: lock.deathId },
  ]);
});
