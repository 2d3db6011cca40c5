import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { closingAfter, dataFiles } from "@sexton/sqlite";
import { addMember, createStaffDb, findMember } from "@sexton/staff";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { joinWith, scratchDir, sexton, TestEngine, TestWorker, unreachableRedis } from "../harness/index.ts";
import { freePort, has } from "../tools/programs.ts";
import { S3Server } from "../tools/s3-server.ts";
import { metaOf, TestReplica } from "./replicas.ts";

const KILLER = pathToFileURL(join(import.meta.dirname, "../history/kill-at-step.mjs"));
const ANN = { name: "Ann", email: "ann@example.com", role: "admin", password: "a long test password" };
const failure = (text) => ({ status: 1, stderr: expect.stringContaining(text) });
const inStaffFile = (dataDir, use) => closingAfter(createStaffDb(dataDir), use);
const sessionsIn = (db) => db.$client.prepare("select count(*) from sessions").pluck().get();

async function addSignedInMember(dataDir) {
  const db = createStaffDb(dataDir);
  await addMember(db, ANN, { actor: "test" });
  db.$client.exec(
    "insert into sessions (id, token, user_id, expires_at, created_at, updated_at) select 's', 't', id, 4e12, 0, 0 from members",
  );
  db.$client.close();
}

function expectNothingStarts(dataDir) {
  expect(() => new TestEngine({ dataDir })).toThrow("was refused");
  expect(() => createStaffDb(dataDir)).toThrow("was refused");
  expect(readdirSync(dataDir).filter((name) => name.includes("sqlite"))).toEqual([]);
}

