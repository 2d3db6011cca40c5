import { afterAll, expect, onTestFinished, test } from "vitest";
import { openTestConsole } from "../../apps/console/src/frame/testing.ts";
import { cleanUp, STAFF_TOKEN, scratchDir, TestWorker, unreachableRedis } from "../harness/index.ts";

afterAll(cleanUp);

test("the console acts only on the world in its data folder, which may appear after it starts", async () => {
  const redisUrl = await unreachableRedis();
  const north = await TestWorker.start({ flags: ["--world", "north"], redisUrl });
  const dataDir = scratchDir();
  const app = openTestConsole({ SEXTON_DATA: dataDir, SEXTON_WORKER_URL: north.url, SEXTON_STAFF_TOKEN: STAFF_TOKEN });
  onTestFinished(() => app.close());
  const admin = await app.callerFor("admin");
  const refusal = (world) => `set to the wrong worker. This worker runs the world "north", not "${world}"`;
  await expect(admin.lab.faultsAllowed()).rejects.toThrow(refusal("(none)"));

  const south = await TestWorker.start({ dataDir, flags: ["--world", "south"], redisUrl });
  await expect(admin.lab.faultsAllowed()).rejects.toThrow(refusal("south"));

  await Promise.all([north.stop(), south.stop()]);
  south.url = north.url;
  await south.launch();
  expect(await admin.lab.faultsAllowed()).toBe(true);
});
