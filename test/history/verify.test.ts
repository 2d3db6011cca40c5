// What is ordinary in a world's life is no damage.
import { join } from "node:path";
import { openWorldReader, pruneStep, restoreBackup, verifyWorld, writeBackup } from "@sexton/db";
import { LOADOUT, TOWN, WILDERNESS } from "@sexton/sim/testing";
import { closingAfter } from "@sexton/sqlite";
import { createStaffDb, verifyStaff } from "@sexton/staff";
import { addNote } from "@sexton/staff/requests";
import { expect, onTestFinished, test } from "vitest";
import { tinyManifests } from "../faults/rig.ts";
import {
  joinWith,
  PRUNE_ALL,
  STAFF,
  scratchDir,
  sexton,
  TestEngine,
  TestWorker,
  unreachableRedis,
  until,
} from "../harness/index.ts";
import { releasedFolder } from "./formats/stored.ts";

const problemsIn = (dataDir) => closingAfter(openWorldReader(dataDir), verifyWorld).problems;

/** A town death, two in the wilderness whose coins merge, and a test death. */
const deathsOfRound = (round) => [
  ...[TOWN, WILDERNESS, WILDERNESS].flatMap((position, index) => [
    ...joinWith(`${round}-${index}`, LOADOUT, position),
    { type: "player.kill", id: `kill-${round}-${index}`, playerId: `${round}-${index}`, killerId: `${round}-0` },
  ]),
  { type: "player.leave", playerId: `${round}-1` },
  { type: "staff.testDeath", loadout: [{ itemId: "shark", quantity: 5 }], position: TOWN, ...STAFF },
];

test("verify passes after each of several restores in quick succession, and after each step of pruning them", () => {
  let dataDir = releasedFolder("1-rich");
  for (const round of [1, 2, 3]) {
    const backup = join(scratchDir(), "backup");
    writeBackup(dataDir, backup);
    dataDir = scratchDir();
    restoreBackup(backup, dataDir);
    expect(problemsIn(dataDir)).toEqual([]);
    const engine = new TestEngine({ dataDir });
    engine.send(...deathsOfRound(round));
    engine.advance(7);
    engine.close();
    expect(problemsIn(dataDir)).toEqual([]);
  }

  const engine = new TestEngine({ dataDir });
  onTestFinished(() => engine.close());
  let steps = 0;
  for (; pruneStep(engine.db, PRUNE_ALL); steps++) expect(problemsIn(dataDir)).toEqual([]);
  expect(steps).toBeGreaterThan(8);
});

test("verify passes beside a worker that commits all the while", async () => {
  const manifests = tinyManifests({ gravestoneTicks: 3, groundDespawnTicks: 8, lootProtectionTicks: 2 });
  const worker = await TestWorker.start({ manifests, redisUrl: await unreachableRedis() });
  onTestFinished(() => worker.stop());
  let busy = true;
  let rounds = 0;
  const load = (async () => {
    for (; busy; rounds++) await worker.ok(...deathsOfRound(rounds));
  })();
  try {
    await until("some deaths to settle", () => rounds > 20);
    const before = rounds;
    expect(await sexton(["verify", "--data", worker.dataDir])).toMatchObject({ status: 0, stderr: "" });
    expect(rounds).toBeGreaterThan(before);
  } finally {
    busy = false;
    await load;
  }
});

test("verify passes a note that was cut in the middle of an emoji", () => {
  const dataDir = scratchDir();
  const note = { intentId: "note", playerId: "ann", author: "Sam", text: "Thanks \ud83d" };
  closingAfter(createStaffDb(dataDir), (db) => addNote(db, note));
  expect(verifyStaff(dataDir)).toEqual({ auditRows: 1, problems: [] });
});
