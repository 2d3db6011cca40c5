import { closingAfter } from "@sexton/sqlite";
import { createStaffDb } from "@sexton/staff";
import { addRequest } from "@sexton/staff/requests";
import { afterAll, beforeAll, expect, test } from "vitest";
import { STAFF_TOKEN, scratchDir, sexton, TestFleet, writeWorldsFile } from "../harness/index.ts";

let fleet: TestFleet<"north" | "south">;
beforeAll(async () => {
  fleet = await TestFleet.start(["north", "south"]);
});
afterAll(() => fleet.stop());

const run = (args, worldsFile = fleet.worldsFile) =>
  sexton(["fleet", ...args], { env: { SEXTON_STAFF_TOKEN: STAFF_TOKEN, SEXTON_WORLDS: worldsFile } });

/** A console's folder, with a request that north has no trace of. */
function consoleFolder(): string {
  const dataDir = scratchDir();
  const who = { worldId: "north", playerId: "twice", playerName: "twice", requestedBy: "sam", reason: "lag" };
  const asked = { moved: [], recreated: [], minted: [] };
  const what = { asked, value: 0, grounds: [], commandId: "forgotten", requestedAtMs: 0, closedAtMs: 0 };
  closingAfter(createStaffDb(dataDir), (db) => addRequest(db, { state: "delivered", ...who, ...what }));
  return dataDir;
}

test("after a restore the check names who is in two worlds or none, and only a sound worlds file mends them", async () => {
  const [north, south] = [fleet.machine("north"), fleet.machine("south")];
  const hop = async (playerId, from, to) => {
    await from.worker.ok({ type: "player.leave", playerId });
    expect(await from.game.hop(playerId, { toWorld: to.id, to: to.game })).toMatchObject({ ok: true });
  };
  await north.worker.ok({ type: "player.join", playerId: "twice" });
  await south.worker.ok({ type: "player.join", playerId: "nowhere" });
  const backup = await north.backUp();
  await north.worker.ok({ type: "item.grant", playerId: "twice", itemId: "coins", quantity: 7 });
  await hop("twice", north, south);
  await hop("nowhere", south, north);
  await north.restore(backup);

  const crossed = writeWorldsFile([
    { ...north.entry, workerUrl: south.entry.workerUrl },
    { ...south.entry, workerUrl: north.entry.workerUrl },
  ]);
  const refused = await run(["check", "--mend", "--json"], crossed);
  expect([refused.status, JSON.parse(refused.stdout)]).toMatchObject([
    1,
    { done: [], after: { missing: [{ worldId: "north", kind: "wrong_address" }, { worldId: "south" }] } },
  ]);

  const found = await run(["check", "--data", consoleFolder()]);
  expect(found.status).toBe(1);
  for (const line of [
    '"twice" of north is in two worlds',
    '"nowhere" of south is in no world',
    "coins: the copy had 0, and 7 left",
    'Request 1, delivered to "twice" in north',
  ]) {
    expect(found.stdout).toContain(line);
  }

  const mended = await run(["check", "--mend"]);
  expect(mended).toMatchObject({ status: 0, stdout: expect.stringContaining("north takes hops again.") });
  expect(await north.worker.client.audit({ action: "staff.retireCopy" })).toMatchObject([{ playerId: "twice" }]);
  await hop("nowhere", north, south);
});

test("a hop to a world that isn't in the file is called back only on the admin's word", async () => {
  const { worker } = fleet.machine("south");
  const playerId = "lost";
  await worker.ok(
    { type: "player.join", playerId },
    { type: "player.leave", playerId },
    { type: "player.transferOut", playerId, toWorld: "atlantis" },
  );
  const args = ["call-back", playerId, "--home", "south", "--hop", 1, "--from", "south", "--reason", "a typo"];
  expect(await run(args)).toMatchObject({ status: 1, stderr: expect.stringContaining("--no-such-world") });
  expect(await run([...args, "--no-such-world"])).toMatchObject({ status: 0 });
  await worker.ok({ type: "player.join", playerId });
});
