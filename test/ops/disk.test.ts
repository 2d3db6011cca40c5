import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { forThisTest, tinyWorkers } from "../faults/tiny-workers.ts";

const HOUR_TICKS = 6000;
const newWorker = tinyWorkers();

test("the disk's growth is measured across restarts, and a damaged file only starts it again", async () => {
  const worker = await forThisTest(newWorker());
  const file = join(worker.dataDir, "growth.json");
  const readForecast = async () => (await worker.client.status()).diskForecast;
  await worker.client.ticks(1);
  expect(await readForecast()).toBeNull();
  expect(await worker.metric("database_growth_bytes_per_second")).toBe(0);

  // The worker's own sample is moved an hour back, which is quicker than playing an hour.
  const [sample] = JSON.parse(readFileSync(file, "utf8"));
  writeFileSync(file, JSON.stringify([{ ...sample, tick: sample.tick + 1 - HOUR_TICKS, usedBytes: 0 }]));
  await worker.crashAndRestart();
  await worker.client.ticks(1);
  const forecast = await readForecast();
  expect(forecast).toMatchObject({ measuredMs: 3_600_000, ledgerFills: true });
  expect(forecast.logFillsForMs / 3_600_000).toBeCloseTo(48, 0);
  expect(forecast.bytesPerDay).toBeGreaterThanOrEqual(24 * sample.usedBytes);
  expect(await worker.metric("database_growth_bytes_per_second")).toBeCloseTo(forecast.bytesPerDay / 86_400);
  expect(await worker.metric("disk_left_seconds")).toBeGreaterThan(0);

  writeFileSync(file, "[{");
  await worker.crashAndRestart();
  expect(await readForecast()).toBeNull();
  expect(worker.process.output.stdout).toContain("The disk's growth can't be read");
});
