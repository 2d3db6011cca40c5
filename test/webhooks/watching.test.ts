import { rmSync } from "node:fs";
import { join } from "node:path";
import { addEndpoint, pageDeliveries } from "@sexton/staff/webhooks";
import { expect, onTestFinished, test } from "vitest";
import { openTestConsole, openTestFleet } from "../../apps/console/src/frame/testing";
import { repeatInEveryWorld } from "../../apps/console/src/server/background";
import { watchEconomy, watchInterruptions } from "../../apps/console/src/webhooks/watching";
import { forThisTest, tinyWorkers } from "../faults/tiny-workers.ts";
import { scratchDir, sexton, until } from "../harness/index.ts";

const newWorker = tinyWorkers();
const HOUR_MS = 3_600_000;

/** Gives a way to read what has been stored since, oldest first. Nothing in this file sends. */
function listen({ staffDb }, type) {
  const settings = { name: crypto.randomUUID(), format: "standard", url: "https://a.example/", worlds: null };
  const { id } = addEndpoint(staffDb, { ...settings, events: [type] }, { actor: "Ada" });
  return () => pageDeliveries(staffDb, [id]).rows.toReversed();
}

/** A console with a folder of its own, which reads the worker's folder afresh each time. */
function consoleOver(worker) {
  const app = openTestFleet([]);
  onTestFinished(() => app.close());
  async function read(work) {
    const own = openTestConsole({ SEXTON_DATA: worker.dataDir });
    try {
      return await work({ ...app, worldId: own.worldId, reader: own.reader });
    } finally {
      own.close();
    }
  }
  return { ...app, read };
}

test("each restart is told once, none from before anyone listened, and one follows a restore", async () => {
  const worker = await forThisTest(newWorker());
  const app = consoleOver(worker);
  async function settle() {
    const untilMs = Date.now() + 2500;
    await until("the restart to settle", async () => (await worker.client.ticks(1)) && Date.now() > untilMs);
    await worker.client.ticks(1);
    for (const _ of [1, 2]) await app.read(watchInterruptions);
  }
  await worker.client.ticks(3);
  await worker.crashAndRestart();
  await worker.client.ticks(3);
  const backup = join(scratchDir(), "backup");
  expect(await sexton(["backup", backup, "--data", worker.dataDir])).toMatchObject({ status: 0 });

  const heard = listen(app, "world.interrupted");
  await worker.client.ticks(1);
  await app.read(watchInterruptions);
  await worker.crashAndRestart();
  await settle();
  expect(heard()).toMatchObject([{ data: { kind: "restart" } }]);

  await worker.stop();
  rmSync(worker.dataDir, { recursive: true });
  expect(await sexton(["backup", "restore", backup, "--data", worker.dataDir])).toMatchObject({ status: 0 });
  await app.read(watchInterruptions);
  await worker.launch();
  await settle();
  expect(heard()).toMatchObject([{ data: { kind: "restart" } }, { data: { kind: "restart" } }]);
});

test("a reward that is paid twice is told once, unless that was before anyone listened", async () => {
  const worker = await forThisTest(newWorker());
  const app = consoleOver(worker);
  const playerIds = ["ann", "bob", "cy", "di"];
  await worker.ok(...playerIds.map((playerId) => ({ type: "player.join", playerId })));
  async function payTwice(reason) {
    const grant = (playerId) => ({ type: "item.grant", playerId, itemId: "coins", quantity: 5000, reason });
    await worker.ok(...[...playerIds, "di"].map(grant));
    const isMarked = async ({ reader }) => (await reader.economy.overview({})).marks.some((m) => m.subject === reason);
    await until("the mark", () => app.read(isMarked));
  }
  await payTwice("old quest");
  const heard = listen(app, "economy.warning");
  await app.read(watchEconomy);
  await payTwice("new quest");
  for (const _ of [1, 2, 3]) await app.read(watchEconomy);
  expect(heard()).toMatchObject([{ data: { kind: "twice", subject: "new quest", playerId: "di", itemId: "coins" } }]);
});

test("hours that passed unread are caught up with, for those who listened then, whatever other world is frozen", async () => {
  let nowMs = 100 * HOUR_MS;
  const markOf = (hourMs) => ({ kind: "source", subject: `${hourMs / HOUR_MS}`, value: 9, usual: 1, itemName: null });
  const overview = async ({ untilMs }) => ({ marks: [markOf(untilMs)], progress: { throughMs: nowMs } });
  const app = openTestFleet([
    { id: "frozen", reader: { world: { status: () => new Promise(() => {}) } } },
    { id: "alder", reader: { world: { status: async () => ({ timeMs: nowMs }) }, economy: { overview } } },
  ]);
  const early = listen(app, "economy.warning");
  app.staffDb.$client.exec(`update webhook_endpoints set created_at_ms = created_at_ms - ${4 * HOUR_MS}`);
  await watchEconomy(app.in("alder"));
  nowMs += 3.5 * HOUR_MS;
  const late = listen(app, "economy.warning");

  const stop = new AbortController();
  const running = repeatInEveryWorld(app, { step: watchEconomy, idleMs: 10, trouble: "Trouble" }, stop.signal);
  await until("the last hour", () => late().length > 0);
  stop.abort();
  await running;
  expect([early, late].map((heard) => heard().map(({ data }) => data.subject))).toEqual([
    ["101", "102", "103"],
    ["103"],
  ]);
  app.close();
});
