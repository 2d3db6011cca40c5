import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Worker } from "node:worker_threads";
import { build } from "esbuild";
import pino from "pino";
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import type * as RetryQueueModule from "../../apps/worker/src/retry-queue/index.ts";
import { freePort, has } from "../tools/programs.ts";
import { RedisServer, withTls } from "../tools/redis-server.ts";

const scratch = mkdtempSync(join(tmpdir(), "sexton-queue-"));
// Under node_modules, so that the bundle finds its dependencies.
const bundle = resolve("node_modules/.cache/retry-queue-test");
let startRetryQueue: typeof RetryQueueModule.startRetryQueue;
let latestThread: Worker;
const started = [];
const rememberThread = (thread) => {
  latestThread = thread;
};

beforeAll(async () => {
  // A thread can't run TypeScript, so the queue is bundled here as it is for the command.
  const entryPoints = ["index.ts", "retry-queue.thread.ts"].map((file) => `apps/worker/src/retry-queue/${file}`);
  await build({
    entryPoints,
    outdir: bundle,
    bundle: true,
    platform: "node",
    splitting: true,
    format: "esm",
    packages: "external",
  });
  writeFileSync(join(bundle, "package.json"), '{"type": "module"}');
  ({ startRetryQueue } = await import(pathToFileURL(join(bundle, "index.js")).href));
  process.on("worker", rememberThread);
});
afterEach(() => Promise.all(started.splice(0).map((queue) => queue.stop())));
afterAll(() => {
  process.off("worker", rememberThread);
  rmSync(scratch, { recursive: true, force: true });
});

const eventually = (read) => expect.poll(read, { timeout: 120_000, interval: 20 });
const players = (count, prefix = "p") => Array.from({ length: count }, (_, index) => `${prefix}${index}`);

function open({ save = async () => {}, ...options }) {
  const saves = [];
  const outcomes = [];
  const logs = [];
  const queue = startRetryQueue({
    worldId: "test",
    storeDir: join(scratch, "queue"),
    log: pino({}, { write: (line) => logs.push(JSON.parse(line)) }),
    save: (playerId) => {
      saves.push(playerId);
      return save(playerId);
    },
    onOutcome: (playerId, outcome, reason) => outcomes.push({ playerId, outcome, reason }),
    ...options,
  });
  started.push(queue);
  const outcomesOf = (playerId) => outcomes.filter((o) => o.playerId === playerId).map((o) => o.outcome);
  return {
    queue,
    saves,
    outcomes,
    logs,
    outcomesOf,
    playersWith: (outcome) => outcomes.filter((o) => o.outcome === outcome).map((o) => o.playerId),
    isUp: (up = true) => eventually(() => queue.status().up).toBe(up),
    holds: (depth) => eventually(() => queue.status().depth).toBe(depth),
    async ends(playerId, outcome) {
      await eventually(() => outcomesOf(playerId)).not.toEqual([]);
      expect(outcomesOf(playerId)).toEqual([outcome]);
    },
    async retries(playerId) {
      queue.offer([playerId]);
      await this.ends(playerId, "succeeded");
    },
  };
}

async function stopsPromptly(queue) {
  const late = new Promise((resolve) => setTimeout(resolve, 15_000, "late").unref());
  expect(await Promise.race([queue.stop(), late])).toBeUndefined();
}

