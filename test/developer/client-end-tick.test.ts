import { setTimeout as sleep } from "node:timers/promises";
import { createClient } from "@sexton/client";
import fc from "fast-check";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { cleanUp, GAME_TOKEN, TestWorker, unreachableRedis, until } from "../harness/index.ts";
import { badGateway, loseAnswer, loseRequest, neverAnswer, pass, Relay, refuse } from "./relay.ts";

let worker: TestWorker;
let relay: Relay;
let playerId = "";
let players = 0;
/** The last tick before the test. */
let start = 0;

beforeAll(async () => {
  worker = await TestWorker.start({ clock: "game", redisUrl: await unreachableRedis() });
});
afterAll(cleanUp);
beforeEach(async () => {
  relay = await new Relay(worker.url).listen();
  playerId = `player-${++players}`;
  const client = connect({ url: worker.url });
  [, start] = await Promise.all([client.send({ type: "player.join", playerId }), client.endTick()]);
});
afterEach(() => relay.close());

// A deadlock shows as a timeout, well before the client would give up on a request by itself.
const connect = (options) => createClient({ url: relay.url, token: GAME_TOKEN, timeoutMs: 25_000, ...options });
const grant = (quantity = 1) => ({ type: "item.grant", playerId, itemId: "coins", quantity });
const move = (x, layer) => ({ type: "player.move", playerId, position: { x, y: 0, z: 0, layer } });
const player = () => worker.client.player(playerId);
const coins = async () => (await player()).inventory[0]?.quantity ?? 0;
const ticksRun = async () => (await worker.client.snapshot()).tick - start;
const requests = (count) => until(`${count} requests`, () => relay.passages.length >= count);
const failure = (promise) => promise.then(expect.unreachable, (error) => error);
const OK = { ok: true };

test("a tick's commands and its end share one request, and the commands have their results first", async () => {
  const client = connect();
  const results = [];
  for (const command of [grant(5), move(3, "attic")]) void client.send(command).then((result) => results.push(result));
  expect(await client.endTick()).toBe(start + 1);
  expect(results).toEqual([OK, OK]);
  expect(relay.passages).toMatchObject([{ endTick: true, commands: [{}, {}] }]);
  expect(await client.endTick()).toBe(start + 2);
});

test("what is sent after an end belongs to the next tick, even if nothing is awaited", async () => {
  const client = connect();
  const calls = [client.send(grant()), client.endTick(), client.endTick(), client.send(grant()), client.endTick()];
  expect(await Promise.all(calls)).toEqual([OK, start + 1, start + 2, OK, start + 3]);
  expect(relay.passages.map(({ commands }) => commands.length)).toEqual([1, 0, 1]);
});

test("the limit on open requests doesn't keep the end out", async () => {
  const client = connect();
  const sent = [];
  for (let request = 1; request <= 16; request++) {
    sent.push(client.send(grant()));
    await requests(request);
  }
  sent.push(client.send(grant()));
  await sleep(100);
  expect(relay.passages).toHaveLength(16);
  expect(await client.endTick()).toBe(start + 1);
  await Promise.all(sent);
  expect(await coins()).toBe(17);
});

test("a tick that has to be split into requests is still one tick, in order", async () => {
  relay.otherwise = ({ commands }) => (commands.length > 3 ? refuse(413, "too_large") : pass);
  const client = connect();
  const commands = Array.from({ length: 20 }, (_, i) => (i % 2 ? { ...grant(), type: "item.consume" } : grant()));
  const results = commands.map((command) => client.send(command));
  expect(await client.endTick()).toBe(start + 1);
  expect(await Promise.all(results)).toEqual(commands.map(() => OK));
  expect(await ticksRun()).toBe(1);
});

test("more commands than may wait for a tick all run, in more ticks than one", async () => {
  const client = connect({ url: worker.url, timeoutMs: 120_000 });
  for (let x = 0; x < 105_000; x++) void client.send(move(x % 100));
  const last = client.send(move(777));
  expect(await client.endTick()).toBeGreaterThan(start + 1);
  expect(await last).toEqual(OK);
  expect((await player()).position.x).toBe(777);
});

