import { createClient } from "@sexton/client";
import { version as uuidVersion } from "uuid";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { cleanUp, GAME_TOKEN, TestWorker, until } from "../harness/index.ts";
import { badGateway, loseAnswer, loseRequest, neverAnswer, pass, Relay, refuse } from "./relay.ts";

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

const tooBusy = refuse(429, "too_many_commands", { "Retry-After": "1" });

describe("batching", () => {
  test("commands sent together share a request, run in order, and each get their own result", async () => {
    const client = connect();
    const results = await Promise.all([consume(), grant(5), move(3), consume(2)].map((each) => client.send(each)));
    expect(results).toMatchObject([{ ok: false, code: "not_held" }, OK, OK, OK]);
    expect(relay.passages).toHaveLength(1);
    expect(await coins()).toBe(3);
  });

  test("every command gets a UUIDv7, unless its caller gave an id or it is a move that nothing depends on", async () => {
    const client = connect();
    await Promise.all(
      [grant(), move(1), move(2), { ...grant(), id: "mine" }, move(3)].map((each) => client.send(each)),
    );
    const [made, passed, kept, own, last] = relay.passages[0].commands.map(({ id }) => id);
    expect([uuidVersion(made), uuidVersion(kept), own]).toEqual([7, 7, "mine"]);
    expect([passed, last]).toEqual([undefined, undefined]);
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
    ["a proxy's 502", badGateway],
  ])("after %s a command gets its first result and runs once, as does the move ahead of it", async (_, meddler) => {
    relay.plan.push(meddler);
    const client = connect({ requestTimeoutMs: meddler === neverAnswer ? 3000 : undefined });
    const moved = client.send(move(1));
    const [granted, dropped] = await Promise.all(
      [grant(7), { ...grant(2), type: "item.drop" }].map((each) => client.send(each)),
    );
    expect([granted, dropped.entityIds.length, await coins()]).toEqual([OK, 1, 5]);
    expect(await moved).toEqual(OK);
    expect(relay.passages.at(-1).commands).toEqual(relay.passages[0].commands);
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

describe("a move ahead of a kill", () => {
  const [TOWN, WILDERNESS] = [3, 150];
  const kill = () => ({ type: "player.kill", playerId });
  const where = async () => (await worker.client.player(playerId)).position.x;
  const DIED_IN_TOWN = { zoneType: "SAFE_AREA" };
  beforeEach(() => worker.ok(move(WILDERNESS)));

  test.each([
    ["a lost request", loseRequest],
    ["a 429", refuse(429, "too_many_commands")],
    ["a 503", refuse(503, "not_ready")],
  ])("takes effect first after %s", async (_, meddler) => {
    relay.plan.push(meddler);
    const client = connect();
    expect(await Promise.all([client.send(move(TOWN)), client.send(kill())])).toMatchObject([OK, DIED_IN_TOWN]);
  });

  test.each([
    ["timed out", () => ({ timeoutMs: 100 }), {}],
    ["was called off", () => ({ signal: AbortSignal.timeout(100) }), {}],
    ["failed with retries off", () => ({}), { retry: false }],
  ])("takes effect first even if its call %s in an outage", async (_, call, options) => {
    relay.down = true;
    const client = connect(options);
    expect(await failure(client.send(move(TOWN), call()))).toMatchObject({ mayHaveRun: true });
    relay.down = false;
    expect(await client.send(kill())).toMatchObject(DIED_IN_TOWN);
  });

  test("is not superseded by a malformed move", async () => {
    relay.plan.push(loseRequest);
    const client = connect();
    const results = await Promise.all([move(TOWN), move(Number.NaN), kill()].map((each) => client.send(each)));
    expect(results).toMatchObject([OK, { code: "invalid_command" }, DIED_IN_TOWN]);
  });

  test("takes the kill with it if it fails for good", async () => {
    relay.plan.push((response) => requests(2).then(() => refuse(403, "forbidden")(response)));
    const client = connect();
    client.send(move(TOWN));
    await requests(1);
    relay.otherwise = () => refuse(409, "out_of_order");
    expect(await failure(client.send(kill()))).toMatchObject({ status: 403, mayHaveRun: false });
  });

  test("that had left on its own doesn't undo the respawn when both answers are lost", async () => {
    relay.plan.push((response, forward) => requests(2).then(() => loseAnswer(response, forward)), loseAnswer);
    const client = connect();
    client.send(move(WILDERNESS + 1));
    await requests(1);
    client.send(kill());
    await client.send({ type: "player.respawn", playerId, position: move(TOWN).position });
    expect(await where()).toBe(TOWN);
  });

  test("is not undone by an older move whose request arrives after it was given up", async () => {
    let arriveLate = async () => {};
    relay.plan.push((response, forward) => {
      arriveLate = forward;
      response.destroy();
    });
    const client = connect();
    await client.send(move(WILDERNESS + 1));
    await client.send(move(TOWN));
    await arriveLate();
    expect(await client.send(kill())).toMatchObject(DIED_IN_TOWN);
  });
});

describe("a request that is too large", () => {
  const tooLarge = refuse(413, "too_large");

  test.each([true, false])("is split to fit, in order and as no trouble, with retry %s", async (retry) => {
    relay.otherwise = ({ commands }) => (commands.length > 3 ? tooLarge : pass);
    const troubles = [];
    const client = connect({ retry, onRetry: (error) => troubles.push(error) });
    const commands = Array.from({ length: 10 }, (_, index) => [grant(index + 1), consume(index + 1)]).flat();
    expect(await Promise.all(commands.map((each) => client.send(each)))).toEqual(commands.map(() => OK));
    expect(troubles).toEqual([]);
  });

  test("by the worker's own count of its work is split too", async () => {
    const client = connect({ onRetry: expect.unreachable });
    // Counted in full, though each is refused for want of its owner.
    const spawn = {
      type: "ground.spawn",
      itemId: "bones",
      quantity: 128,
      position: move(0).position,
      ownerId: "nobody",
    };
    const results = await Promise.all(Array.from({ length: 5000 }, () => client.send(spawn)));
    expect(new Set(results.map(({ code }) => code))).toEqual(new Set(["not_found"]));
    expect(relay.passages.length).toBeGreaterThan(2);
  });

  test("fails only a command that is too large on its own", async () => {
    relay.otherwise = ({ commands }) => (commands.some(({ id }) => id === "huge") ? tooLarge : pass);
    const client = connect();
    const commands = [grant(1), grant(2), { ...grant(4), id: "huge" }, consume(3), grant(8)];
    const outcomes = await Promise.all(commands.map((each) => client.send(each).catch((error) => error)));
    expect(outcomes).toMatchObject([OK, OK, { code: "too_large", mayHaveRun: false }, OK, OK]);
    expect(await coins()).toBe(8);
  });
});

test("the wait for the worker sends no commands until a /v1/ route answers", async () => {
  relay.plan.push((response) => {
    relay.down = true;
    response.destroy();
  });
  let troubles = 0;
  const onRetry = () => {
    if (++troubles === 3) relay.down = false;
  };
  expect(await connect({ onRetry }).send(grant())).toEqual(OK);
  expect([troubles, relay.passages.length]).toEqual([3, 2]);
});

test("a client that names another world runs and reads nothing, and doesn't try again", async () => {
  const client = connect({ world: "süd/1", onRetry: expect.unreachable });
  const calls = [client.send(grant()), client.player(playerId), client.ticks(1), client.follow({ after: 0 }).next()];
  const message = 'This worker runs the world "main", not "süd/1"';
  for (const error of await Promise.all(calls.map(failure))) {
    expect(error).toMatchObject({ code: "wrong_world", message, transient: false, mayHaveRun: false });
  }
  expect([await connect({ world: "main" }).send(grant(2)), await coins()]).toEqual([OK, 2]);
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

  test("a command called off on its way still runs ahead of one that is waiting", async () => {
    const early = new AbortController();
    relay.plan.push((response) => {
      early.abort();
      response.destroy();
    });
    const client = connect();
    const granted = failure(client.send(grant(), { signal: early.signal }));
    expect(await Promise.all([granted, client.send(consume())])).toMatchObject([{ mayHaveRun: true }, OK]);
  });

  test("a command that was given up is not sent later, once nothing waits behind it", async () => {
    relay.plan.push(loseRequest);
    const called = new AbortController();
    const client = connect({ onRetry: () => called.abort() });
    await failure(client.send(grant(), { signal: called.signal }));
    expect([await client.send(grant(10)), await coins()]).toEqual([OK, 10]);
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
