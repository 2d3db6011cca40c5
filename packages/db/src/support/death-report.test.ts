import { ARENA, LOADOUT, STAFF, TOWN, tally, WILDERNESS } from "@sexton/sim/testing";
import { assert, expect, test } from "vitest";
import { readDeathReport } from "./death-report.ts";
import { StoredWorld } from "./stored-world.fixture.ts";

function report({ db, world }: StoredWorld, deathId: string) {
  const found = readDeathReport(db, world.catalog, deathId);
  assert(found);
  return found;
}

test("a gravestone's story is told in order, and every unit has its fate", () => {
  const world = new StoredWorld({ rules: { gravestoneTicks: 5, groundDespawnTicks: 6 } });
  const thief = world.join();
  const { playerId, deathId, gravestoneId, expiresAtTick } = world.bury();
  expect(report(world, deathId).upcoming).toEqual([{ kind: "gravestone_expiry", dueTick: expiresAtTick }]);

  for (const _ of [1, 2]) world.send({ type: "gravestone.loot", playerId: thief, gravestoneId });
  world.advanceTo(expiresAtTick);
  expect(report(world, deathId).upcoming).toEqual([{ kind: "despawn", dueTick: expiresAtTick + 6 }]);
  for (const taker of [thief, thief, playerId])
    world.ok({ type: "item.pickup", playerId: taker, entityId: world.stackOf("shark", TOWN) });
  world.advance(3);
  world.ok({ type: "staff.restore", deathId, items: [{ itemId: "coins", quantity: 20_000 }], ...STAFF });

  const { steps, lines, upcoming } = report(world, deathId);
  expect(steps.map(({ kind, items }) => [kind, tally(items)])).toEqual([
    ["died", {}],
    ["respawned", { dragon_scimitar: 1, rune_platebody: 1, shark: 1 }],
    ["gravestone_raised", { shark: 9, coins: 50_000 }],
    ["loot_refused", {}],
    ["gravestone_expired", { shark: 9, coins: 50_000 }],
    ["taken", { shark: 2 }],
    ["recovered", { shark: 1 }],
    ["destroyed", { shark: 6, coins: 50_000 }],
    ["staff", { coins: 20_000 }],
  ]);
  expect(steps[3]).toMatchObject({ by: { playerId: thief }, code: "not_owner", times: 2 });
  expect(tally(lines)).toEqual(LOADOUT);
  expect(lines.filter(({ fate }) => fate === "taken")).toMatchObject([{ quantity: 2, by: { playerId: thief } }]);
  expect(upcoming).toEqual([]);
});

test("a wilderness death says whom the pile is protected for, and until when", () => {
  const world = new StoredWorld();
  const killerId = world.join();
  const deathId = world.kill(world.join(LOADOUT, WILDERNESS), { killerId });
  expect(report(world, deathId)).toMatchObject({
    killer: { playerId: killerId },
    areaName: "Wastes",
    upcoming: [
      { kind: "respawn", dueTick: world.now + 5 },
      { kind: "protection_end", protectedFor: { playerId: killerId }, dueTick: world.now + 100 },
      { kind: "despawn", dueTick: world.now + 200 },
    ],
  });
});

test("a player who logs out dead is shown going stale, and then owed their items", () => {
  const world = new StoredWorld({ rules: { staleLockTicks: 10 } });
  const playerId = world.join(LOADOUT);
  const deathId = world.kill(playerId);
  const dueTick = world.now + 10;
  world.ok({ type: "player.leave", playerId });
  expect(report(world, deathId).upcoming).toEqual([{ kind: "stale_respawn", dueTick }]);
  world.advanceTo(dueTick);
  expect(report(world, deathId)).toMatchObject({
    steps: [{ kind: "died" }, { kind: "respawned", stale: true }, { kind: "sent_to_delivery" }],
    upcoming: [{ kind: "delivery", holds: ["offline"] }],
  });
});

test("a death in a duel keeps everything, waits for the duel's end, and shows a refused respawn", () => {
  const world = new StoredWorld();
  const playerId = world.join(LOADOUT, ARENA);
  world.ok({ type: "duel.start", playerIds: [playerId, world.join()] });
  const deathId = world.kill(playerId);
  world.send({ type: "staff.forceRespawn", playerId, ...STAFF });
  const { lines, steps, upcoming } = report(world, deathId);
  expect(tally(lines.filter(({ fate }) => fate === "kept"))).toEqual(LOADOUT);
  expect(steps).toMatchObject([{ kind: "died" }, { kind: "staff", action: { failureReason: "in_duel" } }]);
  expect(upcoming).toEqual([{ kind: "duel_end" }]);
});

test("a test death has a report, and an unknown death has none", () => {
  const world = new StoredWorld();
  const loadout = [{ itemId: "shark", quantity: 4 }];
  const { deathId } = world.ok({ type: "staff.testDeath", loadout, position: TOWN, ...STAFF });
  expect(report(world, deathId)).toMatchObject({ test: true, steps: [{ kind: "died" }, { kind: "staff" }] });
  expect(readDeathReport(world.db, world.world.catalog, "death_9")).toBeUndefined();
});
