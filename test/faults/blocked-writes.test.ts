import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, openSync } from "node:fs";
import { join } from "node:path";
import { KEPT, LOADOUT } from "@sexton/sim/testing";
import { dataFiles, packagePath } from "@sexton/sqlite";
import Database from "better-sqlite3";
import { describe, expect, onTestFinished, test } from "vitest";
import { joinWith, scratchDir, sexton, until } from "../harness/index.ts";
import { freePort, has } from "../tools/programs.ts";
import { smallDisk } from "../tools/small-disk.ts";
import { owned } from "./rig.ts";
import { forThisTest, tinyWorkers } from "./tiny-workers.ts";

const newWorker = tinyWorkers();
/** Large enough that its tick can't fit in space which the database already has. */
const CROWD = Array.from({ length: 200 }, (_, index) => joinWith(`bystander-${index}`, { bones: 1 })).flat();

async function fullDisk(context) {
  const disk = await smallDisk(context);
  return { dataDir: join(disk.dir, "data"), block: () => disk.fill(), clear: disk.makeRoom };
}

function fileSizeLimit() {
  const limit = (worker, bytes) =>
    execFileSync("prlimit", ["--pid", String(worker.process.child.pid), `--fsize=${bytes}:`]);
  return { dataDir: scratchDir(), block: (worker) => limit(worker, 1), clear: (worker) => limit(worker, "unlimited") };
}

function writeLock() {
  const dataDir = scratchDir();
  let intruder: Database.Database;
  return {
    dataDir,
    block() {
      intruder = new Database(dataFiles(dataDir).world, { timeout: 60_000 }).exec("begin immediate");
      onTestFinished(() => void intruder.close());
    },
    clear: () => intruder.close(),
  };
}

async function readiness(worker) {
  const response = await worker.request("GET", "/readyz");
  return { status: response.status, ...(await response.json()) };
}

const storedTick = async (worker) => (await worker.client.snapshot()).tick;

describe.for([
  { obstacle: "a full disk", setUp: fullDisk, cause: /the disk is full/, possible: true },
  { obstacle: "a limit on file sizes", setUp: fileSizeLimit, cause: /disk refused/, possible: has("prlimit") },
  { obstacle: "another process holding the write lock", setUp: writeLock, cause: /write lock/, possible: true },
])("with $obstacle", ({ setUp, cause, possible }) => {
  /** A running world in which Ann's death has been sent, and can't be committed. */
  async function blocked(context) {
    const { dataDir, block, clear } = await setUp(context);
    const worker = await forThisTest(newWorker({ dataDir, clock: "realtime" }));
    await worker.ok(...joinWith("ann", LOADOUT));
    block(worker);
    const kill = { ended: false };
    kill.answer = worker
      .batch([...CROWD, { type: "player.kill", playerId: "ann" }])
      .catch((error) => error)
      .finally(() => {
        kill.ended = true;
      });
    await until("a commit to fail", async () => cause.test((await readiness(worker)).message));
    return { worker, kill, clear: () => clear(worker) };
  }

  test.runIf(possible)("the world holds still, says why, keeps answering, and goes on by itself", async (context) => {
    const { worker, kill, clear } = await blocked(context);
    const heldAt = await storedTick(worker);
    const failures = () => worker.metric("persist_failures_total", 'phase="commit"');
    const [ticksBefore, failuresBefore] = [await worker.metric("ticks_total"), await failures()];

    // Each of these reads is answered while the obstacle stands, so none of them can be waiting for the writer.
    await until("more attempts", async () => (await failures()) >= failuresBefore + 3);
    expect(await readiness(worker)).toMatchObject({
      status: 503,
      code: "not_ready",
      message: expect.stringMatching(cause),
    });
    expect((await worker.request("GET", "/healthz")).status).toBe(200);
    expect([await storedTick(worker), await worker.metric("ticks_total")]).toEqual([heldAt, ticksBefore]);
    expect([kill.ended, await owned(worker, "ann")]).toEqual([false, LOADOUT]);
    expect(worker.process.output.stdout).toMatch(cause);

    clear();
    const { tick, results } = await kill.answer;
    expect(results.filter((result) => !result.ok)).toEqual([]);
    await until("readiness", async () => (await readiness(worker)).status === 200);
    await until("the respawn", async () => !(await worker.client.player("ann")).dead);
    const { events } = await (await worker.request("GET", "/v1/events?limit=10000")).json();
    const ticksOf = (type) => events.filter((event) => event.type === type).map((event) => event.tick);
    expect([ticksOf("ENTITY_DEATH"), ticksOf("PLAYER_RESPAWNED")]).toEqual([[tick], [tick + 5]]);
    expect(await owned(worker, "ann")).toEqual(KEPT);
    expect((await sexton(["verify", "--data", worker.dataDir])).status).toBe(0);
  });

  test.runIf(possible)(
    "a stop doesn't wait for it, and a request that was waiting is told that it didn't run",
    async (context) => {
      const { worker, kill } = await blocked(context);
      await until(
        "the request to be waiting",
        async () => (await (await worker.request("GET", "/v1/status")).json()).commandsWaiting > 0,
      );
      expect(await worker.stop("SIGTERM")).toBe(0);
      expect(String(await kill.answer)).toMatch(/503.*did not run/);
      expect((await sexton(["verify", "--data", worker.dataDir])).status).toBe(0);
    },
  );
});

test("a backup or a restore onto a full disk says why, leaves no half-written file, and works once there is room", async (context) => {
  const disk = await smallDisk(context);
  const worker = await forThisTest(newWorker());
  await worker.ok(...joinWith("ann", LOADOUT));
  const [file, dataDir] = [join(disk.dir, "main.backup"), join(disk.dir, "restored")];

  for (const args of [
    ["backup", file, "--data", worker.dataDir],
    ["backup", "restore", file, "--data", dataDir],
  ]) {
    const before = disk.files();
    // Room to begin in, so that it fails with a file half written.
    disk.fill({ spareBytes: 64 * 1024 });
    expect(await sexton(args)).toMatchObject({ status: 1, stderr: expect.stringContaining("the disk is full") });
    disk.makeRoom();
    // A failed restore keeps its mark and its lock, so that the folder can't start as an empty world.
    expect(disk.files().filter((name) => !["restore.unfinished", "worker.lock"].includes(name))).toEqual(before);
    expect(await sexton(args)).toMatchObject({ status: 0 });
  }
  expect(await owned(await forThisTest(newWorker({ dataDir })), "ann")).toEqual(LOADOUT);
});

test.runIf(existsSync("/dev/full"))("a log that can't be written doesn't stop the world", async () => {
  const { dataDir, options } = newWorker();
  const port = await freePort();
  const args = [packagePath("dist", "sexton.js"), "worker", "--data", dataDir, "--port", String(port)];
  const stdio = ["ignore", openSync("/dev/full", "w"), "ignore"];
  const child = spawn(process.execPath, args, { stdio, env: { REDIS_URL: options.redisUrl } });
  onTestFinished(() => void child.kill("SIGKILL"));

  const metrics = () => fetch(`http://127.0.0.1:${port}/metrics`, { signal: AbortSignal.timeout(10_000) });
  const hasTicked = async () => /^sexton_ticks_total\S* ([3-9]|\d\d)/m.test(await (await metrics()).text());
  await until("a few ticks", () => hasTicked().catch(() => false));
  child.kill("SIGTERM");
  expect(await once(child, "exit")).toEqual([0, null]);
});
