import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { STAFF, TOWN } from "@sexton/sim/testing";
import { dataFiles } from "@sexton/sqlite";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { GAME_TOKEN, joinWith, STAFF_TOKEN, type TestWorker, until } from "../harness/index.ts";
import { owned } from "./rig.ts";
import { forThisTest, tinyWorkers } from "./tiny-workers.ts";

const MIB = 1024 * 1024;
const HEAP_CAP_MIB = 160;
const newWorker = tinyWorkers();

describe(`with a heap of ${HEAP_CAP_MIB} MiB`, () => {
  let worker: TestWorker;
  beforeAll(async () => {
    const nodeFlags = [`--max-old-space-size=${HEAP_CAP_MIB}`];
    worker = newWorker({ nodeFlags, clock: "realtime", flags: ["--max-commands-per-tick", 12_000] });
    await worker.launch();
    await worker.ok(...joinWith("ann", { coins: 5 }));
  });
  afterEach(async () => {
    expect(await owned(worker, "ann")).toEqual({ coins: 5 });
    expect(worker.process.output.stdout).not.toContain("A request failed");
  });
  afterAll(() => worker.stop());

  const move = { type: "player.move", playerId: "ann", position: TOWN };
  const grant = { type: "item.grant", playerId: "ann", itemId: "coins", quantity: 1 };
  const listOf = (count, entry) => `[${Array(count).fill(entry)}]`;
  const padded = (bytes) => '{"commands":[]}'.padEnd(bytes);

  async function post(body) {
    const response = await worker.request("POST", "/v1/commands", body);
    return { status: response.status, retryAfter: response.headers.get("retry-after"), ...(await response.json()) };
  }

  /** Writes the start of a request by hand. `answer` is all that the worker sends until a whole reply or a close. */
  function begin(headers, start = "") {
    const socket = connect(new URL(worker.url).port, "127.0.0.1").on("error", () => {});
    socket.write(`POST /v1/commands HTTP/1.1\r\nHost: worker\r\nAuthorization: Bearer ${GAME_TOKEN}\r\n${headers}`);
    socket.write(start);
    let text = "";
    const answer = new Promise((resolve) => {
      socket.on("close", () => resolve(text));
      socket.on("data", (chunk) => {
        text += chunk;
        if (text.includes("}")) socket.destroy();
      });
    });
    return { socket, answer };
  }

  test("a request of 8 MiB, or of 5,000 commands, is taken", async () => {
    expect(await post(padded(8 * MIB))).toMatchObject({ status: 200, results: [] });
    expect((await post({ commands: Array(5000).fill(move) })).results).toHaveLength(5000);
  });

  test.each([
    ["one byte over 8 MiB", () => padded(8 * MIB + 1), 413, /8 MiB/],
    ["5,001 commands", () => ({ commands: Array(5001).fill(grant) }), 413, /5,000 commands/],
    ["millions of tiny values", () => `{"commands":${listOf(2_500_000, "{}")}}`, 413, /at most/],
    ["lists nested four million deep", () => `{"commands":${"[".repeat(4e6)}${"]".repeat(4e6)}}`, 400, /nested/],
    ["objects nested a million deep", () => `{"commands":[${'{"a":'.repeat(1e6)}1${"}".repeat(1e6)}]}`, 400, /nested/],
    ["text that isn't JSON", () => "{not json", 400, /not JSON/],
    ["no body", () => "", 400, /not JSON/],
    ["commands that are no list", () => ({ commands: grant }), 400, /commands/],
    ["a bare list", () => [grant], 400, /object/],
  ])("a request with %s is refused whole", async (_flaw, body, status, message) => {
    expect(await post(body())).toMatchObject({
      status,
      code: expect.any(String),
      message: expect.stringMatching(message),
    });
  });

  test("a length over the limit is refused before any of the body is sent", async () => {
    expect(await begin("Content-Length: 99999999999\r\n\r\n").answer).toMatch(/^HTTP\/1.1 413.*8 MiB/s);
  });

  test("a chunked body is refused as it passes the limit, without waiting for its end", async () => {
    const chunk = `${(9 * MIB).toString(16)}\r\n${" ".repeat(8 * MIB + 1)}`;
    expect(await begin("Transfer-Encoding: chunked\r\n\r\n", chunk).answer).toMatch(/^HTTP\/1.1 413.*8 MiB/s);
  });

  test("a command past a limit is refused by itself, naming the field", async () => {
    const spawn = { type: "ground.spawn", itemId: "bones", quantity: 129, position: TOWN };
    const flawed = [
      ["id", { ...grant, id: "x".repeat(129) }],
      ["playerId", { ...grant, playerId: "" }],
      ["itemId", { ...grant, itemId: "x".repeat(4 * MIB) }],
      ["quantity", { ...grant, quantity: 0 }],
      ["quantity", { ...grant, quantity: 2 ** 31 }],
      ["quantity", spawn],
      ["items.0", { type: "staff.compensate", playerId: "ann", items: Array(500_000).fill(0), ...STAFF }],
    ];
    const { results } = await post({ commands: [...flawed.map(([, command]) => command), move] });
    const refusals = flawed.map(([field]) => ({
      code: "invalid_command",
      message: expect.stringMatching(`^${field}: .{1,300}$`),
    }));
    expect(results).toMatchObject([...refusals, { ok: true }]);
  });

  test.each([
    [
      "lists full of bad entries",
      () =>
        Array(240).fill({ type: "item.exchange", reason: "r", moves: Array(1000).fill({ itemId: "", quantity: 0 }) }),
    ],
    [
      "lists full of empty entries",
      () => Array(480).fill({ type: "item.exchange", reason: "r", moves: Array(1000).fill({}) }),
    ],
    [
      "half a million unknown fields",
      () => [{ ...grant, ...Object.fromEntries(Array.from({ length: 500_000 }, (_, i) => [`f${i}`, 0])) }],
    ],
  ])("commands with %s get short refusals", async (_flaw, commands) => {
    const { results } = await post({ commands: commands() });
    expect(new Set(results.map(({ code, message }) => `${code} ${message.length <= 300}`))).toEqual(
      new Set(["invalid_command true"]),
    );
  });

  test("a valid command for billions of unstackable units is refused without laying them out", async () => {
    const sharks = { itemId: "shark", quantity: 2 ** 31 - 1 };
    const { results } = await post({
      commands: [
        { ...grant, ...sharks },
        { type: "item.exchange", reason: "r", moves: Array(1000).fill({ to: "ann", ...sharks }) },
        { type: "staff.testDeath", loadout: [sharks], position: TOWN, ...STAFF },
      ],
    });
    expect(results.map((result) => result.code)).toEqual(Array(3).fill("inventory_full"));
  });

  test.each([
    ["/v1/events?limit=10001", /limit/],
    ["/v1/events?after=-1", /after/],
    ["/v1/audit?limit=1001", /limit/],
    ["/v1/piles/nowhere", /tileKey/],
  ])("%s is refused, naming the parameter", async (path, message) => {
    const response = await worker.request("GET", path);
    expect([response.status, (await response.json()).message]).toEqual([400, expect.stringMatching(message)]);
  });

  test("past 100,000 waiting commands a request gets 429, and those waiting run whole, up to a tick's limit", async () => {
    const failCommits = (count) => worker.request("POST", "/v1/faults", { fault: "tick_commit", count });
    await failCommits(1_000_000);
    const waiting = Array.from({ length: 20 }, () => post({ commands: Array(5000).fill(move) }));
    const status = async () => (await worker.request("GET", "/v1/status")).json();
    await until("the line to fill", async () => (await status()).commandsWaiting === 100_000);
    expect(await post({ commands: [grant] })).toMatchObject({
      status: 429,
      retryAfter: "1",
      message: expect.stringMatching(/100,000/),
    });

    await failCommits(0);
    const answers = await Promise.all(waiting);
    expect(answers.map(({ results }) => results.length)).toEqual(Array(20).fill(5000));
    expect(Math.max(...answers.map(({ tick }) => answers.filter((other) => other.tick === tick).length))).toBe(2);
  });

  test("slow headers and a slow body are cut off, and hold up nobody meanwhile", async () => {
    const uploads = [begin("X-Slow: "), begin("Content-Length: 100000\r\n\r\n", JSON.stringify({ commands: [grant] }))];
    const drip = setInterval(() => uploads.map(({ socket }) => socket.write(" ")), 200);
    await worker.ok(move);
    const answers = await Promise.all(uploads.map(({ answer }) => answer)).finally(() => clearInterval(drip));
    expect(answers).toEqual([
      expect.stringMatching(/^HTTP\/1.1 408/),
      expect.stringMatching(/^HTTP\/1.1 408.*took over/s),
    ]);
  });

  test("40 unfinished uploads of 8 MiB are not all held: most get 429, and the room comes back when they go", async () => {
    const nearlyAll = Buffer.alloc(8 * MIB - 1, " ");
    const uploads = Array.from({ length: 40 }, () => begin(`Content-Length: ${8 * MIB}\r\n\r\n`, nearlyAll));
    let turnedAway = 0;
    for (const { answer } of uploads) answer.then((text) => (turnedAway += Number(/^HTTP\/1.1 4(29|08)/.test(text))));
    await until("the refusals", () => turnedAway >= 32);
    for (const { socket } of uploads) socket.destroy();
    await until("room for a large request", async () => (await post(padded(8 * MIB))).status === 200);
  });
});

test("no token reaches the log, whether generated, given, wrong or sent in the wrong place", async () => {
  const worker = await forThisTest(
    newWorker({ env: { SEXTON_GAME_TOKEN: undefined }, flags: ["--log-level", "debug"] }),
  );
  const stored = JSON.parse(readFileSync(dataFiles(worker.dataDir).tokens, "utf8"));
  const tokens = [stored.game, stored.staff, STAFF_TOKEN, "a-wrong-token-0123456789"];
  await worker.request("POST", "/v1/faults", { fault: "tick_commit" });
  const statuses = [];
  for (const token of tokens) {
    statuses.push((await worker.request("POST", "/v1/commands", { commands: [{ type: token }] }, token)).status);
    await worker.request("POST", "/v1/commands", `{${token}`, token);
    await worker.request("GET", `/v1/audit?token=${token}`, undefined, token);
    await worker.request("GET", `/${token}`, undefined, null);
  }
  await worker.stop("SIGTERM");
  expect(statuses).toEqual([200, 401, 200, 401]);
  const log = worker.process.output.stdout + worker.process.output.stderr;
  expect(log).toContain("can't be committed");
  expect(tokens.filter((token) => log.includes(token))).toEqual([]);
});
