import { once } from "node:events";
import { existsSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { getPriority } from "node:os";
import { join } from "node:path";
import { askWorlds, connectWorld } from "@sexton/fleet";
import { MAX_BODY_BYTES } from "@sexton/protocol";
import { createReader, WorldFile } from "@sexton/reader";
import { VERSION } from "@sexton/reader/wire";
import { tokensOf } from "@sexton/worker";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { STAFF, STAFF_TOKEN, scratchDir, sexton, TestMachine, TestReader, until } from "../harness/index.ts";
import { freePort } from "../tools/programs.ts";

let north: TestMachine;
const connect = (changes = {}) => connectWorld({ ...north.entry, token: STAFF_TOKEN, ...changes });
const statusOf = (world, options?) => askWorlds([world], ({ reader }) => reader.world.status(), options);

beforeAll(async () => {
  north = await TestMachine.start("north");
  await north.worker.ok(
    { type: "player.join", playerId: "ann", name: "Ann" },
    { type: "item.grant", playerId: "ann", itemId: "coins", quantity: 7 },
  );
});
afterAll(() => north.stop());

async function startReader(dataDir: string, env) {
  const reader = await TestReader.start(dataDir, { env });
  onTestFinished(async () => void (await reader.stop()));
  return reader;
}

async function serve(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

test("answers and errors are those of a reader in this process", async () => {
  const file = new WorldFile(north.worker.dataDir);
  onTestFinished(() => file.close());
  const outcomes = (reader) =>
    Promise.all(
      [
        reader.world.status(),
        reader.restores.holdings({ playerId: "ann" }),
        reader.audit.playerNames({ playerIds: Array.from({ length: 5000 }, (_, index) => `player ${index}`) }),
        reader.restores.holdings({ playerId: "nobody" }),
        reader.catalog.searchItems({ query: "coins", limit: 0 }),
      ].map((asked) => asked.catch(({ code, message, cause }) => ({ code, message, issues: cause?.issues }))),
    );
  const remote = await outcomes(connect().reader);
  expect(remote).toEqual(await outcomes(createReader(file)));
  expect(remote.slice(3).map(({ code }) => code)).toEqual(["NOT_FOUND", "BAD_REQUEST"]);
});

test("each mistake in an entry gets a message that names the world, and runs nothing", async () => {
  const { workerUrl, readerUrl } = north.entry;
  const nothing = `http://127.0.0.1:${await freePort()}`;
  const website = await serve((_, response) => response.end("<html>"));
  const proxy = await serve((_, response) => response.writeHead(502).end());
  const cases = [
    [{ id: "south" }, "wrong_address", /of the world south is wrong.*"north", not "south"/],
    [{ workerUrl: readerUrl, readerUrl: workerUrl }, "wrong_address", /of the world north is wrong/],
    [{ workerUrl: `${workerUrl}/x`, readerUrl: `${readerUrl}/x` }, "wrong_address", /of the world north is wrong/],
    [{ workerUrl: website, readerUrl: website }, "wrong_address", /of the world north is wrong/],
    [{ workerUrl: nothing, readerUrl: nothing }, "down", /world north.*ECONNREFUSED/],
    [{ workerUrl: proxy, readerUrl: proxy }, "down", /world north.*502/],
    [{ token: "another-token-altogether" }, "token", /world north.* doesn't accept the staff token/],
  ];
  const gift = { type: "staff.compensate", playerId: "ann", items: [{ itemId: "coins", quantity: 1 }], ...STAFF };
  for (const [changes, kind, problem] of cases) {
    for (const ask of [({ reader }) => reader.world.status(), ({ worker }) => worker.send(gift)]) {
      const { missing } = await askWorlds([connect(changes)], ask, { timeoutMs: Infinity });
      expect(missing).toMatchObject([{ kind, problem: expect.stringMatching(problem) }]);
    }
  }
  expect(await connect().reader.restores.holdings({ playerId: "ann" })).toMatchObject([{ quantity: 7 }]);
});

test("what another release doesn't know is refused with both versions", async () => {
  const readerUrl = await serve(async (request, response) => {
    const { authorization } = request.headers;
    const headers = { authorization, "content-type": "application/json" };
    const body = Buffer.concat(await request.toArray());
    const answer = await fetch(north.reader.url + request.url, { method: "POST", headers, body });
    response.writeHead(answer.status, { "Sexton-Version": "0.0.9" });
    response.end((await answer.text()).replace(VERSION, "0.0.9"));
  });
  for (const ask of [
    ({ reader }) => reader.world.weather(),
    ({ reader }) => reader.personal.exportPage({ section: "pets", playerId: "ann", after: 0, lastTick: 1 }),
    async ({ reader }) => (await reader.world.status()).weather.wind,
  ]) {
    const { missing } = await askWorlds([connect({ readerUrl })], ask, { timeoutMs: Infinity });
    const versions = `It runs Sexton 0.0.9, and this is Sexton ${VERSION}.`;
    expect(missing).toMatchObject([{ worldId: "north", kind: "version", problem: expect.stringContaining(versions) }]);
  }
  await expect(askWorlds([connect()], async () => [][0].bug)).rejects.toThrow(TypeError);
});

test("a frozen world is listed as missing beside the others' answers, and is used again once it thaws", async () => {
  const frozen = await startReader(north.worker.dataDir, {});
  const worlds = [connect({ readerUrl: frozen.url }), connect()];
  await worlds[1].reader.world.status();
  frozen.process.child.kill("SIGSTOP");
  const { answers, missing } = await askWorlds(worlds, ({ reader }) => reader.world.status(), { timeoutMs: 1500 });
  expect([answers.length, missing]).toMatchObject([1, [{ kind: "slow" }]]);
  frozen.process.child.kill("SIGCONT");
  await until("an answer", async () => (await statusOf(worlds[0])).answers.length === 1);
});

test("it takes each of several tokens, refuses a question that is too large, and yields to the worker", async () => {
  const reader = await startReader(north.worker.dataDir, {
    SEXTON_STAFF_TOKEN: `the-next-staff-token, ${STAFF_TOKEN}`,
  });
  for (const token of ["the-next-staff-token", STAFF_TOKEN]) {
    expect(await connect({ readerUrl: reader.url, token }).reader.world.status()).toMatchObject({ worldId: "north" });
  }
  expect((await fetch(`${reader.url}/trpc/world.status`)).status).toBe(401);
  const large = connect().reader.audit.playersNamed({ name: "a".repeat(MAX_BODY_BYTES) });
  await expect(large).rejects.toThrow("at most 8 MiB");
  expect(getPriority(reader.process.child.pid)).toBeGreaterThanOrEqual(10);

  const second = await sexton(["reader", "--data", scratchDir(), "--port", new URL(reader.url).port]);
  expect(second).toMatchObject({ status: 1, stderr: expect.stringMatching(/The reader can't listen.*in use/) });
  expect(await reader.stop("SIGTERM")).toBe(0);
});

test("it starts before its world exists, and follows the folder through restores, tokens and all", async () => {
  const dataDir = join(scratchDir(), "world");
  const { url } = await startReader(dataDir, { SEXTON_STAFF_TOKEN: undefined });
  const early = connect({ readerUrl: (await startReader(dataDir, {})).url }).reader;
  expect(await early.world.status()).toBeNull();
  await expect(early.world.map()).rejects.toMatchObject({ code: "PRECONDITION_FAILED" });
  expect(existsSync(dataDir)).toBe(false);

  const older = await north.backUp();
  await north.worker.ok({ type: "item.grant", playerId: "ann", itemId: "coins", quantity: 1 });
  for (const [backup, quantity] of [
    [await north.backUp(), 8],
    [older, 7],
  ]) {
    rmSync(dataDir, { recursive: true, force: true });
    expect((await sexton(["backup", "restore", backup, "--data", dataDir])).status).toBe(0);
    const [token] = tokensOf("staff", { dataDir });
    for (const reader of [early, connect({ readerUrl: url, token }).reader]) {
      expect(await reader.restores.holdings({ playerId: "ann" })).toMatchObject([{ quantity }]);
    }
  }
});