describe.for(["pglite", "redis"])("on %s", (backend) => {
  describe.skipIf(backend === "redis" && !has("redis-server"))("the retry queue", () => {
    let redis: RedisServer | undefined;
    beforeAll(async () => {
      if (backend === "redis") redis = await RedisServer.start();
    });
    afterAll(() => redis?.stop());
    const openHere = (options = {}) => open({ redisUrl: redis?.url, ...options });

    test("an offer made during start-up waits, and each job runs once whether or not it works", async () => {
      const world = openHere({ save: async (id) => (id === "unlucky" ? Promise.reject(new Error("disk I/O")) : {}) });
      const oddIds = ["7", "a:b", "nul\0", "half\ud800", "'; DROP TABLE job; --", "é".repeat(128)];
      expect(world.queue.status()).toEqual({ backend, up: false, depth: 0, jobs: [] });
      world.queue.offer(["unlucky", ...oddIds, "unlucky"]);
      world.queue.offer(["7"]);
      await eventually(() => world.outcomes.length).toBe(7);
      await world.holds(0);
      expect(world.saves.toSorted()).toEqual(["unlucky", ...oddIds].toSorted());
      expect(world.playersWith("succeeded").toSorted()).toEqual(oddIds.toSorted());
      expect(world.outcomes).toContainEqual({ playerId: "unlucky", outcome: "failed", reason: "disk I/O" });
    });

    test("it holds 100 jobs, running ones included, and the rest overflow", async () => {
      let release = () => {};
      const gate = new Promise((resolve) => {
        release = resolve;
      });
      const world = openHere({ save: () => gate });
      world.queue.offer(players(70, "a"));
      world.queue.offer(players(80, "b"));
      await eventually(() => world.queue.status().jobs.filter((job) => job.state === "active").length).toBe(100);
      world.queue.offer(["late"]);
      await world.ends("late", "full");
      expect(world.playersWith("full")).toEqual([...players(80, "b").slice(30), "late"]);
      release();
      await world.holds(0);
      expect(world.playersWith("succeeded")).toHaveLength(100);
      await world.retries("after");
    });

    test("a job waits a tick, and a player can be offered again as soon as it ends", async () => {
      const savedAtMs = [];
      const world = openHere({
        save: async () => savedAtMs.push(Date.now()),
        onOutcome() {
          if (savedAtMs.length < 2) world.queue.offer(["again"]);
          throw new Error("A fault in the listener must not reach the worker");
        },
      });
      world.queue.offer(["again"]);
      await eventually(() => savedAtMs.length).toBe(2);
      expect(savedAtMs[1] - savedAtMs[0]).toBeGreaterThanOrEqual(600);
      await world.holds(0);
    });

    test("a job left by an earlier run is run, with no outcome", async () => {
      const first = openHere({ save: () => new Promise(() => {}) });
      first.queue.offer(["left"]);
      await first.holds(1);
      await first.queue.stop();
      expect(first.outcomesOf("left")).toEqual(["unavailable"]);
      const second = openHere();
      await eventually(() => second.saves).toEqual(["left"]);
      await second.holds(0);
      expect(second.outcomes).toEqual([]);
    });

    test("it comes back after its thread dies", async () => {
      const world = openHere();
      await world.isUp();
      const ended = latestThread.terminate();
      world.queue.offer(["orphan"]);
      await ended;
      await world.ends("orphan", "unavailable");
      await world.isUp();
      await world.retries("after");
    });
  });
});

describe("the embedded store", () => {
  test("stopping doesn't wait for its first start, and one that won't open is made again", async () => {
    const storeDir = join(scratch, "damaged");
    const first = open({ storeDir });
    await new Promise((resolve) => process.once("worker", (thread) => thread.once("online", resolve)));
    await stopsPromptly(first.queue);
    expect(first.logs).toEqual([]);
    mkdirSync(storeDir, { recursive: true });
    writeFileSync(join(storeDir, "PG_VERSION"), "not a version");
    const second = open({ storeDir });
    await second.isUp();
    await second.retries("after");
  });
});

