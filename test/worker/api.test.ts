import { readFileSync, statSync } from "node:fs";
import { openWorldReader, readSavedHoldings, SAVE_TICKS } from "@sexton/db";
import { closingAfter, connect, dataFiles } from "@sexton/sqlite";
import { beforeAll, describe, expect, test } from "vitest";
import { setSavedQuantity } from "../../packages/db/src/world/records.fixture.ts";
import { GAME_TOKEN, joinWith, STAFF, TestWorker, unreachableRedis, until } from "../harness/index.ts";

const start = async (options) => TestWorker.start({ redisUrl: await unreachableRedis(), ...options });
const status = async (response) => (await response).status;

describe("on a manual clock", () => {
  let worker: TestWorker;
  beforeAll(async () => {
    worker = await start({ env: { SEXTON_GAME_TOKEN: `the-new-game-token,${GAME_TOKEN}` } });
  });

  test("ticks count from 1, and the manifests' nodes are there before the first", async () => {
    const { tick, resources } = await worker.client.snapshot();
    expect([tick, resources.length > 20]).toEqual([0, true]);
    expect((await worker.batch([])).tick).toBe(1);
    expect(await worker.client.ticks(4)).toBe(5);
  });

  test("an old and a new token both work while they overlap, and no other does", async () => {
    const withToken = (token) => status(worker.request("GET", "/v1/snapshot", undefined, token));
    const tokens = ["the-new-game-token", GAME_TOKEN, `the-new-game-token,${GAME_TOKEN}`, "", null];
    expect(await Promise.all(tokens.map(withToken))).toEqual([200, 200, 401, 401, 401]);
    expect(await status(worker.request("GET", "/v1/status", undefined, GAME_TOKEN))).toBe(403);
  });

  test("an id is any text", async () => {
    for (const playerId of ["a/b?c#d%20", "__proto__", "naïve 🐉", "'; drop table players; --"]) {
      await worker.ok({ type: "player.join", playerId });
      expect((await worker.client.player(playerId)).playerId).toBe(playerId);
    }
  });

  test.each([
    ["/v1/players/nobody", 404, "nobody"],
    ["/v1/piles/north", 400, "tileKey"],
    ["/v1/events?limit=10001", 400, "limit"],
    ["/v1/events?after=-1", 400, "after"],
    ["/v1/events?after=999999", 410, "snapshot"],
    ["/v1/audit?limit=many", 400, "limit"],
    ["/v2/anything", 404, "no route"],
  ])("GET %s is a %i that names the cause", async (path, code, cause) => {
    const response = await worker.request("GET", path);
    expect([response.status, await response.json()]).toEqual([
      code,
      { code: expect.any(String), message: expect.stringContaining(cause) },
    ]);
  });

  test("events page without a gap or a repeat, across a tick of thousands", async () => {
    const { seq: before } = await worker.batch([]);
    const spawn = (x) => ({ type: "ground.spawn", itemId: "bones", quantity: 100, position: { x, y: 0, z: 500 } });
    const { seq: last } = await worker.batch(Array.from({ length: 45 }, (_, x) => spawn(x)));
    const seqs = [];
    while (seqs.at(-1) !== last) {
      const page = await worker.client.events({ after: seqs.at(-1) ?? before, limit: 1300 });
      seqs.push(...page.map(({ seq }) => seq));
    }
    expect(seqs).toEqual(Array.from({ length: 4500 }, (_, i) => before + 1 + i));
  });

  test("metrics count real deaths and refusals, and leave test deaths out", async () => {
    const position = { x: 150, y: 0, z: 0 };
    await worker.ok(...joinWith("ann", { shark: 3 }, position), { type: "player.kill", playerId: "ann" });
    await worker.ok({ type: "staff.testDeath", loadout: [{ itemId: "shark", quantity: 5 }], position, ...STAFF });
    await worker.batch([{ type: "player.kill", playerId: "ann" }, { type: "dance" }]);
    const destroyedBefore = await worker.metric("items_destroyed_total");
    expect([
      await worker.metric("deaths_total"),
      await worker.metric("death_locks"),
      await worker.metric("ground_items"),
    ]).toEqual([1, 1, 4503]);
    expect(await worker.metric("commands_total", 'type="player.kill",outcome="player_dead"')).toBe(1);
    expect(await worker.metric("commands_total", 'type="unknown",outcome="invalid_command"')).toBe(1);
    await worker.client.ticks(200);
    expect((await worker.metric("items_destroyed_total", "despawned")) - destroyedBefore).toBe(4503);
  });

  test("a duplicate planted in the database raises ledger_imbalance, until it is taken out", async () => {
    await until("the first recount", () => worker.metric("ledger_check_timestamp_seconds"));
    expect(await worker.metric("ledger_imbalance")).toBe(0);
    await worker.ok(...joinWith("bob", { coins: 10 }));
    await worker.client.ticks(SAVE_TICKS);
    const db = connect(dataFiles(worker.dataDir).world);
    setSavedQuantity(db, "bob", 17);
    expect(await until("the imbalance", () => worker.metric("ledger_imbalance"))).toBe(7);
    setSavedQuantity(db, "bob", 10);
    await until("the balance", async () => (await worker.metric("ledger_imbalance")) === 0);
    db.$client.close();
  });

  test("a stalled tick makes the worker unready, and it says so while the tick is still stuck", async () => {
    await worker.client.fault({ fault: "slow_tick", ms: 5000 });
    const answer = worker.batch([]);
    const refusal = await until("unreadiness", async () => {
      const response = await worker.request("GET", "/readyz");
      return response.status === 503 && response.json();
    });
    expect(refusal.message).toContain("stalled");
    await answer;
    expect(await status(worker.request("GET", "/readyz"))).toBe(200);
  });

  test("a checkpoint is stored at each hour of ticks", async () => {
    await worker.client.ticks(6000);
    const db = connect(dataFiles(worker.dataDir).world, { readonly: true }).$client;
    const tick = await until("the checkpoint", () =>
      db.prepare("select tick from checkpoints where reason = 'hourly'").pluck().get(),
    );
    expect(tick).toBeGreaterThanOrEqual(6000);
    db.close();
  });
});

