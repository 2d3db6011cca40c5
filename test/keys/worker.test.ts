import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createClient } from "@sexton/client";
import { WORKER_SCOPES } from "@sexton/protocol";
import { generateKey, hashKey } from "@sexton/staff/keys";
import { afterAll, beforeAll, expect, test } from "vitest";
import {
  cleanUp,
  GAME_TOKEN,
  STAFF,
  STAFF_TOKEN,
  sexton,
  TestWorker,
  unreachableRedis,
  until,
} from "../harness/index.ts";

let worker: TestWorker;
let other: TestWorker;

beforeAll(async () => {
  const redisUrl = await unreachableRedis();
  [worker, other] = await Promise.all([
    TestWorker.start({ redisUrl }),
    TestWorker.start({ redisUrl, clock: "game", flags: ["--world", "other"] }),
  ]);
});
afterAll(cleanUp);

const run = (...args: string[]) => sexton(["key", ...args], { env: { SEXTON_STAFF_TOKEN: STAFF_TOKEN } });
const statusWith = async (token: string, at = worker) =>
  (await at.request("GET", "/v1/snapshot", undefined, token)).status;

async function addKey(name: string, { scope = "game", expiresAtMs = null, at = worker } = {}) {
  const secret = generateKey();
  const key = { hash: hashKey(secret), name, scopes: [scope], expiresAtMs };
  await at.client.changeKey("add", { key, ...STAFF });
  return { secret, key, revoke: () => at.client.changeKey("revoke", { key, ...STAFF }) };
}

const openStream = (token: string) =>
  fetch(`${worker.url}/v1/events`, { headers: { authorization: `Bearer ${token}`, accept: "text/event-stream" } });

const STAFF_ALONE = ["staff token"];
const WRITERS = [...STAFF_ALONE, "game token", "game"];
const READERS = [...WRITERS, "watch"];
const STRANGERS = ["nobody", "revoked", "expired", "another world's", "a hash"];
const ANYONE = [...READERS, ...STRANGERS];

/** Who gets past each route's guard, stated apart from the routes' own definitions. */
const ACCESS = {
  "POST /v1/commands": WRITERS,
  "POST /v1/batches/{batchId}/answer": WRITERS,
  "POST /v1/ticks": WRITERS,
  "POST /v1/faults": WRITERS,
  "GET /v1/players/{id}": READERS,
  "GET /v1/deaths/{id}": READERS,
  "GET /v1/resources/{nodeId}": READERS,
  "GET /v1/piles/{tileKey}": READERS,
  "GET /v1/snapshot": READERS,
  "GET /v1/events": READERS,
  "GET /v1/audit": STAFF_ALONE,
  "GET /v1/status": STAFF_ALONE,
  "POST /v1/manifests/reload": STAFF_ALONE,
  "GET /v1/keys": STAFF_ALONE,
  "POST /v1/keys/add": STAFF_ALONE,
  "POST /v1/keys/revoke": STAFF_ALONE,
  "POST /v1/keys/confirm": STAFF_ALONE,
  "GET /healthz": ANYONE,
  "GET /readyz": ANYONE,
  "GET /metrics": ANYONE,
  "GET /openapi.json": ANYONE,
};

