import { readdirSync } from "node:fs";
import { openWorldWriter } from "@sexton/db";
import { tinyCatalog } from "@sexton/sim/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { cleanUp, manifestsWith, STAFF_TOKEN, scratchDir, sexton, TestWorker } from "../harness/index.ts";

afterAll(cleanUp);

const GEAR = ["dragon_scimitar:worn", "rune_platebody:worn", "shark:10", "coins:50000"];
const cwd = scratchDir();
const testDeath = (args, env) => sexton(["test-death", ...args], { cwd, env });
const listed = (items) => items.map(({ itemId, quantity }) => `${quantity} ${itemId}`);

async function json(args, env) {
  const { status, stdout, stderr } = await testDeath([...args, "--json"], env);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

test("a sandbox death is shown as tables, and writes nothing", async () => {
  const { status, stdout } = await testDeath(GEAR);
  expect(status).toBe(0);
  expect(stdout).toMatch(/Kept +Dragon scimitar +1 +[\d,]+\n +Rune platebody +1 +[\d,]+\n +Shark +1 /i);
  expect(stdout).toMatch(/Dropped +Shark +9 .*\n +Coins +50,000 +50,000/);
  expect(stdout).toMatch(/505 +5:03 +The gravestone expires +open +- +50,009 units/);
  expect(readdirSync(cwd)).toEqual([]);
});

test("it follows the zone and the game's own rules", async () => {
  const manifests = manifestsWith({ "rules.json": { lootProtectionTicks: 7, groundDespawnTicks: 2_000_000_000 } });
  const { preview, timeline } = await json([...GEAR, "--zone", "wilderness", "--manifests", manifests]);
  expect(preview).toMatchObject({ zoneType: "WILDERNESS", kept: [] });
  expect(timeline.map(({ tick }) => tick)).toEqual([0, 5, 7, 2_000_000_000]);
});

test("it takes a count to keep, a layer, containers and data, and says which rules applied", async () => {
  const manifests = manifestsWith({
    "rules.json": { containers: { bag: { slots: 2, onDeath: "drop" } } },
    "items/orbs.json": [{ id: "test_orb", name: "Orb", value: 9, onDeath: "destroy" }],
  });
  const items = ['dragon_scimitar:worn:{"charges":5}', "rune_platebody:in=bag", "test_orb"];
  const flags = ["--zone", "wilderness", "--items-kept", "2", "--layer", "cave", "--manifests", manifests];
  const { stdout, stderr } = await testDeath([...items, ...flags]);
  expect(stdout, stderr).toMatch(
    /layer cave.*\nIt keeps 2 units by value.\nAlways destroyed: test_orb.\nContainers.*: bag/,
  );
  expect(stdout).toMatch(/Kept +Dragon scimitar \{"charges":5\} .*\nDropped +Rune platebody .*\nDestroyed +Orb /);
});

test.each([
  [[], "Name what the player carries"],
  [["scimitar"], "Did you mean dragon_scimitar"],
  [["shark:29"], "doesn't fit in 28 inventory slots"],
  [["shark", "--at", "here"], "It must be two numbers"],
  [["shark", "--items-kept", "-1"], "It must be a whole number"],
  [["dragon_scimitar:{charges:5}"], "isn't a JSON object"],
  [['coins:{"a":1}'], "stacks, so it can't have any"],
  [["shark:in=sack"], "sack"],
  [["shark", "--live"], "needs the staff token"],
])("%j is refused in one line", async (args, message) => {
  const { status, stdout, stderr } = await testDeath(args);
  expect([status, stdout, stderr.trim().split("\n").length]).toEqual([1, "", 1]);
  expect(stderr).toContain(message);
});

describe("beside a running world", () => {
  const env = { SEXTON_STAFF_TOKEN: STAFF_TOKEN };
  let worker: TestWorker;
  beforeAll(async () => {
    worker = await TestWorker.start();
    await worker.ok(
      { type: "player.join", playerId: "ann" },
      { type: "item.grant", playerId: "ann", itemId: "shark", quantity: 5 },
    );
  });

  test("a sandbox copies a real player, and the worker's address in the environment doesn't make it live", async () => {
    const { preview } = await json(["--player", "ann", "--data", worker.dataDir], {
      ...env,
      SEXTON_WORKER_URL: worker.url,
    });
    expect([listed(preview.kept), listed(preview.dropped)]).toEqual([["3 shark"], ["2 shark"]]);
    expect(await worker.client.audit()).toEqual([]);
  });

  test("a live death kills a test player, is audited, and leaves the copied player alone", async () => {
    const before = await worker.client.player("ann");
    const args = ["dragon_scimitar", "--player", "ann", "--worker-url", worker.url, "--reason", "checking"];
    const { deathId, preview } = await json(args, env);
    expect(listed(preview.kept)).toEqual(["1 dragon_scimitar", "2 shark"]);
    expect(await worker.client.death(deathId)).toMatchObject({ test: true });
    expect(await worker.client.audit()).toMatchObject([{ action: "staff.testDeath", reason: "checking" }]);
    expect(await worker.client.player("ann")).toEqual(before);
  });

  test("a live death that is meant for another world is refused, whether --data or --world names it", async () => {
    const south = scratchDir();
    const catalog = tinyCatalog();
    openWorldWriter(south, { worldId: "south", demo: false, seed: 1, catalog, timeMs: 0 }).close();
    const before = await worker.client.audit();
    for (const flag of [`--data=${south}`, "--world=south"]) {
      const { status, stderr } = await testDeath(["shark", "--worker-url", worker.url, flag], env);
      expect(status).toBe(1);
      expect(stderr).toContain('This worker runs the world "main", not "south", so nothing was done');
    }
    expect(await worker.client.audit()).toEqual(before);
  });

  test("with the worker down, it says so", async () => {
    await worker.stop();
    const { status, stderr } = await testDeath(["shark", "--worker-url", worker.url], env);
    expect([status, stderr]).toEqual([1, `error: Can't reach the worker at ${worker.url} (ECONNREFUSED).\n`]);
  });
});
