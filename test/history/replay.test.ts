import { playerAtTick, readLoggedTick, replayWorld, saveCheckpoint, takeHourlyCheckpoint } from "@sexton/db";
import { KEPT, LOADOUT, TOWN, tally, tinyCatalog } from "@sexton/sim/testing";
import { writeTogether } from "@sexton/sqlite";
import { expect, test } from "vitest";
import { withEntryChanged } from "../../packages/db/src/ledger/ledger.fixture.ts";
import { logCommands } from "../../packages/db/src/log/commands.ts";
import { joinWith, STAFF, sexton, TestEngine } from "../harness/index.ts";

const SHORT_TIMERS = { gravestoneTicks: 5, groundDespawnTicks: 5, lootProtectionTicks: 2 };

/** Ticks 1 to 40, over three runs, with a crash, an hourly checkpoint and a change of manifests among them. */
function worldWithHistory() {
  let engine = new TestEngine({ catalog: tinyCatalog({ rules: SHORT_TIMERS }) });
  engine.send(...joinWith("ann"), ...joinWith("bob", { coins: 7 }));
  engine.send({ type: "mob.kill", npcId: "goblin", position: TOWN }, { type: "player.leave", playerId: "bob" });
  engine.send({ type: "player.kill", playerId: "ann" });
  engine = engine.crash({ catalog: tinyCatalog({ rules: SHORT_TIMERS }) });
  engine.advance(7);
  saveCheckpoint(engine.db, takeHourlyCheckpoint(engine.db));
  engine.advance(19);
  engine.send({ type: "item.grant", playerId: "bob", itemId: "coins", quantity: 1 });
  engine = engine.restart({ catalog: tinyCatalog({ items: { shark: null, coins: { stackable: false } } }) });
  engine.send({ type: "staff.restore", deathId: "death_1", ...STAFF }, ...joinWith("cat", {}));
  engine.advance(9);
  return engine;
}

test("the log replays across a crash, a checkpoint and a change of manifests", async () => {
  const { dataDir } = worldWithHistory();
  expect(await sexton(["replay", "--data", dataDir])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("40 ticks from 4 checkpoints"),
  });
});

test("a changed result makes replay exit 1 at that tick", async () => {
  const { db, dataDir } = worldWithHistory();
  const { input, results } = readLoggedTick(db, 31);
  results[0].recreated[0].quantity++;
  db.$client.exec("delete from command_log where tick = 31; delete from command_ids where tick = 31");
  writeTogether(db, () => logCommands(db, 31, input, results));
  const { status, stderr } = await sexton(["replay", "--data", dataDir]);
  expect([status, stderr.split("\n")[0]]).toEqual([1, "Tick 31 differs, first at the result of command 1:"]);
  expect((await sexton(["replay", "--data", dataDir, "--until", 30])).status).toBe(0);
});

test.each([
  ["a ledger entry", withEntryChanged(2, { reason: "edited" }), { tick: 1, record: "ledger entry 2" }],
  [
    "a lost page of events",
    "delete from event_pages where tick = 2",
    { tick: 2, record: expect.stringMatching(/^event /) },
  ],
  ["a lost tick of commands", "delete from command_log where tick = 2", { tick: 3 }],
  ["a live record", "update players set name = 'Eve' where player_id = 'cat'", { tick: 40, record: 'player "cat"' }],
  ["a damaged row", "update command_log set commands = x'00' where tick = 30", { tick: 30, record: "the log" }],
])("replay names %s that differs", (_, edit, difference) => {
  const { db } = worldWithHistory();
  if (typeof edit === "string") db.$client.exec(edit);
  else edit(db);
  expect(replayWorld(db).difference).toMatchObject(difference);
});

test("a stretch that another version of the simulation made is named as skipped", async () => {
  const { db, dataDir } = worldWithHistory();
  db.$client.exec("update checkpoints set simulation_version = 0 where id = 2");
  const { status, stdout } = await sexton(["replay", "--data", dataDir]);
  expect([status, stdout]).toEqual([0, expect.stringContaining("Skipped ticks 4 to 10, which version 0")]);
});

test("a player can be shown at any past tick, whether or not they were in memory then", async () => {
  const { db, dataDir } = worldWithHistory();
  const inventoryAt = (playerId, tick) => tally(playerAtTick(db, playerId, tick).inventory);
  expect([2, 3, 8].map((tick) => inventoryAt("ann", tick))).toEqual([LOADOUT, {}, KEPT]);
  expect([15, 35].map((tick) => inventoryAt("bob", tick))).toEqual([{ coins: 7 }, { coins: 8 }]);
  expect(playerAtTick(db, "cat", 30)).toBeUndefined();
  expect(() => playerAtTick(db, "ann", 41)).toThrow("ticks 0 to 40");

  const { stdout } = await sexton(["replay", "--data", dataDir, "--until", 3, "--player", "ann", "--json"]);
  expect(JSON.parse(stdout)).toMatchObject({ tick: 3, dead: true, locks: ["death_1"] });
});
