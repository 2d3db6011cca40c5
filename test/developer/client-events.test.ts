import { once } from "node:events";
import { get } from "node:http";
import { join } from "node:path";
import { createClient, Mirror } from "@sexton/client";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { cleanUp, GAME_TOKEN, scratchDir, sexton, TestWorker, until } from "../harness/index.ts";

let worker: TestWorker;
beforeAll(async () => {
  worker = await TestWorker.start();
});
afterAll(cleanUp);

/** Follows the worker in the background, until the test ends. */
function subscribe(options = {}) {
  const subscriber = { updates: [], troubles: [], mirror: new Mirror() };
  const stop = new AbortController();
  const client = createClient({
    url: worker.url,
    token: GAME_TOKEN,
    onRetry: (error) => subscriber.troubles.push(error),
  });
  const following = (async () => {
    for await (const update of client.follow({ ...options, signal: stop.signal })) {
      subscriber.updates.push(update);
      subscriber.mirror.apply(update);
    }
  })();
  onTestFinished(() => {
    stop.abort();
    return following;
  });
  return subscriber;
}

async function caughtUp({ mirror }) {
  const snapshot = await worker.client.snapshot();
  await until("the subscriber to catch up", () => mirror.seq === snapshot.seq);
  expect([...mirror.groundItems.values()]).toEqual(snapshot.groundItems);
  expect([...mirror.gravestones.values()]).toEqual(snapshot.gravestones);
  expect([...mirror.players.keys()].sort()).toEqual(snapshot.players.map(({ playerId }) => playerId).sort());
}

const die = (playerId, x) =>
  worker.ok(
    { type: "player.join", playerId },
    { type: "item.grant", playerId, itemId: "shark", quantity: 5 },
    { type: "player.kill", playerId, position: { x, y: 0, z: 0 } },
    { type: "player.respawn", playerId },
  );

test("a subscriber gets a snapshot and then every event once, through a crash and a clean stop", async () => {
  await die("ann", 0);
  const subscriber = subscribe();
  await caughtUp(subscriber);
  await worker.crashAndRestart();
  await die("bob", 150);
  await worker.stop("SIGTERM");
  await worker.launch();
  await die("cy", 5);
  await caughtUp(subscriber);

  const [snapshot, ...events] = subscriber.updates;
  expect(snapshot).toMatchObject({ type: "SNAPSHOT", gravestones: [{ playerId: "ann" }] });
  expect(events).toEqual(await worker.client.events({ after: snapshot.seq }));
});

test("a subscriber with a cursor gets no snapshot, and replaces a connection that has gone silent", async () => {
  const { seq } = await worker.client.snapshot();
  const { updates, troubles } = subscribe({ after: seq, silenceMs: 1000 });
  await until("the silence to be noticed", () => troubles.some(({ code }) => code === "timeout"));
  await worker.ok({ type: "player.join", playerId: "dee" });
  await until("the events", () => updates.length === 2);
  expect(updates.map(({ type }) => type)).toEqual(["PLAYER_JOINED", "PLAYER_STATE"]);
});

test("a wrong token ends the iteration with an error", async () => {
  const updates = createClient({ url: worker.url, token: "wrong" }).follow({ after: 0 });
  await expect(updates.next()).rejects.toMatchObject({ status: 401 });
});

test("when a backup restore takes its events away, a subscriber starts again from a snapshot", async () => {
  const [backup, dataDir] = [join(scratchDir(), "backup"), scratchDir()];
  expect(await sexton(["backup", backup, "--data", worker.dataDir])).toMatchObject({ status: 0 });
  const subscriber = subscribe();
  await die("lost", 160);
  await caughtUp(subscriber);
  expect(subscriber.mirror.players.has("lost")).toBe(true);

  await worker.stop();
  expect(await sexton(["backup", "restore", backup, "--data", dataDir])).toMatchObject({ status: 0 });
  worker = Object.assign(new TestWorker({ dataDir }), { url: worker.url });
  await worker.launch();
  await die("eve", 170);
  await caughtUp(subscriber);
  expect(subscriber.mirror.players.has("lost")).toBe(false);
  expect(subscriber.troubles.map(({ status }) => status)).toContain(410);
});

test("stuck subscribers hold up no tick, cost the worker no backlog, and miss nothing", async () => {
  const { seq: after } = await worker.client.snapshot();
  const headers = { authorization: `Bearer ${GAME_TOKEN}`, accept: "text/event-stream" };
  const stuck = await Promise.all(
    Array.from({ length: 24 }, async () => {
      const [response] = await once(get(`${worker.url}/v1/events?after=${after}`, { headers }), "response");
      onTestFinished(() => response.destroy());
      return response.pause();
    }),
  );
  // The longest ids make the most bytes of events for the least work.
  const playerId = "p".repeat(128);
  const comeAndGo = Array.from({ length: 5000 }, (_, i) => ({
    type: i % 2 ? "player.leave" : "player.join",
    playerId,
  }));
  const flood = async (ticks) => {
    for (let tick = 0; tick < ticks; tick++) await worker.batch(comeAndGo);
    // Those of the thread that serves subscribers. Resident memory would count the embedded queue's start as well.
    return (await worker.metric("nodejs_heap_size_used_bytes")) + (await worker.metric("nodejs_external_memory_bytes"));
  };
  // The first flood fills the sockets' buffers and warms the heap.
  const bytesBefore = await flood(15);
  const { seq: floodStart } = await worker.client.snapshot();
  const bytesAfter = await flood(15);
  const { seq: floodEnd } = await worker.client.snapshot();

  // What the worker would hold if it queued for them, at 250 bytes an event.
  const backlogBytes = stuck.length * (floodEnd - floodStart) * 250;
  expect(bytesAfter - bytesBefore).toBeLessThan(backlogBytes / 4);

  let nextSeq = after + 1;
  let rest = "";
  for await (const chunk of stuck[0].setEncoding("utf8")) {
    const lines = (rest + chunk).split("\n");
    rest = lines.pop();
    for (const line of lines) if (line === `id: ${nextSeq}`) nextSeq++;
    if (nextSeq > floodEnd) break;
  }
  expect(nextSeq).toBe(floodEnd + 1);
});
