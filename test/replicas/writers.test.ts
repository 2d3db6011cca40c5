// Only one folder writes a replica.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { restoreBackup, writeBackup } from "@sexton/db";
import { closingAfter, dataFiles, removeDatabase } from "@sexton/sqlite";
import { appendStaffAudit, createStaffDb } from "@sexton/staff";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { syncThrough } from "../../apps/cli/src/replica/litestream.ts";
import { joinWith, scratchDir, TestEngine, TestWorker, unreachableRedis, until } from "../harness/index.ts";
import { has } from "../tools/programs.ts";
import { S3Server } from "../tools/s3-server.ts";
import { metaOf, TestReplica } from "./replicas.ts";

const failure = (text) => ({ status: 1, stderr: expect.stringContaining(text) });
const untilShutOut = (running) => until("the metric", async () => (await running.series("superseded"))[0] === 1);

function stoppedWorld(ticks, options = {}) {
  const engine = new TestEngine(options);
  engine.advance(ticks);
  engine.close();
  return engine.dataDir;
}

describe.skipIf(!has("litestream", "weed")).concurrent("the writer of a replica", () => {
  let s3: S3Server;
  beforeAll(async () => {
    s3 = await S3Server.start();
  });
  afterAll(() => s3?.stop());

  async function tickInReplica(replica) {
    const dataDir = scratchDir();
    expect(await replica.command("restore", dataDir, "--copy")).toMatchObject({ status: 0 });
    return metaOf(dataDir).tick;
  }

  test("a frozen machine that thaws can't touch its successor's replica, says so, and stops serving", async () => {
    const [replica, successor] = [new TestReplica(s3), scratchDir()];
    const old = await TestWorker.start({ redisUrl: await unreachableRedis() });
    const oldReplica = await replica.run(old.dataDir);
    await old.client.ticks(5);
    await oldReplica.caughtUp();
    const { pid, life } = await oldReplica.litestream();

    oldReplica.process.child.kill("SIGSTOP");
    try {
      expect(await replica.command("restore", successor, "--force")).toMatchObject({ status: 0 });
      stoppedWorld(2, { dataDir: successor });
      await replica.upload(successor);
      // The worst order: the old worker and its Litestream wake first, and upload with nobody to stop them.
      const uploaded = (await s3.list(`${replica.path}/${life}`)).length;
      await old.ok(...joinWith("ghost", {}));
      await old.client.ticks(50);
      await syncThrough((await oldReplica.litestream()).socket, dataFiles(old.dataDir).world).catch(() => {});
      expect((await s3.list(`${replica.path}/${life}`)).length).toBeGreaterThan(uploaded);
    } finally {
      oldReplica.process.child.kill("SIGCONT");
    }

    await untilShutOut(oldReplica);
    expect(oldReplica.process.output.stdout).toMatch(/"level":"error".*has been superseded/);
    expect(() => process.kill(pid, 0)).toThrow("ESRCH");
    expect([await old.process.exited, old.process.output.stderr]).toEqual([1, expect.stringContaining("superseded")]);
    expect(() => new TestEngine({ dataDir: old.dataDir })).toThrow("has been superseded");
    expect(await replica.command("take-over", old.dataDir)).toMatchObject(failure("has been superseded"));
    expect(await tickInReplica(replica)).toBe(7);
    await oldReplica.stop();
  });

  test("a restore takes nothing from a writer that is alive, and a drill leaves it be", async () => {
    const [replica, engine] = [new TestReplica(s3), new TestEngine()];
    engine.advance(4);
    const running = await replica.run(engine.dataDir);
    await running.caughtUp();
    expect(await replica.command("restore", scratchDir())).toMatchObject(failure("is still being written"));
    expect(await tickInReplica(replica)).toBe(4);
    engine.close();
    expect(await running.stop()).toBe(0);
    expect((await replica.pointer()).lives).toHaveLength(1);
  });

  test("an old folder, or an old copy of the folder in use, is refused before its worker starts", async () => {
    const [replica, engine, olderCopy] = [new TestReplica(s3), new TestEngine(), scratchDir()];
    const running = await replica.run(engine.dataDir);
    await running.caughtUp();
    execFileSync("cp", ["-R", `${engine.dataDir}/.`, olderCopy]);
    engine.advance(3);
    engine.close();
    await running.stop();
    expect(await replica.command("restore", olderCopy, "--if-empty")).toMatchObject(failure("gone back to tick 0"));

    expect(await replica.command("restore", scratchDir())).toMatchObject({ status: 0 });
    expect(await replica.command("restore", engine.dataDir, "--if-empty")).toMatchObject(failure("another folder"));
    for (const dataDir of [olderCopy, engine.dataDir])
      expect(() => new TestEngine({ dataDir })).toThrow("has been superseded");
  });

  test("no other world, new world or staff file replaces a replica, even in the folder that wrote it", async () => {
    const [replica, dataDir, staffOnly] = [new TestReplica(s3), stoppedWorld(3, { worldId: "north" }), scratchDir()];
    const running = await replica.run(dataDir);
    await running.caughtUp();
    rmSync(dataDir, { recursive: true, maxRetries: 5 });
    stoppedWorld(9, { dataDir, worldId: "north" });
    expect([await running.process.exited, running.process.output.stderr]).toEqual([
      1,
      expect.stringContaining("started afresh"),
    ]);

    createStaffDb(staffOnly).$client.close();
    const south = stoppedWorld(1, { worldId: "south" });
    expect(await replica.command("run", south, "--port", "0")).toMatchObject(failure('holds the world "south"'));
    expect(await replica.command("run", staffOnly, "--port", "0")).toMatchObject(failure("holds a staff file alone"));
    expect(await replica.command("take-over", dataDir, "--force")).toMatchObject(failure("started afresh"));
    expect(await replica.command("take-over", scratchDir(), "--force")).toMatchObject(failure("holds nothing"));
    expect(await tickInReplica(replica)).toBe(3);
  });

  test("a console's folder that has lost its file doesn't replace its replica with a new one", async () => {
    const [replica, dataDir] = [new TestReplica(s3), scratchDir()];
    closingAfter(createStaffDb(dataDir), (db) => appendStaffAudit(db, { action: "auth.signIn", actor: "ann" }));
    await replica.upload(dataDir);
    const pointer = await replica.pointer();
    removeDatabase(dataFiles(dataDir).staff);
    createStaffDb(dataDir).$client.close();

    const running = await replica.run(dataDir);
    await untilShutOut(running);
    expect(running.process.output.stdout).toContain("gone back to audit row 0");
    expect(await replica.pointer()).toEqual(pointer);
    await running.stop();
  });

  test("a world from a backup replaces the replica only when told to, and may run meanwhile", async () => {
    const [replica, original, dataDir] = [new TestReplica(s3), stoppedWorld(2), scratchDir()];
    const backup = join(scratchDir(), "backup");
    writeBackup(original, backup);
    await replica.upload(stoppedWorld(6, { dataDir: original }));
    restoreBackup(backup, dataDir);

    const running = await replica.run(dataDir);
    await untilShutOut(running);
    expect(running.process.output.stdout).toContain("sexton replica take-over");
    stoppedWorld(1, { dataDir });
    expect(await replica.command("take-over", dataDir)).toMatchObject({ status: 0 });
    await running.caughtUp();
    expect(await running.series("superseded")).toEqual([0]);
    await running.stop();
    expect(await tickInReplica(replica)).toBe(3);
    expect((await replica.command("status", dataDir)).stdout).toMatch(/"main".*stopped.*tick 3\n.*tick 8\n$/s);
  });
});
