// Litestream under its supervisor, and beside a worker. These share one running world, and freeze S3, so they take turns.
import { spawnSync } from "node:child_process";
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { closingAfter, connect, dataFiles } from "@sexton/sqlite";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { syncThrough } from "../../apps/cli/src/replica/litestream.ts";
import { joinWith, scratchDir, sexton, TestEngine, TestWorker, unreachableRedis, until } from "../harness/index.ts";
import { releasedFolder } from "../history/formats/stored.ts";
import { freePort, has, startServer } from "../tools/programs.ts";
import { promtool } from "../tools/prometheus.ts";
import { S3Server } from "../tools/s3-server.ts";
import { metaOf, type RunningReplica, TestReplica } from "./replicas.ts";

const litestreamTables = (dataDir) =>
  closingAfter(connect(dataFiles(dataDir).world, { readonly: true }), ({ $client }) =>
    $client.prepare("select name from sqlite_master where name glob '_litestream_*'").pluck().all(),
  );

/** An orphan stays a zombie where nothing reaps it. */
function isRunning(pid) {
  const { error, stdout } = spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" });
  if (error) throw error;
  return /^\s*[^Z\s]/.test(stdout);
}

describe.skipIf(!has("litestream", "weed"))("Litestream", () => {
  let s3: S3Server;
  let worker: TestWorker;
  let replica: TestReplica;
  let running: RunningReplica;

  beforeAll(async () => {
    s3 = await S3Server.start();
    replica = new TestReplica(s3);
    const dataDir = scratchDir();
    running = await replica.run(dataDir, "--world", "north");
    const flags = ["--demo", 20, "--world", "north"];
    worker = await TestWorker.start({ dataDir, redisUrl: await unreachableRedis(), flags });
    await running.caughtUp();
  });
  afterAll(() => s3?.stop());

  async function expectReplicaToMatch() {
    const dataDir = scratchDir();
    expect(await replica.command("restore", dataDir, "--copy")).toMatchObject({ status: 0 });
    expect(metaOf(dataDir).tick).toBe(metaOf(worker.dataDir).tick);
  }

  test.skipIf(!has("promtool"))("its metrics are clean under promtool, and name the world", async () => {
    const metrics = await (await fetch(`${running.url}/metrics`)).text();
    expect(promtool(["check", "metrics"], metrics)).toBe("");
    expect(metrics).toMatch(/^sexton_replica_lag_seconds\{file="world",world="north"\} /m);
  });

  test("the lag rises while S3 takes no uploads, and the world goes on", async () => {
    s3.freeze();
    try {
      await worker.client.ticks(5);
      const committedAtMs = Date.now();
      await sleep(2500);
      const sinceCommitMs = Date.now() - committedAtMs;
      expect(1000 * (await running.lagSeconds())).toBeGreaterThanOrEqual(sinceCommitMs);
      expect((await fetch(`${running.url}/healthz`)).status).toBe(200);
    } finally {
      s3.thaw();
    }
    await running.caughtUp();
  });

  test("when it dies the lag rises, and its successor misses nothing though the WAL has started again", async () => {
    const first = await running.litestream();
    await worker.client.ticks(60);
    await running.caughtUp();
    // Held back, so that the worker has the WAL to itself for long enough.
    running.process.child.kill("SIGSTOP");
    process.kill(first.pid, "SIGKILL");
    const diedAtMs = Date.now();
    await worker.client.ticks(6);
    running.process.child.kill("SIGCONT");
    const sinceDeathMs = Date.now() - diedAtMs;
    expect(1000 * (await running.lagSeconds())).toBeGreaterThanOrEqual(sinceDeathMs);

    await running.caughtUp();
    expect((await running.litestream()).life).not.toBe(first.life);
    expect(await running.series("litestream_restarts_total")).toEqual([1]);
    await expectReplicaToMatch();
  });

  test("a life that left no copy is cleared away by the next", async () => {
    await running.stop("SIGKILL");
    const { lives, ...rest } = await replica.pointer();
    const [head, { copy: _copy, ...unfinished }] = lives;
    await s3.request("PUT", `${replica.path}/replica.json`, JSON.stringify({ ...rest, lives: [head, unfinished] }));
    expect(await s3.list(`${replica.path}/${unfinished.id}`)).not.toEqual([]);

    running = await replica.run(worker.dataDir);
    const { life } = await running.litestream();
    const listed = async () => (await replica.pointer()).lives.map(({ id }) => id);
    await expect.poll(listed, { timeout: 60_000 }).toEqual([life, head.id]);
    expect(await s3.list(`${replica.path}/${unfinished.id}`)).toEqual([]);
  });

  test("its tables trouble neither verify nor a backup", async () => {
    const [backup, dataDir] = [join(scratchDir(), "backup"), scratchDir()];
    for (const args of [
      ["verify", "--data", worker.dataDir],
      ["backup", backup, "--data", worker.dataDir],
      ["backup", "restore", backup, "--data", dataDir],
    ])
      expect(await sexton(args)).toMatchObject({ status: 0 });
    expect(litestreamTables(dataDir)).toEqual(["_litestream_seq", "_litestream_lock"]);
    new TestEngine({ dataDir }).close();
  });

  test("a write lock that outlasts the worker's wait only holds the tick back, which is then committed once", async () => {
    const { tick } = metaOf(worker.dataDir);
    // As Litestream takes it after a checkpoint.
    const { $client } = connect(dataFiles(worker.dataDir).world);
    $client.exec("begin immediate; insert into _litestream_lock (id) values (1)");
    const answer = worker.batch(joinWith("patient", {}));
    await until("a failed commit", async () => (await worker.metric("persist_failures_total", "commit")) > 0);
    $client.exec("rollback").close();
    expect(await answer).toMatchObject({ tick: tick + 1, results: [{ ok: true }] });
  });

  test("a worker that starts while the write lock is held for longer than a tick would wait still starts", async () => {
    const engine = new TestEngine();
    engine.close();
    const holding = `const db = require("better-sqlite3")(process.argv[1]).exec("begin immediate");
      console.log("Held"); setTimeout(() => db.close(), 1000)`;
    await startServer(process.execPath, ["-e", holding, dataFiles(engine.dataDir).world], "Held");
    expect(() => new TestEngine({ dataDir: engine.dataDir }).close()).not.toThrow();
  });

  test("when both are told to stop, the worker's last tick is uploaded", async () => {
    const stopped = running.stop();
    await until("it to wait", () => running.process.output.stdout.includes("for the worker to stop"));
    await worker.client.ticks(3);
    expect(await Promise.all([stopped, worker.stop("SIGTERM")])).toEqual([0, 0]);
    await expectReplicaToMatch();
  });

  test("it waits for a format 1 world to be converted, its tables and all, and doesn't outlive its supervisor", async () => {
    const dataDir = releasedFolder("1");
    closingAfter(connect(dataFiles(dataDir).world), ({ $client }) =>
      $client.exec("create table _litestream_seq (id integer primary key, seq); create table _litestream_lock (id)"),
    );
    const waiting = await new TestReplica(s3).run(dataDir);
    await until("it to wait", () => waiting.process.output.stdout.includes("Waiting for"));
    expect(await sexton(["migrate", "--data", dataDir])).toMatchObject({ status: 0 });
    await waiting.caughtUp();

    const litestream = await waiting.litestream();
    expect(isRunning(litestream.pid)).toBe(true);
    await waiting.stop("SIGKILL");
    await until("Litestream to end", () => !isRunning(litestream.pid));
  });

  test("the worker can never start the WAL again behind its back, and the WAL is reused all the same", async () => {
    const engine = new TestEngine();
    const busy = await new TestReplica(s3).run(engine.dataDir);
    await busy.caughtUp();
    const { socket } = await busy.litestream();
    const file = dataFiles(engine.dataDir).world;
    engine.db.$client.exec("create table ballast (bytes blob)");
    for (let megabytes = 0; megabytes < 96; megabytes += 4) {
      engine.db.$client.exec("delete from ballast; insert into ballast values (randomblob(4 << 20))");
      const [{ log, checkpointed }] = engine.db.$client.pragma("wal_checkpoint(passive)");
      expect(checkpointed).toBeLessThan(log);
      await syncThrough(socket, file);
    }
    expect(statSync(`${file}-wal`).size).toBeLessThan(64 * 2 ** 20);
    engine.close();
    await busy.stop("SIGKILL");
  });

  test("a supervisor that never reaches S3 says why, lags, and fails when it is stopped", async () => {
    const cutOff = await replica.run(worker.dataDir, "--endpoint", `http://127.0.0.1:${await freePort()}`);
    await until("the reason", () => /"error".*Can't reach/.test(cutOff.process.output.stdout));
    await until("the lag", async () => (await cutOff.lagSeconds()) > 0);
    expect([await cutOff.stop(), cutOff.process.output.stderr]).toEqual([1, expect.stringContaining("may not have")]);
  });

  test("one that is older than 0.5.15 gets a warning and a metric", async () => {
    for (const [version, outdated] of [
      ["v0.5.14", 1],
      ["0.5.15", 0],
    ]) {
      const program = join(scratchDir(), "litestream");
      writeFileSync(program, `#!/bin/sh\necho ${version}\n`, { mode: 0o700 });
      const idle = await replica.run(scratchDir(), "--litestream", program);
      expect(await idle.series("litestream_outdated")).toEqual([outdated]);
      expect(/"warn".*0\.5\.15 or newer/.test(idle.process.output.stdout)).toBe(outdated === 1);
      await idle.stop();
    }
  });
});