describe.skipIf(!has("redis-server"))("with trouble in Redis", () => {
  async function startRedis(args) {
    const redis = await RedisServer.start(args);
    onTestFinished(() => redis.stop());
    return redis;
  }
  const warnings = (world) => world.logs.filter((line) => line.level >= 40);

  test("absent at start, then stopped: offers are refused, each outage logs once, and the queue resumes", async () => {
    const redis = new RedisServer(await freePort());
    onTestFinished(() => redis.stop());
    const world = open({ redisUrl: redis.url });
    world.queue.offer(["absent"]);
    await world.ends("absent", "unavailable");
    await redis.start();
    await world.isUp();
    await world.retries("found");
    await redis.stop();
    world.queue.offer(["stopped"]);
    await world.ends("stopped", "unavailable");
    await redis.start();
    await world.isUp();
    await world.retries("back");
    expect(warnings(world)).toHaveLength(2);
    expect(warnings(world)[0].reason).toContain("ECONNREFUSED");
  });

  test("emptied: a lost job ends as unavailable", async () => {
    const redis = await startRedis();
    const world = open({ redisUrl: redis.url });
    await redis.pauseQueue("test");
    world.queue.offer(["lost"]);
    await world.holds(1);
    await redis.call("FLUSHALL");
    await world.ends("lost", "unavailable");
    await world.retries("after");
  });

  test("frozen: an offer gets one outcome even if its job lands later, and stopping doesn't wait", async () => {
    const redis = await startRedis();
    const world = open({ redisUrl: redis.url });
    await world.isUp();
    redis.freeze();
    world.queue.offer(["frozen"]);
    await world.ends("frozen", "unavailable");
    redis.thaw();
    await world.isUp();
    await world.retries("after");
    expect(world.outcomesOf("frozen")).toEqual(["unavailable"]);
    redis.freeze();
    await stopsPromptly(world.queue);
    const newcomer = open({ redisUrl: redis.url });
    newcomer.queue.offer(["frozen at start"]);
    await newcomer.ends("frozen at start", "unavailable");
  });

  test.for([
    {
      trouble: "out of memory",
      reason: /^OOM/,
      begin: (redis) => redis.call("CONFIG", "SET", "maxmemory", "1"),
      end: (redis) => redis.call("CONFIG", "SET", "maxmemory", "0"),
    },
    {
      trouble: "a read-only replica",
      reason: /^READONLY/,
      begin: async (redis) => redis.call("REPLICAOF", "127.0.0.1", String((await startRedis()).port)),
      end: (redis) => redis.call("REPLICAOF", "NO", "ONE"),
    },
  ])("$trouble: it is down with no job to show it, and resumes", async ({ reason, begin, end }) => {
    const redis = await startRedis();
    const running = open({ redisUrl: redis.url });
    await running.isUp();
    await begin(redis);
    const newcomer = open({ redisUrl: redis.url, worldId: "newcomer" });
    for (const world of [running, newcomer]) {
      await eventually(() => warnings(world)).toMatchObject([{ reason: expect.stringMatching(reason) }]);
      expect(world.queue.status().up).toBe(false);
      world.queue.offer(["refused"]);
      await world.ends("refused", "unavailable");
    }
    expect(newcomer.logs).toHaveLength(1);
    await end(redis);
    for (const world of [running, newcomer]) {
      await world.isUp();
      await world.retries("after");
      expect(warnings(world)).toHaveLength(1);
    }
  });

  test("a wrong or missing password is named as the reason", async () => {
    const { url } = await startRedis(["--requirepass", "right"]);
    const [wrong, missing] = [open({ redisUrl: url.replace("//", "//:mistaken@") }), open({ redisUrl: url })];
    await eventually(() => warnings(wrong)[0]?.reason).toMatch(/WRONGPASS/);
    await eventually(() => warnings(missing)[0]?.reason).toMatch(/NOAUTH/);
  });

  test("worlds that share it keep their jobs apart", async () => {
    const redis = await startRedis();
    const worlds = ["one", "one:two"].map((worldId) => open({ redisUrl: redis.url, worldId }));
    for (const [index, world] of worlds.entries()) world.queue.offer(players(100, `w${index}-`));
    for (const [index, world] of worlds.entries()) {
      await eventually(() => world.playersWith("succeeded").length).toBe(100);
      expect(world.saves.toSorted()).toEqual(players(100, `w${index}-`).toSorted());
    }
  });

  test("a password is used, and never logged even when Redis quotes it", async () => {
    const password = "s3cret/p@ss";
    const urlOf = (redis) => redis.url.replace("//", `//:${encodeURIComponent(password)}@`);
    await open({ redisUrl: urlOf(await startRedis(["--requirepass", password])) }).retries("let in");

    const quoting = await startRedis(["--rename-command", "AUTH", "", "--rename-command", "HELLO", ""]);
    const world = open({ redisUrl: urlOf(quoting) });
    world.queue.offer(["refused"]);
    await world.ends("refused", "unavailable");
    expect(warnings(world)[0].reason).toContain("***");
    expect(JSON.stringify([world.logs, world.outcomes])).not.toContain("s3cret");
  });

  test.skipIf(!has("openssl"))("a rediss: URL speaks TLS, and trusts only known authorities", async () => {
    const { args, port } = await withTls(scratch);
    await startRedis(args);
    const world = open({ redisUrl: `rediss://127.0.0.1:${port}` });
    world.queue.offer(["untrusted"]);
    await world.ends("untrusted", "unavailable");
    expect(world.outcomes[0].reason).toMatch(/self.signed certificate/);
  });
});
