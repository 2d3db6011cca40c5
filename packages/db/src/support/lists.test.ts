import { LOADOUT, STAFF, TOWN, WILDERNESS } from "@sexton/sim/testing";
import { expect, test } from "vitest";
import { type DeathFilter, listDeaths, listDeathsOf } from "./death-list.ts";
import { listPlayers } from "./player-list.ts";
import { readPlayerReport } from "./player-report.ts";
import { listItemActions } from "./staff-actions.ts";
import { allPages, StoredWorld } from "./stored-world.fixture.ts";

test("players page by name with none lost or repeated, even among equal names", () => {
  const world = new StoredWorld();
  world.joinAs("bob", "Cy", "Bob", "al", "BOB");
  world.ok({ type: "player.kill", playerId: "Cy" }, { type: "player.leave", playerId: "Bob" });
  const names = (filter: object) =>
    allPages((cursor) => listPlayers(world.db, { ...filter, cursor, limit: 2 })).map((page) =>
      page.map(({ name }) => name),
    );
  expect(names({})).toEqual([["al", "bob"], ["Bob", "BOB"], ["Cy"]]);
  expect(names({ name: "b" })).toEqual([["bob", "Bob"], ["BOB"]]);
  expect(names({ name: "b", state: "online" })).toEqual([["bob", "BOB"]]);
  expect(names({ state: "dead" })).toEqual([["Cy"]]);
});

test("deaths page newest first, even within one tick, and filter by zone and time", () => {
  const world = new StoredWorld();
  world.joinAs("a", "b", "c", "d");
  world.tick(["a", "b", "c"].map((playerId) => ({ type: "player.kill", playerId })));
  const { timeMs } = world.world;
  world.kill("d", { position: WILDERNESS });
  const victims = (filter: Partial<DeathFilter>) =>
    allPages((cursor) => listDeaths(world.db, { ...filter, cursor, limit: 2 })).flatMap((page) =>
      page.map(({ player }) => player.name),
    );
  expect(victims({})).toEqual(["d", "c", "b", "a"]);
  expect(victims({ zoneType: "WILDERNESS" })).toEqual(["d"]);
  expect(victims({ fromMs: timeMs, toMs: timeMs })).toEqual(["c", "b", "a"]);
  expect(victims({ fromMs: timeMs + 1 })).toEqual(["d"]);
});

test("a player's deaths say what is missing, under the names and values of their day", () => {
  const world = new StoredWorld();
  const { playerId, deathId } = world.bury();
  const second = world.kill(playerId);
  const pages = allPages((cursor) => listDeathsOf(world.db, playerId, { cursor, limit: 1 }));
  const missing = [
    { name: "Shark", quantity: 9, value: 800 },
    { name: "Coins", quantity: 50_000, value: 1 },
  ];
  expect(pages).toMatchObject([[{ deathId: second, missing: [], fates: ["kept"] }], [{ deathId, missing }]]);
});

test("a player's restores, reclaims and compensations are listed with their items, and refusals are not", () => {
  const world = new StoredWorld();
  const { playerId, deathId } = world.bury();
  const items = [{ itemId: "shark", quantity: 2 }];
  world.ok(
    { type: "staff.restore", deathId, items, ticket: "T-1", ...STAFF },
    { type: "staff.reclaim", deathId, ...STAFF },
  );
  world.send({ type: "staff.reclaim", deathId, ...STAFF });
  world.ok({ type: "staff.compensate", playerId, items, approvedBy: "Ada", ...STAFF });
  expect(allPages((cursor) => listItemActions(world.db, playerId, { cursor, limit: 2 })).flat()).toMatchObject([
    { action: "staff.compensate", items, approvedBy: "Ada" },
    { action: "staff.reclaim", items },
    { action: "staff.restore", items, ticket: "T-1", deathId },
  ]);
});

test("a delivery says all that it is waiting for", () => {
  const world = new StoredWorld({ rules: { inventorySlots: 14 } });
  const playerId = world.join(LOADOUT, WILDERNESS);
  const holds = () => readPlayerReport(world.db, world.world.catalog, playerId)?.deliveryHolds;
  expect(holds()).toEqual([]);
  world.ok(
    { type: "player.leave", playerId },
    { type: "staff.compensate", playerId, items: [{ itemId: "shark", quantity: 2 }], ...STAFF },
  );
  expect(holds()).toEqual(["offline", "wilderness"]);
  world.ok({ type: "player.join", playerId, position: TOWN });
  expect(holds()).toEqual(["no_room"]);
  world.kill(playerId);
  expect(holds()).toEqual(["dead"]);
});