describe.skipIf(!has("litestream", "weed")).concurrent("restoring a replica", () => {
  let s3: S3Server;
  beforeAll(async () => {
    s3 = await S3Server.start();
  });
  afterAll(() => s3?.stop());

  test("a loaded world whose folder is deleted comes back, passes verify, and reuses nothing", async () => {
    const [replica, options] = [new TestReplica(s3), { redisUrl: await unreachableRedis(), flags: ["--demo", 50] }];
    const worker = await TestWorker.start(options);
    const { dataDir } = worker;
    const running = await replica.run(dataDir);
    await running.litestream();
    // A file that comes later is copied too.
    await addSignedInMember(dataDir);
    await worker.client.ticks(100);
    await worker.ok(...joinWith("safe", {}), { type: "player.kill", playerId: "safe" });
    const safeTick = metaOf(dataDir).tick;
    const load = (async () => {
      for (;;) await Promise.all([worker.batch([]), sleep(100)]);
    })().catch(() => {});
    await running.caughtUp();
    process.kill((await running.litestream()).pid, "SIGKILL");
    await running.stop("SIGKILL");
    // The worker goes last, so that there is sure to be a death that the replica lacks.
    await worker.ok(...joinWith("lost", {}), { type: "player.kill", playerId: "lost" });
    await Promise.all([worker.stop("SIGKILL"), load]);
    const lost = metaOf(dataDir);
    rmSync(dataDir, { recursive: true });

    // Its writer said no goodbye, so this also waits out its silence.
    expect(await replica.command("restore", dataDir, "--if-empty")).toMatchObject({ status: 0 });
    expect(await sexton(["verify", "--data", dataDir])).toMatchObject({ status: 0 });
    expect(metaOf(dataDir).tick).toBeGreaterThanOrEqual(safeTick);
    expect(inStaffFile(dataDir, (db) => [findMember(db, ANN.email).name, sessionsIn(db)])).toEqual(["Ann", 0]);
    expect(statSync(dataFiles(dataDir).staff).mode & 0o777).toBe(0o600);
    expect(existsSync(dataFiles(dataDir).tokens)).toBe(false);

    await worker.launch();
    expect((await worker.request("GET", `/v1/events?after=${lost.counters.event}`)).status).toBe(410);
    const newDeath = await worker.ok(...joinWith("new", {}), { type: "player.kill", playerId: "new" });
    expect(Number(newDeath.deathId.split("_")[1])).toBeGreaterThan(lost.counters.death);
    const { results } = await worker.batch([{ type: "player.transferOut", playerId: "safe", toWorld: "south" }]);
    expect(results).toMatchObject([{ code: "world_restored" }]);
    expect(await worker.metric("hops_fenced")).toBe(1);
    await worker.stop();
  });

  test("a replica that passes SQLite's check and fails verify is refused, and an earlier time is not", async () => {
    const [replica, engine, dataDir] = [new TestReplica(s3), new TestEngine(), scratchDir()];
    engine.send(...joinWith("ann"), { type: "player.kill", playerId: "ann" });
    const running = await replica.run(engine.dataDir);
    await running.caughtUp();
    engine.advance(10);
    await running.caughtUp();
    const beforeDamage = new Date().toISOString();
    engine.db.$client.exec("delete from gravestones");
    expect(engine.db.$client.pragma("integrity_check", { simple: true })).toBe("ok");
    engine.close();
    expect(await running.stop()).toBe(0);
    const pointer = await replica.pointer();

    expect(await replica.command("restore", dataDir, "--if-empty")).toMatchObject(failure("than the ledger says"));
    expectNothingStarts(dataDir);
    expect(await replica.pointer()).toEqual(pointer);
    expect(await replica.command("restore", dataDir, "--at", "2020-01-01")).toMatchObject(failure("It begins at 20"));

    expect(await replica.command("restore", dataDir, "--if-empty", "--at", beforeDamage)).toMatchObject({ status: 0 });
    expect(metaOf(dataDir).tick).toBe(11);
  });

  test("a replica that has lost its last files, or whose files are garbled, is refused", async () => {
    const [replica, engine, dataDir] = [new TestReplica(s3), new TestEngine(), scratchDir()];
    const running = await replica.run(engine.dataDir);
    await running.caughtUp();
    const earlier = (await s3.list(replica.path)).map(({ key }) => key);
    engine.advance(5);
    engine.close();
    await running.stop();

    const data = (await s3.list(replica.path)).filter(({ key }) => key.endsWith(".ltx"));
    for (const { key } of data) if (!earlier.includes(key)) await s3.request("DELETE", key);
    expect(await replica.command("restore", dataDir)).toMatchObject(failure("ends at tick 0, but had reached tick 5"));
    expectNothingStarts(dataDir);

    for (const { key } of data.filter(({ key }) => earlier.includes(key))) {
      const bytes = new Uint8Array(await (await s3.request("GET", key)).arrayBuffer());
      await s3.request("PUT", key, bytes.fill(7, bytes.length / 2, bytes.length / 2 + 64));
    }
    expect(await replica.command("restore", dataDir)).toMatchObject(failure("could not put the world file together"));
    expectNothingStarts(dataDir);
  });

  test("a restore that is killed leaves a folder that is refused until it is run again", async () => {
    const [replica, engine, dataDir] = [new TestReplica(s3), new TestEngine(), scratchDir()];
    engine.advance(3);
    engine.close();
    await replica.upload(engine.dataDir);
    // Before it takes over, just after, and with only the last rename to go.
    for (const step of ["1", "2", "4"]) {
      const env = { ...s3.env, NODE_OPTIONS: `--import=${KILLER}`, KILL_ON: "renameSync", KILL_AT_STEP: step };
      expect((await sexton(replica.args("restore", dataDir, "--if-empty"), { env })).status).toBe(null);
      expect(() => new TestEngine({ dataDir })).toThrow("was cut short");
    }
    expect(await replica.command("restore", dataDir, "--if-empty")).toMatchObject({ status: 0 });
    expect(metaOf(dataDir).tick).toBe(3);
    await replica.upload(dataDir);
  });

  test("a console's folder comes back with its accounts, and with nobody signed in", async () => {
    const [replica, original, dataDir] = [new TestReplica(s3), scratchDir(), scratchDir()];
    const running = await replica.run(original);
    expect(readdirSync(original)).toEqual([]);
    await addSignedInMember(original);
    await running.caughtUp();
    await running.stop();

    expect(await replica.command("restore", dataDir, "--world", "north")).toMatchObject(failure("a staff file alone"));
    expect(await replica.command("restore", dataDir)).toMatchObject({ status: 0 });
    expect(await sexton(["verify", "--data", dataDir])).toMatchObject({ status: 0 });
    expect(inStaffFile(dataDir, (db) => [findMember(db, ANN.email).name, sessionsIn(db)])).toEqual(["Ann", 0]);
  });

  test("--if-empty lets a new world start only when the bucket itself says that there is no replica", async () => {
    const [replica, dataDir] = [new TestReplica(s3), join(scratchDir(), "new")];
    const restore = (env, ...flags) =>
      sexton(replica.args("restore", dataDir, "--if-empty", ...flags), { env: { ...s3.env, ...env } });
    const nobody = { SEXTON_REPLICA_ENDPOINT: `http://127.0.0.1:${await freePort()}` };

    expect(await restore({})).toMatchObject({ status: 0, stdout: expect.stringContaining("no replica") });
    expect(await restore(nobody)).toMatchObject(failure("Can't reach"));
    expect(await restore({ AWS_SECRET_ACCESS_KEY: "wrong" })).toMatchObject(failure("HTTP 403"));
    expect(await restore({}, "--url", "s3://misspelt/north")).toMatchObject(failure("NoSuchBucket"));
    await s3.request("PUT", `${replica.path}/life/world/0000/1.ltx`, "left over");
    expect(await restore({})).toMatchObject(failure("has no replica.json, but is not empty"));
    expect(existsSync(dataDir)).toBe(false);

    new TestEngine({ dataDir }).close();
    expect(await restore(nobody)).toMatchObject({ status: 0, stderr: expect.stringContaining("warning: Can't reach") });
  });
});
