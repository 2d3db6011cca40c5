import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, test } from "vitest";
import { STAFF_TOKEN, scratchDir, sexton, spawnSexton, TestEngine, unreachableRedis, until } from "../harness/index.ts";
import { freePort } from "../tools/programs.ts";

async function expectOneLine(args, cause, env = {}) {
  const { status, stderr } = await sexton(args, { env, cwd: scratchDir() });
  expect([status, stderr.trim().split("\n")]).toEqual([1, [expect.stringContaining(cause)]]);
  return stderr;
}

test.each([
  [["worker", "--port", "eighty"], "--port", {}],
  [["worker", "--clock", "fast"], "realtime, game, manual", {}],
  [["worker", "--world", "no spaces"], "--world", {}],
  [["worker", "--manifests", "nowhere"], "nowhere", {}],
  [["worker"], "SEXTON_DEMO", { SEXTON_DEMO: "lots" }],
  [["worker"], "SEXTON_ALLOW_FAULTS", { SEXTON_ALLOW_FAULTS: "maybe" }],
  [["worker"], "SEXTON_GAME_TOKEN", { SEXTON_GAME_TOKEN: "short" }],
  [["worker"], "must differ", { SEXTON_GAME_TOKEN: STAFF_TOKEN, SEXTON_STAFF_TOKEN: STAFF_TOKEN }],
  [["verify"], "no world in", {}],
  [["backup", "restore", "missing.sqlite"], "missing.sqlite", {}],
])("sexton %j fails with one line that names %s", (args, cause, env) => expectOneLine(args, cause, env));

test("a bad REDIS_URL is refused without being printed", async () => {
  expect(await expectOneLine(["worker"], "REDIS_URL", { REDIS_URL: "localhost:6379/hunter2" })).not.toContain(
    "hunter2",
  );
});

test("a port in use gets one line", async () => {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  await expectOneLine(["worker", "--port", server.address().port], "in use");
  server.close();
});

test("a data folder that can't be made gets one line", async () => {
  const file = join(scratchDir(), "file");
  writeFileSync(file, "");
  await expectOneLine(["worker", "--port", 0, "--data", join(file, "data")], "a file is in the way");
  if (process.platform === "linux")
    await expectOneLine(["worker", "--port", 0, "--data", "/proc/sexton/data"], "can't be made");
});

test("demo players are refused in a real world's folder", async () => {
  const real = new TestEngine();
  real.close();
  await expectOneLine(["worker", "--port", 0, "--data", real.dataDir, "--demo", 5], "holds a real world");
});

test("a demo has a default folder of its own, which the other commands find, and faults are off unless asked for", async () => {
  const [cwd, port] = [scratchDir(), await freePort()];
  const env = {
    SEXTON_STAFF_TOKEN: STAFF_TOKEN,
    SEXTON_ALLOW_FAULTS: "false",
    SEXTON_DATA: "",
    REDIS_URL: await unreachableRedis(),
  };
  const worker = spawnSexton(["worker", "--demo", 3, "--clock", "manual", "--port", port], { cwd, env });
  await until("the worker", () => worker.output.stdout.includes("The world is running"));
  const headers = { authorization: `Bearer ${STAFF_TOKEN}` };
  const fault = await fetch(`http://127.0.0.1:${port}/v1/faults`, {
    method: "POST",
    headers,
    body: '{"fault":"slow_tick"}',
  });
  expect(fault.status).toBe(404);
  expect([existsSync(join(cwd, "data/demo/world.sqlite")), existsSync(join(cwd, "data/world"))]).toEqual([true, false]);
  expect(await sexton(["verify"], { cwd })).toMatchObject({
    status: 0,
    stdout: expect.stringContaining(join("data", "demo")),
  });
  worker.child.kill("SIGTERM");
  expect(await worker.exited).toBe(0);
});
