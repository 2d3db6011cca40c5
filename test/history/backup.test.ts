import { chmodSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openWorldReader, readMeta, restoreBackup, writeBackup } from "@sexton/db";
import { closingAfter, connect, dataFiles } from "@sexton/sqlite";
import { expect, test } from "vitest";
import { openTestConsole, PASSWORD } from "../../apps/console/src/frame/testing";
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

test("an older backup restored after a newer one starts far above all that either world has issued", () => {
  const [engine, older, newer] = [new TestEngine(), backupFile(), backupFile()];
  writeBackup(engine.dataDir, older);
  const [nowMs, first] = [Date.now() + 60_000, scratchDir()];
  const starts = [restoreBackup(older, first, nowMs).counters.event];
  writeBackup(first, newer);
  for (const file of [newer, older, newer, newer, older])
    starts.push(restoreBackup(file, scratchDir(), nowMs + 1000 * starts.length).counters.event);
  expect(starts.slice(1).map((start, index) => start - starts[index])).toEqual(Array(5).fill(1_000_000));
});

test("a restored world has a cookie name of its own, and nobody is signed in to it", async () => {
  const [engine, file, dataDir] = [new TestEngine(), backupFile(), scratchDir()];
  const [original, visitor] = [
    openTestConsole({ SEXTON_DATA: engine.dataDir }),
    { headers: new Headers(), address: "::1" },
  ];
  await original.callerFor("admin");
  writeBackup(engine.dataDir, file);
  chmodSync(file, 0o400);
  restoreBackup(file, dataDir);
  const restored = openTestConsole({ SEXTON_DATA: dataDir });
  expect(restored.staffDb.$client.prepare("select * from sessions").all()).toEqual([]);
  const names = new Set();
  for (const app of [original, restored]) {
    const [cookie] = await app.auth.signIn("admin@example.com", PASSWORD, visitor);
    names.add(cookie.split("=")[0]);
    app.close();
  }
  expect(names.size).toBe(2);
});

test("a connection that writes asks macOS to flush the drive's cache", () => {
  const db = connect(join(scratchDir(), "any.sqlite"));
  expect(closingAfter(db, ({ $client }) => $client.pragma("fullfsync", { simple: true }))).toBe(1);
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