test("every route lets by just the scopes and tokens listed for it, and no key that has ended or is another world's", async () => {
  const revoked = await addKey("walk-revoked");
  await revoked.revoke();
  const callers = {
    "staff token": STAFF_TOKEN,
    "game token": GAME_TOKEN,
    nobody: null,
    revoked: revoked.secret,
    expired: (await addKey("walk-expired", { expiresAtMs: 1 })).secret,
    "another world's": (await addKey("walk-game", { at: other })).secret,
  };
  for (const scope of Object.keys(WORKER_SCOPES)) callers[scope] = (await addKey(`walk-${scope}`, { scope })).secret;
  callers["a hash"] = hashKey(callers.game);
  expect(Object.keys(callers).sort()).toEqual(ANYONE.toSorted());

  const { paths } = await (await worker.request("GET", "/openapi.json")).json();
  const routes = Object.keys(paths).flatMap((path) =>
    Object.keys(paths[path]).map((verb) => `${verb.toUpperCase()} ${path}`),
  );
  expect(routes.sort()).toEqual(Object.keys(ACCESS).sort());

  for (const [route, allowed] of Object.entries(ACCESS)) {
    const [method, path] = route.split(" ");
    for (const [who, token] of Object.entries(callers)) {
      // The body is no route's, so a caller who is let by changes nothing.
      const { status } = await worker.request(
        method,
        path.replace(/{\w+}/, "0_0"),
        method === "POST" ? [] : undefined,
        token,
      );
      const outcome = [200, 400, 404].includes(status) ? "let by" : status;
      expect
        .soft(outcome, `${who}: ${route}`)
        .toBe(allowed.includes(who) ? "let by" : STRANGERS.includes(who) ? 401 : 403);
      expect.soft(paths[path][method.toLowerCase()].responses, `${who}: ${route}`).toHaveProperty(`${status}`);
    }
  }
});

test("no key sends a staff command, and its attempt is audited under its own name", async () => {
  const { secret } = await addKey("pretender");
  const game = createClient({ url: worker.url, token: secret });
  await game.send({ type: "player.join", playerId: "pat" });
  expect(
    await game.send({ type: "staff.forceRespawn", playerId: "pat", actor: "Ada", reason: "Trust me" }),
  ).toMatchObject({
    code: "forbidden",
  });
  expect(await game.send({ type: "player.import", playerId: "new" })).toMatchObject({ code: "forbidden" });
  expect(await worker.client.audit({ playerId: "pat" })).toMatchObject([{ actor: "pretender (key)", success: false }]);
});

test("the command line adds a key that works across a crash, and the same flags end it", async () => {
  const flags = ["eu-1", "--scope", "game", "--worker-url", worker.url, "--json"];
  const printed = JSON.parse((await run("add", ...flags)).stdout);
  expect(printed).toEqual({ key: expect.stringMatching(/^sxk_[\w-]{43}$/) });
  const { key } = printed;
  expect(await run("add", ...flags.with(0, "EU-1"))).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("already named"),
  });

  await worker.crashAndRestart();
  const game = createClient({ url: worker.url, token: key });
  await game.send({ type: "player.join", playerId: "ann" });
  await game.send({ type: "item.grant", playerId: "ann", itemId: "shark", quantity: 1 });
  expect(JSON.parse((await run("list", ...flags.slice(1))).stdout)[0]).toMatchObject({
    name: "eu-1",
    state: "active",
    lastUsedMs: expect.any(Number),
  });

  const stream = await openStream(key);
  expect((await run("revoke", ...flags)).status).toBe(0);
  await stream.text();
  expect(await statusWith(key)).toBe(401);
  expect(await statusWith(GAME_TOKEN)).toBe(200);

  const rows = (await worker.client.audit()).filter(({ details }) => details?.key === "eu-1").reverse();
  const uses = rows.filter(({ action }) => action === "key.use");
  expect(rows[0]).toMatchObject({ action: "key.add", actor: "(command line)" });
  expect(rows.at(-1)).toMatchObject({ action: "key.revoke", actor: "(command line)" });
  expect(uses[0]).toMatchObject({ actor: "eu-1 (key)", details: { addresses: ["127.0.0.1"] } });
  expect(Object.assign({}, ...uses.map(({ details }) => details.commands))).toEqual({
    "player.join": 1,
    "item.grant": 1,
  });

  const files = readdirSync(worker.dataDir).filter((name) => name.startsWith("world"));
  expect(files.filter((name) => readFileSync(join(worker.dataDir, name)).includes(key))).toEqual([]);
  expect(worker.process.output.stdout).not.toContain(key);
  await worker.crashAndRestart();
  expect(await statusWith(key)).toBe(401);
  expect(await sexton(["verify", "--data", worker.dataDir])).toMatchObject({ status: 0 });
});

