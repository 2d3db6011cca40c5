import { afterAll, beforeAll, onTestFinished } from "vitest";
import { TestWorker, type WorkerOptions } from "../harness/index.ts";
import { has } from "../tools/programs.ts";
import { RedisServer } from "../tools/redis-server.ts";
import { tinyManifests } from "./rig.ts";

/**
 * Gives a test file a way to make workers on the tiny manifests, not yet launched. They share a Redis where there is
 * one, since each would otherwise spend seconds starting its embedded queue.
 */
export function tinyWorkers(): (options?: WorkerOptions) => TestWorker {
  let redis: RedisServer | undefined;
  beforeAll(async () => {
    if (has("redis-server")) redis = await RedisServer.start();
  });
  afterAll(() => redis?.stop());
  return (options) => new TestWorker({ manifests: tinyManifests(), redisUrl: redis?.url, ...options });
}

/** Launches a worker that ends with the test. */
export async function forThisTest(worker: TestWorker): Promise<TestWorker> {
  onTestFinished(async () => void (await worker.stop()));
  await worker.launch();
  return worker;
}
