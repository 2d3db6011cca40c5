import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { cleanUp, TestWorker, until } from "../harness/index.ts";
import { has } from "../tools/programs.ts";
import { RedisServer } from "../tools/redis-server.ts";

const TICKS_IN_TEN_SECONDS = 17;

describe.skipIf(!has("redis-server"))("a running world, when its Redis is", () => {
  let redis: RedisServer;
  let worker: TestWorker;

  beforeAll(async () => {
    redis = await RedisServer.start();
    worker = await TestWorker.start({ clock: "realtime", redisUrl: redis.url });
    await queueIs(1);
  });
  afterAll(async () => {
    await redis?.stop();
    cleanUp();
  });

  const queueIs = (up) => until(`retry_queue_up ${up}`, async () => (await worker.metric("retry_queue_up")) === up);
  const retried = () => worker.metric("retry_jobs_total", 'outcome="succeeded"');

  async function dieWithFailedSave(playerId) {
    await worker.ok({ type: "player.join", playerId }, { type: "item.grant", playerId, itemId: "coins", quantity: 5 });
    await worker.client.fault({ fault: "death_save", count: 1 });
    await worker.ok({ type: "player.kill", playerId });
  }

  async function isAuditedOnceAndSaved(playerId) {
    const rows = () => worker.client.audit({ playerId, action: "DEATH_PERSIST_RETRY_UNAVAILABLE" });
    await until("the audit row", async () => (await rows()).length > 0);
    await until("an ordinary save", async () => (await worker.metric("unsaved_players")) === 0);
    expect(await rows()).toHaveLength(1);
  }

  async function queueResumes(playerId) {
    await queueIs(1);
    const before = await retried();
    await dieWithFailedSave(playerId);
    await until("the retry", async () => (await retried()) === before + 1);
  }

  test("stopped for ten seconds, ticks on and resumes its queue", async () => {
    await redis.stop();
    const ticks = await worker.metric("ticks_total");
    await dieWithFailedSave("while-stopped");
    await isAuditedOnceAndSaved("while-stopped");
    await until("ticks", async () => (await worker.metric("ticks_total")) >= ticks + TICKS_IN_TEN_SECONDS);
    expect(await worker.metric("retry_queue_up")).toBe(0);
    await until("readiness", async () => (await worker.request("GET", "/readyz")).ok);
    await redis.start();
    await queueResumes("after-stop");
  });

  test("emptied, saves the player whose job was lost and resumes its queue", async () => {
    await redis.pauseQueue("main");
    await dieWithFailedSave("while-emptied");
    await until("the job", async () => (await worker.metric("retry_queue_depth")) === 1);
    await redis.call("FLUSHALL");
    await isAuditedOnceAndSaved("while-emptied");
    await queueResumes("after-emptying");
  });

  test("out of memory, says that its queue is down, counts the retry that it skips, and resumes", async () => {
    const skipped = () => worker.metric("retries_skipped_total", 'reason="unavailable"');
    const before = await skipped();
    await redis.call("CONFIG", "SET", "maxmemory", "1");
    await queueIs(0);
    await dieWithFailedSave("while-out-of-memory");
    await isAuditedOnceAndSaved("while-out-of-memory");
    expect([await skipped(), await worker.metric("retry_queue_up")]).toEqual([before + 1, 0]);
    await redis.call("CONFIG", "SET", "maxmemory", "0");
    await queueResumes("after-memory");
  });

  test("frozen, ticks on and resumes its queue", async () => {
    redis.freeze();
    await dieWithFailedSave("while-frozen");
    await isAuditedOnceAndSaved("while-frozen");
    await queueIs(0);
    redis.thaw();
    await queueResumes("after-thaw");
  });

  test("frozen, still stops cleanly", async () => {
    redis.freeze();
    expect(await worker.stop("SIGTERM")).toBe(0);
  });
});