test("a stream gets no event after its key has expired", async () => {
  const expiresAtMs = Date.now() + 2000;
  const stream = await openStream((await addKey("brief", { scope: "watch", expiresAtMs })).secret);
  await until("the key to expire", () => Date.now() > expiresAtMs);
  await worker.ok({ type: "player.join", playerId: "too-late" });
  expect(await stream.text()).not.toContain("too-late");
});

test("commands whose key is revoked during their upload don't run", async () => {
  const { secret, key, revoke } = await addKey("slow");
  const { readable, writable } = new TransformStream();
  const headers = { authorization: `Bearer ${secret}` };
  const response = fetch(`${worker.url}/v1/commands`, { method: "POST", headers, body: readable, duplex: "half" });
  const upload = writable.getWriter();
  await upload.write(Buffer.from('{"commands":'));
  const isLetIn = async () =>
    (await worker.client.keys()).some(({ hash, lastUsedMs }) => hash === key.hash && lastUsedMs);
  await until("the request to be let in", isLetIn);
  await revoke();
  await upload.write(Buffer.from('[{"type":"player.join","playerId":"slipped-in"}]}'));
  await upload.close();
  expect((await response).status).toBe(401);
  expect(await worker.client.player("slipped-in")).toBeUndefined();
});

test("changes of keys take no tick, and nothing undoes a revoke, even one that came first", async () => {
  const { tick } = await other.client.snapshot();
  const secret = generateKey();
  const change = { key: { hash: hashKey(secret), name: "late", scopes: ["game"], expiresAtMs: null }, ...STAFF };
  for (const verb of ["revoke", "add", "confirm", "revoke"]) await other.client.changeKey(verb, change);
  expect(await statusWith(secret, other)).toBe(401);
  expect(await other.client.audit({ action: "key.revoke" })).toHaveLength(1);
  expect(await statusWith((await addKey("late", { at: other })).secret, other)).toBe(200);
  await expect(addKey("LATE", { at: other })).rejects.toMatchObject({ code: "name_taken" });
  expect((await other.client.snapshot()).tick).toBe(tick);
});

test("many requests make few rows, and a clean stop stores them all", async () => {
  const [busy, ended] = [await addKey("busy"), await addKey("ended", { expiresAtMs: 1 })];
  for (let count = 0; count < 20; count++) await Promise.all([statusWith(busy.secret), statusWith(ended.secret)]);
  expect(await worker.stop("SIGTERM")).toBe(0);
  await worker.launch();
  for (const [action, name] of [
    ["key.use", "busy"],
    ["key.refuse", "ended"],
  ]) {
    const rows = (await worker.client.audit({ action })).filter(({ details }) => details.key === name);
    expect(rows.length).toBeLessThanOrEqual(2);
    expect(rows.reduce((sum, { details }) => sum + details.requests, 0)).toBe(20);
  }
  expect((await worker.client.keys()).slice(0, 2)).toMatchObject([
    { lastUsedMs: null },
    { lastUsedMs: expect.any(Number) },
  ]);
});

test.each([
  [["add", "a b", "--scope", "game"], "A key's name is"],
  [["add", "a", "--scope", "staff"], "A scope is one of"],
  [["add", "a", "--scope", "game,players:read"], "not both"],
  [["add", "a", "--scope", "players:read"], "kept by the console"],
  [["add", "a", "--scope", "game", "--expires", "2001-01-01"], "already passed"],
  [["revoke", "nonesuch"], "There is no key named nonesuch"],
])("sexton key %j says what is wrong", async (args, message) => {
  expect(await run(...args, "--worker-url", worker.url)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(message),
  });
});
