import { readFileSync } from "node:fs";
import { SIMULATION_VERSION } from "@sexton/sim";
import { dataFiles } from "@sexton/sqlite";
import { describe, expect, onTestFinished, test } from "vitest";
import { openTestConsole, PASSWORD } from "../../apps/console/src/frame/testing";
import { STAFF, scratchDir, sexton, TestWorker, unreachableRedis } from "../harness/index.ts";
import { expectApiAnswers, expectConsoleAnswers, expectedOf } from "./formats/expect-answers.ts";
import { readStaffRecords } from "./formats/read-staff-records.ts";
import {
  RELEASED_BACKUPS,
  RELEASED_CONSOLES,
  RELEASED_FOLDERS,
  releasedBackup,
  releasedFolder,
  releasedManifests,
} from "./formats/stored.ts";

async function expectStaffRecords(dataDir, staffRecords) {
  const app = openTestConsole({ SEXTON_DATA: dataDir });
  onTestFinished(() => app.close());
  const admin = await app.callerFor("admin", "Later Admin");
  expect(await readStaffRecords(admin)).toMatchObject(staffRecords);
  const from = { headers: new Headers(), address: "127.0.0.1" };
  expect(await app.auth.signIn("sam@example.com", PASSWORD, from)).not.toHaveLength(0);
  return admin;
}

async function restored(backup) {
  const dataDir = scratchDir();
  expect(await sexton(["backup", "restore", backup, "--data", dataDir])).toMatchObject({ status: 0 });
  return dataDir;
}

const expectVerified = async (dataDir) =>
  expect(await sexton(["verify", "--data", dataDir])).toMatchObject({ status: 0, stderr: "" });

/** The ticks that replay ran and skipped, each as one range with the versions that made it. */
async function replayOf(dataDir) {
  const { status, stdout } = await sexton(["replay", "--data", dataDir, "--json"]);
  const { replayed, skipped, difference } = JSON.parse(stdout);
  expect([status, difference]).toEqual([0, undefined]);
  const range = (stretches) =>
    stretches[0] && {
      ticks: stretches.reduce((sum, { afterTick, lastTick }) => sum + lastTick - afterTick, 0),
      lastTick: stretches.at(-1).lastTick,
      versions: [...new Set(stretches.map(({ simulationVersion }) => simulationVersion))],
    };
  return { replayed: range(replayed), skipped: range(skipped) };
}

test.each([
  ...RELEASED_FOLDERS.map((name) => ["data folder", name, () => releasedFolder(name)]),
  ...RELEASED_BACKUPS.map((name) => ["backup", name, () => restored(releasedBackup(name))]),
])("the %s of format %s opens whole, and plays on", async (_kind, name, open) => {
  const { staffRecords, repeat, lostDeathId, lastTick, madeBy } = expectedOf(name);
  const dataDir = await open();

  const manifests = releasedManifests(name);
  const worker = await TestWorker.start({ dataDir, manifests, redisUrl: await unreachableRedis() });
  await expectApiAnswers(worker, name);
  await expectStaffRecords(dataDir, staffRecords);

  // In the first tick, before pruning can find that the stored log has grown old.
  expect(await worker.ok(repeat.command)).toEqual(repeat.result);
  await worker.ok({ type: "staff.restore", deathId: lostDeathId, ...STAFF });
  await worker.client.ticks(200);
  expect(await worker.stop("SIGTERM")).toBe(0);
  await expectVerified(dataDir);
  if (madeBy === SIMULATION_VERSION) {
    expect(await replayOf(dataDir)).toMatchObject({ replayed: { lastTick: lastTick + 202 }, skipped: undefined });
    return;
  }
  expect(await replayOf(dataDir)).toMatchObject({
    replayed: { ticks: 202, lastTick: lastTick + 202, versions: [SIMULATION_VERSION] },
    skipped: { lastTick, versions: [madeBy] },
  });
  const { stderr } = await sexton(["replay", "--data", dataDir, "--player", "lost", "--until", lastTick - 1]);
  expect(stderr).toMatch(new RegExp(`version ${madeBy} of the simulation.*from tick ${lastTick} on`));
});

describe.each(RELEASED_FOLDERS)("a folder of format %s that no worker of this release has opened", (name) => {
  const { staffRecords, lastTick, lostDeathId, madeBy } = expectedOf(name);

  test("is verified, replayed and backed up as it is", async () => {
    const dataDir = releasedFolder(name);
    const contents = () =>
      [dataFiles(dataDir).world, dataFiles(dataDir).staff].map((file) => readFileSync(file, "hex"));
    const before = contents();

    await expectVerified(dataDir);
    if (madeBy === SIMULATION_VERSION)
      expect(await replayOf(dataDir)).toMatchObject({ replayed: { lastTick }, skipped: undefined });
    else {
      expect(await replayOf(dataDir)).toMatchObject({ replayed: undefined, skipped: { lastTick, versions: [madeBy] } });
      const { stdout } = await sexton(["replay", "--data", dataDir]);
      expect(stdout).toMatch(
        new RegExp(`Skipped ticks \\d+ to ${lastTick}, which version ${madeBy}.*\nNothing was replayed`),
      );
    }
    const backup = `${scratchDir()}/backup`;
    expect(await sexton(["backup", backup, "--data", dataDir])).toMatchObject({ status: 0 });
    await expectVerified(await restored(backup));
    expect(contents().every((file, index) => file === before[index])).toBe(true);
  });

  test("is read by the console, once it is in format 2, and until then the console says what to do", async () => {
    const dataDir = releasedFolder(name);
    const app = openTestConsole({ SEXTON_DATA: dataDir });
    onTestFinished(() => app.close());
    const admin = await app.callerFor("admin", "Later Admin");
    const options = () => admin.approvals.restoreOptions({ deathId: lostDeathId });
    if (name.startsWith("1")) {
      const message = expect.stringContaining(`sexton migrate --data ${dataDir}`);
      await expect(options()).rejects.toMatchObject({ code: "PRECONDITION_FAILED", message });
    }
    expect(await sexton(["migrate", "--data", dataDir])).toMatchObject({ status: 0 });
    expect(await readStaffRecords(admin)).toMatchObject(staffRecords);
    expect(JSON.stringify(await options())).toContain("Dragon scimitar");
    if (RELEASED_CONSOLES.includes(name)) await expectConsoleAnswers(admin, name);
  });
});
