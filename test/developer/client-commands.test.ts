import { createClient } from "@sexton/client";
import { version as uuidVersion } from "uuid";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { cleanUp, GAME_TOKEN, TestWorker, until } from "../harness/index.ts";
import { pass, Relay } from "./relay.ts";

let worker: TestWorker;
let relay: Relay;
let playerId = "";
let players = 0;

beforeAll(async () => {
  worker = await TestWorker.start();
});
afterAll(cleanUp);
beforeEach(async () => {
  relay = await new Relay(worker.url).listen();
  playerId = `player ${++players}/é`;
  await worker.ok({ type: "player.join", playerId });
});
afterEach(() => relay.close());

const connect = (options) => createClient({ url: relay.url, token: GAME_TOKEN, ...options });
const grant = (quantity = 1) => ({ type: "item.grant", playerId, itemId: "coins", quantity });
const consume = (quantity = 1) => ({ ...grant(quantity), type: "item.consume" });
const move = (x) => ({ type: "player.move", playerId, position: { x, y: 0, z: 0 } });
const coins = async () => (await worker.client.player(playerId)).inventory[0]?.quantity ?? 0;
const failure = (promise) => promise.then(expect.unreachable, (error) => error);
const requests = (count) => until(`${count} requests`, () => relay.passages.length >= count);
const OK = { ok: true };

const loseAnswer = async (response, forward) => {
  await forward();
  response.destroy();
};
const neverAnswer = (_response, forward) => forward();
const tooBusy = (response) =>
  response.writeHead(429, { "Retry-After": "1" }).end('{"code":"too_many_commands","message":"Too many"}');

describe("batching", () => {
  test("commands sent together share a request, run in order, and each get their own result", async () => {
    const client = connect();
    const results = await Promise.all([consume(), grant(5), move(3), consume(2)].map((each) => client.send(each)));
    expect(results).toMatchObject([{ ok: false, code: "not_held" }, OK, OK, OK]);
    expect(relay.passages).toHaveLength(1);
    expect(await coins()).toBe(3);
  });

  test("every command but a move gets a UUIDv7, unless its caller gave an id", async () => {
    const client = connect();
    await Promise.all([grant(), move(1), { ...grant(), id: "mine" }].map((each) => client.send(each)));
    const [made, none, own] = relay.passages[0].commands.map(({ id }) => id);
    expect([uuidVersion(made), none, own]).toEqual([7, undefined, "mine"]);
  });

  test("a command is sent as it was when it was given", async () => {
    const command = grant(2);
    const result = connect().send(command);
    command.quantity = 1000;
    await result;
    expect(await coins()).toBe(2);
  });

  test("a burst is split at 5,000 commands, and still runs in order", async () => {
    const client = connect();
    const burst = Array.from({ length: 4999 }, (_, x) => move(x));
    const results = await Promise.all([...burst, grant(), consume()].map((each) => client.send(each)));
    expect(results.filter(({ ok }) => !ok)).toEqual([]);
    expect(relay.passages.map(({ commands }) => commands.length).sort()).toEqual([1, 5000]);
  });

  test("a burst is split at 8 MiB, counted in bytes, and one command above that fails alone", async () => {
    const client = connect();
    const join = (length) => client.send({ type: "player.join", playerId, name: "語".repeat(length) });
    const huge = failure(join(3_000_000));
    const results = await Promise.all(Array.from({ length: 300 }, () => join(10_000)));
    expect(await huge).toMatchObject({ code: "too_large", mayHaveRun: false });
    expect(results.filter(({ ok }) => !ok)).toEqual([]);
    expect(relay.passages.map(({ bytes }) => bytes <= 8 * 1024 * 1024)).toEqual([true, true]);
  });

  test("a command leaves while an earlier one is unanswered, and can't overtake it", async () => {
    relay.plan.push(async (response, forward) => {
      await requests(2);
      // A round trip, so that the second request is at the worker before this one.
      await coins();
      await pass(response, forward);
    });
    const client = connect();
    const first = client.send(grant());
    await requests(1);
    expect(await Promise.all([first, client.send(consume())])).toEqual([OK, OK]);
  });
});

