import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SAVE_TICKS } from "@sexton/db";
import { closingAfter, connect, dataFiles } from "@sexton/sqlite";
import { expect, test } from "vitest";
import { setSavedQuantity } from "../../packages/db/src/world/records.fixture.ts";
import { forThisTest, tinyWorkers } from "../faults/tiny-workers.ts";
import { joinWith, until } from "../harness/index.ts";

const newWorker = tinyWorkers();
const statusOf = async (worker) => (await worker.request("GET", "/v1/status")).json();
const fileOf = (worker) => join(worker.dataDir, "imbalance.json");

test("an imbalance stands across a restart, until a recount balances", async () => {
  const worker = await forThisTest(newWorker());
  await worker.ok(...joinWith("bob", { coins: 10 }));
  await worker.client.ticks(SAVE_TICKS);
  const setCoins = (quantity) =>
    closingAfter(connect(dataFiles(worker.dataDir).world), (db) => setSavedQuantity(db, "bob", quantity));
  setCoins(17);
  await until("the imbalance", () => worker.metric("ledger_imbalance"));

  await worker.crashAndRestart();
  expect(await worker.metric("ledger_imbalance")).toBe(7);
  expect((await statusOf(worker)).ledgerCheck.surpluses).toEqual([{ itemId: "coins", quantity: 7 }]);
  // The recount of so small a world may have ended by now. This line shows what stood before it.
  expect(worker.process.output.stdout).toMatch(/"imbalance":7.*The last recount found an imbalance/);

  setCoins(10);
  await until("the balance", async () => (await worker.metric("ledger_imbalance")) === 0);
  await worker.crashAndRestart();
  expect(worker.process.output.stdout).not.toContain("imbalance");
});

test("a damaged imbalance.json is a warning, and the next recount replaces it", async () => {
  const worker = newWorker();
  writeFileSync(fileOf(worker), '{"atMs": 17');
  await forThisTest(worker);
  expect(worker.process.output.stdout).toContain("The last imbalance can't be read");
  await until("the recount", async () => (await statusOf(worker)).ledgerCheck);
  expect(existsSync(fileOf(worker))).toBe(false);
});
