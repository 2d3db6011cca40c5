import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { closingAfter, dataFiles, openWorldReader, readMeta, restoreBackup, writeBackup } from "@sexton/db";
import { expect, test } from "vitest";
import { joinWith, scratchDir, sexton, TestEngine, TestWorker, unreachableRedis } from "../harness/index.ts";

const backupFile = () => join(scratchDir(), "world.backup");

test("a backup taken under load restores to a world that verifies, replays, keeps its staff and reuses nothing", async () => {
  const worker = await TestWorker.start({ redisUrl: await unreachableRedis(), flags: ["--demo", 30] });
  const staff = ["staff", "add", "ann@example.com", "--name", "Ann", "--role", "admin", "--data", worker.dataDir];
  expect((await sexton(staff)).status).toBe(0);
  await worker.client.ticks(150);

  const file = backupFile();
  let copying = true;
  const load = (async () => {
    while (copying) await worker.client.ticks(5);
  })();
  const backup = await sexton(["backup", file, "--data", worker.dataDir]);
  copying = false;
  await load;
  expect([backup.status, statSync(file).mode & 0o777, readdirSync(join(file, ".."))]).toEqual([
    0,
    0o600,
    ["world.backup"],
  ]);
  const lostDeath = await worker.ok(...joinWith("late", {}), { type: "player.kill", playerId: "late" });
  const { seq: lostSeq } = await worker.client.snapshot();
  await worker.stop();

  const dataDir = join(scratchDir(), "restored");
  expect((await sexton(["backup", "restore", file, "--data", dataDir])).status).toBe(0);
  expect((await sexton(["staff", "list", "--data", dataDir])).stdout).toContain("ann@example.com");
  const restored = await TestWorker.start({ redisUrl: await unreachableRedis(), dataDir, flags: ["--demo", 30] });
  expect((await restored.request("GET", `/v1/events?after=${lostSeq}`)).status).toBe(410);
  expect(await restored.client.player("late")).toBeUndefined();
  const newDeath = await restored.ok(...joinWith("late", {}), { type: "player.kill", playerId: "late" });
  const serial = ({ deathId }) => Number(deathId.split("_")[1]);
  expect(serial(newDeath)).toBeGreaterThan(serial(lostDeath));
  await restored.client.ticks(20);
  for (const command of ["verify", "replay"])
    expect(await sexton([command, "--data", dataDir])).toMatchObject({ status: 0, stderr: "" });
  await restored.stop();
});

test("one backup restored twice gives two ranges of ids that are far apart", () => {
  const [engine, file] = [new TestEngine(), backupFile()];
  writeBackup(engine.dataDir, file);
  const [first, second] = [0, 60_000].map(
    (laterMs) => restoreBackup(file, scratchDir(), Date.now() + laterMs).counters,
  );
  expect(second.event - first.event).toBeGreaterThan(5_000_000);
});

test("a backup replaces no file, and a restore replaces no world", () => {
  const [engine, file] = [new TestEngine(), backupFile()];
  engine.advance(3);
  writeBackup(engine.dataDir, file);
  engine.advance(3);
  expect(() => writeBackup(engine.dataDir, file)).toThrow("already exists");
  expect(() => restoreBackup(file, engine.dataDir)).toThrow("is not empty");
  expect(closingAfter(openWorldReader(engine.dataDir), readMeta).tick).toBe(6);
});

test("what is not a whole backup is refused, and leaves the folder empty", () => {
  const [engine, file, dataDir] = [new TestEngine(), backupFile(), scratchDir()];
  writeBackup(engine.dataDir, file);
  engine.close();
  const whole = readFileSync(file);
  for (const content of [
    whole.subarray(0, whole.length / 2),
    "not a database, but long enough to be read as one",
    "",
    readFileSync(dataFiles(engine.dataDir).world),
  ]) {
    writeFileSync(file, content);
    expect(() => restoreBackup(file, dataDir)).toThrow("is not a whole Sexton backup");
  }
  expect(readdirSync(dataDir)).toEqual([]);
});