const TROUBLES = { loseAnswer, loseRequest, badGateway, "a 503": refuse(503, "not_ready") };

describe.each(Object.entries(TROUBLES))("%s ends just one tick", (_name, trouble) => {
  test.each([
    ["the end", [pass, trouble]],
    ["the request before the end", [trouble, pass]],
    ["both", [trouble, trouble]],
  ])("when it meets %s", async (_where, plan) => {
    relay.plan.push(...plan);
    const client = connect();
    const results = [client.send(grant(1)), client.send(move(1))];
    await requests(1);
    results.push(client.send(grant(10)), client.send(move(2)));
    expect(await client.endTick()).toBe(start + 1);
    // A move may be dropped for the next one.
    expect(await Promise.all([results[0], results[2], results[3]])).toEqual([OK, OK, OK]);
    expect([await ticksRun(), await coins(), (await player()).position.x]).toEqual([1, 11, 2]);
  });
});

test("an end with no commands whose answer never comes ends just one tick", async () => {
  relay.plan.push(neverAnswer);
  expect(await connect({ requestTimeoutMs: 1000 }).endTick()).toBe(start + 1);
  expect(await ticksRun()).toBe(1);
});

test("an end that arrives after it was given up ends no tick", async () => {
  let deliver = async () => ({ status: 0 });
  relay.plan.push((response, forward) => {
    deliver = forward;
    response.destroy();
  });
  expect(await connect().endTick()).toBe(start + 1);
  expect((await deliver()).status).toBe(409);
  expect(await ticksRun()).toBe(1);
});

test("commands that outwait a request's timeout run once when the game ends their tick", async () => {
  const client = connect({ requestTimeoutMs: 300 });
  const result = client.send(grant());
  await requests(2);
  await client.endTick();
  expect([await result, await coins(), await ticksRun()]).toEqual([OK, 1, 1]);
});

test("through any run of troubles, each end is one tick and each command runs once", async () => {
  const troubles = fc.constantFrom(pass, pass, pass, ...Object.values(TROUBLES));
  relay.plan.push(...fc.sample(troubles, { seed: 13, numRuns: 24 }));
  const client = connect();
  for (let tick = 1; tick <= 8; tick++) {
    const results = [client.send(grant())];
    await sleep(5);
    results.push(client.send(grant()));
    expect(await client.endTick()).toBe(start + tick);
    expect(await Promise.all(results)).toEqual([OK, OK]);
  }
  expect([await coins(), await ticksRun()]).toEqual([16, 8]);
});

test("a tick whose commands were waiting in a worker that died runs once it is back", async () => {
  const client = connect({ timeoutMs: 120_000 });
  const result = client.send(grant());
  await requests(1);
  await worker.stop();
  const ended = client.endTick();
  await worker.launch();
  expect([await ended, await result, await coins()]).toEqual([start + 1, OK, 1]);
});

test("an end that is given up lets the commands behind it go on", async () => {
  relay.down = true;
  const client = connect();
  const given = failure(client.endTick({ timeoutMs: 200 }));
  const result = client.send(grant());
  expect(await given).toMatchObject({ code: "unreachable" });
  relay.down = false;
  expect([await client.endTick(), await result]).toEqual([start + 1, OK]);
});

test.each([
  ["a wrong token", { token: "wrong" }, "unauthorized"],
  ["trouble, with retry off", { retry: false }, "not_ready"],
])("an end fails with its commands on %s", async (_name, options, code) => {
  if (code === "not_ready") relay.plan.push(refuse(503, code));
  const client = connect(options);
  const errors = await Promise.all([client.send(grant()), client.endTick()].map(failure));
  expect(errors).toMatchObject([{ code }, { code }]);
  expect(await ticksRun()).toBe(0);
});
