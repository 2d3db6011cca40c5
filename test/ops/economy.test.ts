import { openWorldReader, readMeta } from "@sexton/db";
import { readEconomy, readItemCount, summarisedThrough } from "@sexton/db/economy";
import { TOWN } from "@sexton/sim/testing";
import { closingAfter } from "@sexton/sqlite";
import { expect, test } from "vitest";
import { forThisTest, tinyWorkers } from "../faults/tiny-workers.ts";
import { joinWith, until } from "../harness/index.ts";

const newWorker = tinyWorkers();

test("the worker counts value in its metrics, and in summaries that a kill leaves exact", async () => {
  const worker = await forThisTest(newWorker());
  const read = (reading) => closingAfter(openWorldReader(worker.dataDir), reading);
  const summarised = () =>
    until("the summaries", () => read((db) => summarisedThrough(db) === readMeta(db).counters.ledgerEntry));
  const loadout = [{ itemId: "coins", quantity: 9000 }];
  await worker.ok(...joinWith("bob", { arrows: 10 }), {
    type: "item.consume",
    playerId: "bob",
    itemId: "arrows",
    quantity: 2,
  });
  await worker.ok({ type: "staff.testDeath", actor: "Dana", reason: "A test", position: TOWN, loadout });
  expect([
    await worker.metric("value_created_total"),
    await worker.metric("value_destroyed_total", "consumed"),
  ]).toEqual([50, 10]);

  await summarised();
  await worker.ok({ type: "item.grant", playerId: "bob", itemId: "arrows", quantity: 1 });
  await worker.crashAndRestart();
  await summarised();
  expect(read((db) => readEconomy(db, { untilMs: Date.now(), hours: 24 }).items)).toEqual([
    { itemId: "arrows", created: 55, destroyed: 10 },
  ]);
  await until("the count", () => read((db) => readItemCount(db, "arrows").holders[0]?.[1] === 9));
});