test("on the real clock a tick takes whole requests up to its limit, and the rest wait", async () => {
  const worker = await start({ clock: "realtime", flags: ["--max-commands-per-tick", 5] });
  const join = (playerId) => ({ type: "player.join", playerId });
  const answers = await Promise.all(["a", "b", "c"].map((name) => worker.batch([1, 2, 3].map((n) => join(name + n)))));
  expect(new Set(answers.map(({ tick }) => tick)).size).toBe(3);
  expect(await status(worker.request("POST", "/v1/ticks", { count: 1 }))).toBe(409);
  await worker.stop();
});

test.each(["SIGINT", "SIGTERM"])(
  "%s stops the worker cleanly, with everyone saved and every log line JSON",
  async (signal) => {
    const worker = await start();
    await worker.ok(...joinWith("ann", { coins: 5 }));
    expect(await worker.stop(signal)).toBe(0);
    const saved = closingAfter(openWorldReader(worker.dataDir), (db) => readSavedHoldings(db, "ann"));
    expect(saved.holdings.inventory).toMatchObject([{ quantity: 5 }]);
    const lines = worker.process.output.stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(lines.at(-1)).toMatchObject({ level: "info", world: "main", msg: "The worker has stopped" });
  },
);

test("tokens that are not set are generated once, into a file that only its owner can read", async () => {
  const worker = await start({ env: { SEXTON_GAME_TOKEN: undefined, SEXTON_STAFF_TOKEN: undefined } });
  const file = dataFiles(worker.dataDir).tokens;
  const { game, staff } = JSON.parse(readFileSync(file, "utf8"));
  expect(statSync(file).mode & 0o777).toBe(0o600);
  await worker.crashAndRestart();
  const audit = (token) => status(worker.request("GET", "/v1/audit", undefined, token));
  expect([await audit(game), await audit(staff)]).toEqual([403, 200]);
  await worker.stop();
});