describe("resending", () => {
  test.each([
    ["a lost answer", loseAnswer],
    ["a timeout", neverAnswer],
    ["a proxy's 502", (response, forward) => forward().then(() => response.writeHead(502).end("<html>"))],
  ])("after %s a command gets its first result and runs once, and a move is not resent", async (_, meddler) => {
    relay.plan.push(meddler);
    const client = connect({ requestTimeoutMs: meddler === neverAnswer ? 3000 : undefined });
    const lost = failure(client.send(move(1)));
    const [granted, dropped] = await Promise.all(
      [grant(7), { ...grant(2), type: "item.drop" }].map((each) => client.send(each)),
    );
    expect([granted, dropped.entityIds.length, await coins()]).toEqual([OK, 1, 5]);
    expect(await lost).toMatchObject({ mayHaveRun: true, commandId: undefined });
    expect(relay.passages.at(-1).commands).toEqual(relay.passages[0].commands.slice(1));
  });

  test("after a 429 the client waits as told, and what followed doesn't jump the line", async () => {
    let refusedAtMs = 0;
    relay.plan.push(async (response) => {
      await requests(2);
      refusedAtMs = Date.now();
      tooBusy(response);
    });
    const troubles = [];
    const client = connect({ onRetry: (error) => troubles.push(error) });
    const first = client.send(grant());
    await requests(1);
    expect(await Promise.all([first, client.send(consume())])).toEqual([OK, OK]);
    expect(troubles).toMatchObject([{ status: 429, retryAfterMs: 1000, mayHaveRun: false }]);
    expect(relay.passages[2].atMs - refusedAtMs).toBeGreaterThanOrEqual(990);
  });

  test("a command whose worker crashed after committing it is answered by the next worker", async () => {
    const client = createClient({ url: worker.url, token: GAME_TOKEN });
    await worker.client.fault({ fault: "crash_after_commit" });
    const before = [client.send(grant(9)), client.send({ type: "player.kill", playerId })];
    await worker.process.exited;
    const during = [client.send({ type: "player.respawn", playerId }), client.send(grant(100))];
    await worker.launch();
    expect(await Promise.all([...before, ...during])).toMatchObject([OK, { zoneType: "SAFE_AREA" }, OK, OK]);
    expect(await coins()).toBe(103);
  });

  test("while the worker is away, only a player's last move and those that a command follows are held", async () => {
    relay.plan.push(tooBusy);
    const held = [];
    const during = [move(1), move(2), { ...grant(), type: "item.drop" }, move(3), move(4)];
    const client = connect({ onRetry: () => held.push(...during.map((each) => client.send(each))) });
    await client.send(grant());
    const outcomes = (await Promise.allSettled(held)).map(({ value, reason }) => value?.ok ?? reason.code);
    expect(outcomes).toEqual(["superseded", true, true, "superseded", true]);
    expect((await client.pile("2_0", { viewer: playerId })).items).toMatchObject([{ quantity: 1 }]);
    expect((await client.player(playerId)).position.x).toBe(4);
  });
});

describe("giving up", () => {
  test("with the worker down, the error says so and that nothing ran", async () => {
    relay.close();
    const down = { name: "SextonError", code: "unreachable", mayHaveRun: false };
    expect(await failure(connect({ retry: false }).send(grant()))).toMatchObject(down);
    expect(await failure(connect({ retry: false }).snapshot())).toMatchObject(down);
    expect(await failure(connect().send(grant(), { timeoutMs: 500 }))).toMatchObject({ name: "SextonError" });
    expect(await failure(connect().snapshot({ timeoutMs: 500 }))).toMatchObject({ name: "SextonError" });
  });

  test("a command that may have run can be sent again under the error's id, and runs once", async () => {
    relay.plan.push(loseAnswer);
    const client = connect({ retry: false });
    const { mayHaveRun, commandId } = await failure(client.send(grant()));
    expect([mayHaveRun, await client.send({ ...grant(), id: commandId }), await coins()]).toEqual([true, OK, 1]);
  });

  test("a command called off before it leaves is never sent, and one called off later may have run", async () => {
    relay.plan.push(neverAnswer);
    const client = connect();
    const [early, late] = [new AbortController(), new AbortController()];
    const errors = [early, late].map(({ signal }) => failure(client.send(grant(), { signal })));
    early.abort();
    await until("the grant to run", coins);
    late.abort();
    expect(await Promise.all(errors)).toMatchObject([
      { code: "aborted", mayHaveRun: false },
      { code: "aborted", mayHaveRun: true },
    ]);
    expect([await client.send(grant(10)), await coins()]).toEqual([OK, 11]);
  });

  test("a wait ends at its timeout", async () => {
    relay.plan.push(neverAnswer);
    const error = await failure(connect().send(grant(), { timeoutMs: 300 }));
    expect(error).toMatchObject({ code: "timeout", message: "The worker did not answer within 300 ms" });
  });

  test("a wrong token fails at once, and a malformed token or address fails without quoting it", async () => {
    expect(await failure(connect({ token: "wrong" }).send(grant()))).toMatchObject({ status: 401, mayHaveRun: false });
    expect(relay.passages).toHaveLength(1);
    expect(() => connect({ token: "sec\nret" })).toThrow("The worker's token must be printable ASCII text");
    expect(() => connect({ url: "localhost:4600" })).toThrow("must look like http://127.0.0.1:4600");
  });
});

test("reads give the worker's records, and undefined for an unknown id", async () => {
  const { client } = worker;
  const position = { x: 150.5, y: 0, z: -0.5 };
  await client.send(grant(4));
  const { deathId } = await client.send({ type: "player.kill", playerId, position });
  expect(await client.death(deathId)).toMatchObject({ playerId, zoneType: "WILDERNESS" });
  expect((await client.pile(position, { viewer: playerId })).items).toMatchObject([{ quantity: 4 }]);
  expect((await client.pile("150_-1", { viewer: "stranger" })).items).toEqual([]);

  const { tick, seq, resources } = await client.snapshot();
  expect(await client.resource(resources[0].nodeId)).toEqual(resources[0]);
  expect(await client.events({ after: seq - 2, limit: 1 })).toMatchObject([{ seq: seq - 1 }]);
  expect(await client.ticks(2)).toBe(tick + 2);
  await client.send({ type: "staff.forceRespawn", playerId, actor: "me", reason: "a test" });
  expect(await client.audit({ playerId })).toMatchObject([{ action: "staff.forceRespawn", actor: "me" }]);
  expect(await client.status()).toMatchObject({ clock: "manual", faultsAllowed: true });
  const unknown = [client.player("?"), client.death("#"), client.resource("a/b")];
  expect(await Promise.all(unknown)).toEqual([undefined, undefined, undefined]);
});
