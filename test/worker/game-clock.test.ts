import { openWorldReader, playersBehind } from "@sexton/db";
import { closingAfter } from "@sexton/sqlite";
import { beforeAll, expect, test } from "vitest";
import { GAME_TOKEN, STAFF, TestWorker, unreachableRedis, until } from "../harness/index.ts";

let worker: TestWorker;
beforeAll(async () => {
  const flags = ["--max-commands-per-tick", 10];
  worker = await TestWorker.start({ clock: "game", flags, redisUrl: await unreachableRedis() });
});

async function post(body, headers = {}) {
  const response = await fetch(`${worker.url}/v1/commands`, {
    method: "POST",
    headers: { authorization: `Bearer ${GAME_TOKEN}`, ...headers },
    body: JSON.stringify(body),
  });
  return { status: response.status, ...(await response.json()) };
}
const endTick = (commands = [], headers = {}) => post({ commands, endTick: true }, headers);
const waiting = (count) => until("requests", async () => (await worker.client.status()).commandsWaiting === count);
const join = (playerId) => ({ type: "player.join", playerId });
const coin = (playerId, id?) => ({ type: "item.grant", playerId, itemId: "coins", quantity: 1, id });
const coinsOf = async (playerId) => (await worker.client.player(playerId)).inventory[0]?.quantity;
const leaves = Array(5000).fill({ type: "player.leave", playerId: "nobody" });

test("requests wait for an endTick and share its tick, and resending it repeats nothing", async () => {
  const first = post({ commands: [join("ann"), ...Array(19).fill(coin("ann"))] });
  await waiting(20);
  const ended = await endTick([coin("ann", "once")]);
  expect((await first).tick).toBe(ended.tick);
  expect((await endTick([coin("ann", "once")])).results).toEqual(ended.results);
  expect(await coinsOf("ann")).toBe(20);
});

test("a silent game stops time but not the worker, which saves everyone and serves staff", async () => {
  const { tick } = await endTick([join("bo"), coin("bo")]);
  const held = post({ commands: [coin("bo")] });
  await until("silence", () => worker.metric("game_silent_seconds"));
  await until("saves", () => closingAfter(openWorldReader(worker.dataDir), playersBehind).length === 0);
  expect(await worker.client.status()).toMatchObject({ tick, problem: null, gameSilentSinceMs: expect.any(Number) });
  expect((await worker.request("GET", "/readyz")).status).toBe(200);

  const staff = await worker.batch([{ type: "staff.forceRespawn", playerId: "bo", ...STAFF }]);
  expect([staff.tick, await coinsOf("bo")]).toEqual([tick + 1, 1]);
  expect((await worker.client.status()).gameSilentSinceMs).not.toBeNull();
  expect([(await endTick()).tick, (await held).tick]).toEqual([tick + 2, tick + 2]);
  expect(await worker.metric("game_silent_seconds")).toBe(0);
});

test("a tick that the game has ended and that doesn't finish is a stall, and no silence", async () => {
  await worker.client.fault({ fault: "slow_tick", ms: 3500 });
  const ended = endTick();
  const stalled = await until("a stall", async () => {
    const status = await worker.client.status();
    return status.problem && status;
  });
  expect(stalled).toMatchObject({ problem: expect.stringContaining("stalled"), gameSilentSinceMs: null });
  await ended;
});

test("when no more commands may wait, staff and an endTick still get in", async () => {
  const held = Array.from({ length: 20 }, () => post({ commands: leaves }));
  await waiting(100_000);
  expect(await post({ commands: [] })).toMatchObject({ status: 429, message: expect.stringContaining("endTick") });
  await worker.ok(join("cy"));
  const { tick } = await endTick(leaves);
  expect(new Set((await Promise.all(held)).map((answer) => answer.tick))).toEqual(new Set([tick]));
});

test("a request that holds its endTick back has room made for it when it is refused", async () => {
  const large = { commands: Array(800).fill({ type: "player.leave", playerId: "x".repeat(10_000) }) };
  const held = Array.from({ length: 6 }, () => post(large));
  await waiting(4800);
  expect((await post(large, { "sexton-batch": "a" })).status).toBe(429);
  await Promise.all(held);
  const resent = post(large, { "sexton-batch": "b" });
  expect((await endTick([], { "sexton-follows": "b" })).tick).toBe((await resent).tick);
});

test("a worker that stops tells waiting requests that they didn't run", async () => {
  const held = post({ commands: [join("di")] });
  await waiting(1);
  expect(await worker.stop("SIGTERM")).toBe(0);
  expect(await held).toMatchObject({ status: 503, code: "not_ready" });
});
