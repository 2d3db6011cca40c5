import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { promisify } from "node:util";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { cleanUp, GAME_TOKEN, TestWorker, until } from "../harness/index.ts";

afterAll(cleanUp);

test("the example game server routes events by audience, rides out a crash, and plays a bank, a shop and a skulled death", async () => {
  const worker = await TestWorker.start({ clock: "game", manifests: "examples/game-server/world" });
  const env = { ...process.env, SEXTON_WORKER_URL: worker.url, SEXTON_GAME_TOKEN: GAME_TOKEN, TICK_MS: "100" };
  const game = spawn(process.execPath, ["--import", "tsx", "examples/game-server/main.ts"], { env });
  onTestFinished(() => void game.kill());
  const exited = once(game, "close");
  let output = "";
  for (const stream of [game.stdout, game.stderr]) stream.on("data", (text) => (output += text));
  const printed = (text) =>
    until(text, () => output.includes(text) || (game.exitCode !== null && expect.unreachable(output)));

  await printed("press Enter");
  await worker.stop();
  game.stdin.end("\n");
  await printed("Alice loots her gravestone");
  await worker.launch();

  expect(await exited, output).toEqual([0, null]);
  expect(output).toContain("Bob sees 10 stacks in her gravestone and tries to take them: not_owner.");
  expect(output).toContain("Trying again.");
  expect(output).toContain("Alice holds 1 dragon_scimitar, 1 rune_platebody, 10 shark, 50000 coins.");
  expect(output.match(/Bob is told GRAVESTONE_REMOVED/g)).toHaveLength(1);
  expect(output).toContain("Alice is told HOLDINGS_CHANGED");
  expect(output).not.toMatch(/Bob is told HOLDINGS_CHANGED|told (DEATH_LOCK|DEATH_RECOVERED|AUDIT_LOG)/);
  expect(output).toContain("A second click on the same slots moves nothing: not_held.");
  expect(output).toContain("She can't pay for a second bow: not_held.");
  expect(output).toContain("At Cara's feet: 3 steel_arrow.");
  expect(output).toContain("Where Alice fell, Bob sees nothing.");
  expect(output).toContain("Cara picks up 17 steel_arrow, 1 yew_longbow, 100 coins.");
  expect(output).toContain(
    "Alice wakes with nothing. Her bank has 1 dragon_scimitar, 1 rune_platebody, 10 shark, 48000 coins.",
  );
});

test("the example of a game's own unit test passes", async () => {
  const args = ["--import", "tsx", "--test", "--test-reporter=tap", "examples/unit-test/death.test.ts"];
  expect((await promisify(execFile)(process.execPath, args)).stdout).toContain("# pass 1");
});
