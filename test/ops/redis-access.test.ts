import { expect, onTestFinished, test } from "vitest";
import { forThisTest } from "../faults/tiny-workers.ts";
import { scratchDir, TestWorker, until } from "../harness/index.ts";
import { has } from "../tools/programs.ts";
import { RedisServer, withTls } from "../tools/redis-server.ts";

test.runIf(has("redis-server", "openssl"))(
  "over TLS and with a password, a burst of failed saves is retried up to the limit, and the rest are counted",
  async () => {
    const { args, port, certificate } = await withTls(scratchDir());
    const redis = await RedisServer.start([...args, "--requirepass", "p@ssword"]);
    onTestFinished(() => redis.stop());
    const redisUrl = `rediss://:p%40ssword@127.0.0.1:${port}`;
    const worker = await forThisTest(new TestWorker({ redisUrl, env: { NODE_EXTRA_CA_CERTS: certificate } }));
    await until("the queue", () => worker.metric("retry_queue_up"));

    const playerIds = Array.from({ length: 103 }, (_, index) => `player-${index}`);
    await worker.ok(...playerIds.map((playerId) => ({ type: "player.join", playerId })));
    await worker.ok(...playerIds.map((playerId) => ({ type: "item.grant", playerId, itemId: "coins", quantity: 5 })));
    await worker.client.fault({ fault: "death_save", count: playerIds.length });
    await worker.ok(...playerIds.map((playerId) => ({ type: "player.kill", playerId })));

    await until("the retries", async () => (await worker.metric("retry_jobs_total", 'outcome="succeeded"')) === 100);
    expect(await worker.metric("retries_skipped_total", 'reason="full"')).toBe(3);
    expect(await worker.metric("retries_skipped_total", 'reason="unavailable"')).toBe(0);
    expect(await worker.metric("retry_jobs_total")).toBe(100);
  },
);
