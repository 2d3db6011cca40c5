import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { connectWorld, locate, readWorldsFile } from "@sexton/fleet";
import { expect, test } from "vitest";
import { scratchDir, sexton, spawnSexton, unreachableRedis, until } from "../harness/index.ts";

const TRAVELLER = "demo-traveller-1";

async function startDemo(data) {
  const args = ["fleet", "demo", "--data", data, "--port", 0, "--players", 1, "--travellers", 1];
  const demo = spawnSexton(args, { env: { REDIS_URL: await unreachableRedis() } });
  await until(
    "the demo",
    () => {
      if (demo.child.exitCode !== null) throw new Error(demo.output.stderr);
      return demo.output.stdout.includes("Ctrl-C");
    },
    150_000,
  );
  const env = { SEXTON_STAFF_TOKEN: JSON.parse(readFileSync(join(data, "tokens.json"), "utf8")).staff };
  const entries = readWorldsFile(join(data, "worlds.json"), env);
  const [, consoleUrl] = /Console +(\S+)/.exec(demo.output.stdout);
  const urls = [consoleUrl, ...entries.flatMap(({ workerUrl, readerUrl }) => [workerUrl, readerUrl])];
  const worlds = entries.map((entry) => connectWorld(entry));
  return {
    ...demo,
    worlds,
    answering: async () =>
      (await Promise.allSettled(urls.map((url) => fetch(url)))).filter(({ value }) => value).length,
    traveller: async () => (await locate(worlds, TRAVELLER)).characters[0],
  };
}

test("the demo's traveller hops, goes on after a restart, and every part stops with any other", async () => {
  const data = scratchDir();
  const first = await startDemo(data);
  expect(await first.answering()).toBe(7);
  const { hop } = await until(
    "a hop",
    async () => {
      const traveller = await first.traveller();
      return traveller?.hop > 0 && traveller;
    },
    150_000,
  );
  const names = await Promise.all(first.worlds.map(async ({ worker }) => (await worker.snapshot()).players));
  const locals = names.flat().filter(({ playerId }) => playerId !== TRAVELLER);
  expect(new Set(locals.map(({ playerId }) => playerId)).size).toBe(locals.length);
  first.child.kill("SIGINT");
  expect([await first.exited, await first.answering()]).toEqual([0, 0]);

  const second = await startDemo(data);
  expect((await second.traveller()).hop).toBeGreaterThanOrEqual(hop);
  const consolePid = execFileSync("pgrep", ["-P", String(second.child.pid)], { encoding: "utf8" });
  process.kill(Number(consolePid), "SIGKILL");
  expect([await second.exited, await second.answering()]).toEqual([1, 0]);
  expect(second.output.stderr).toContain("The console stopped by itself");
}, 400_000);

test("the demo leaves a world's own folder alone", async () => {
  const data = scratchDir();
  writeFileSync(join(data, "world.sqlite"), "");
  const { status, stderr } = await sexton(["fleet", "demo", "--data", data]);
  expect([status, stderr]).toEqual([1, expect.stringContaining("holds a world")]);
});
