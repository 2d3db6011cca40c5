import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "@sexton/sqlite";
import { beforeAll, expect, test } from "vitest";
import { STAFF_TOKEN, scratchDir, sexton, spawnSexton, TestWorker, unreachableRedis, until } from "../harness/index.ts";

const env = { SEXTON_STAFF_TOKEN: STAFF_TOKEN };
const SAMPLE = readFileSync(packagePath("examples", "accounts.jsonl"), "utf8");
let worker: TestWorker;
beforeAll(async () => {
  worker = await TestWorker.start({ redisUrl: await unreachableRedis() });
});

function argsFor(content: string | Buffer, ...flags: string[]): string[] {
  const file = join(scratchDir(), "accounts.jsonl");
  writeFileSync(file, content);
  return ["import", file, "--worker-url", worker.url, ...flags];
}
const run = (content: string | Buffer, ...flags: string[]) => sexton(argsFor(content, ...flags), { env });
const banker = (playerId: string) =>
  JSON.stringify({ playerId, containers: { bank: [{ itemId: "coins", quantity: 7 }] } });

test("the sample is checked, imported, and skipped when it is saved again by Windows", async () => {
  expect((await run(SAMPLE, "--dry-run")).stdout).toBe("Would import 3 players.\n");
  expect(await worker.client.player("ada")).toBeUndefined();
  const windows = Buffer.from(`\ufeff\r\n${SAMPLE.replaceAll("\n", " \r\n\r\n")}`, "utf16le");
  expect(await run(windows)).toEqual({ status: 0, stdout: "Imported 3 players.\n", stderr: "" });
  const ada = JSON.parse(SAMPLE.split("\n")[0] ?? "");
  expect(await worker.client.player("ada")).toMatchObject({ ...ada, online: false });
  expect((await worker.client.player("bjorn"))?.name).toBe("Björn");
  expect((await run(`\ufeff${SAMPLE}`)).stdout).toBe("Imported 0 players, and skipped 3 players imported before.\n");
});

test("every bad line is named with its value, and then nothing is imported", async () => {
  const lines = [
    [banker("good"), undefined],
    ['{"playerId":"a","inventory":[{"itemId":"sharck","quantity":1}]}', "sharck"],
    ["", undefined],
    [banker("good"), "line 1"],
    ['{"playerId":"b","inventory":[{"itemId":"coins","quantity":"1,500"}]}', 'inventory[0].quantity is "1,500"'],
    ['{"playerId":"c","equipment":{"cape":{"itemId":"x","quantity":1,"instanceId":"i-7"}}}', '"instanceId" ("i-7")'],
    ['{"playerId":"d","bank":[]}', '"bank" isn\'t one of the fields'],
    ['{"playerId":"e","containers":{"bank":[],"bank":[]}}', '"bank" twice'],
    ['{"playerId":"f","containers":{"vault":[]}}', "vault"],
    ['{"playerId":12345678901234567890}', "12345678901234567890"],
    ['{"playerId":"g","name":"\u001b[2J', "\\u{1b}"],
    ['{"playerId":"Bj\u00f6rn"}', "isn't UTF-8"],
    [`{"playerId":"h","name":${"[".repeat(20_000)}${"]".repeat(20_000)}}`, "nested"],
    ["x".repeat(9_000_000), "8 MiB"],
  ];
  const { status, stderr } = await run(Buffer.from(lines.map(([line]) => line).join("\r\n"), "latin1"));
  const faults = [...stderr.matchAll(/^.*accounts\.jsonl:(\d+): (.*)$/gm)].map(([, line, text]) => [
    Number(line),
    text,
  ]);
  expect(faults).toEqual(
    lines.flatMap(([, told], index) => (told ? [[index + 1, expect.stringContaining(told)]] : [])),
  );
  expect([status, await worker.client.player("good")]).toEqual([1, undefined]);
});

test("a database's nulls, numeric ids and quoted numbers mean what they say, and data is left alone", async () => {
  const data = { quantity: "5", owner: null };
  const inventory = [{ itemId: "bread", quantity: "1", slot: null, data }];
  await run(JSON.stringify({ playerId: 17, name: null, inventory, equipment: { cape: null }, containers: null }));
  expect(await worker.client.player("17")).toMatchObject({ name: "17", inventory: [{ quantity: 1, slot: 0, data }] });
});

test("a player who has already joined is named once and left alone, and the others are imported", async () => {
  await worker.ok({ type: "player.join", playerId: "early" });
  const { status, stderr } = await run([banker("early"), banker("late")].join("\n"));
  expect([status, stderr.match(/:1: "early"/g)?.length]).toEqual([1, 1]);
  const banks = [await worker.client.player("early"), await worker.client.player("late")];
  expect(banks.map((player) => player?.containers?.bank?.length)).toEqual([0, 1]);
});

test("an import that a crash cuts short says so, and the next adds the rest, each once", async () => {
  const ids = Array.from({ length: 30 }, (_, index) => `cut-${index}`);
  const content = ids.map(banker).join("\n");
  const first = spawnSexton(argsFor(content, "--entries-per-tick", "90"), { env });
  await until("the import to begin", () => worker.client.player("cut-0"));
  await worker.crashAndRestart();
  expect([await first.exited, first.output.stderr]).toEqual([1, expect.stringContaining("Run it again")]);

  expect((await run(content)).stdout).toMatch(/^Imported [1-9]\d* players?, and skipped [1-9]/);
  const players = await Promise.all(ids.map((id) => worker.client.player(id)));
  expect(players.map((player) => player?.containers?.bank?.[0]?.quantity)).toEqual(ids.map(() => 7));
});

test.each([
  ["\n", "has no players"],
  [`[\n${banker("listed")}\n]`, "jq -c '.[]'"],
])("the file %j is refused whole", async (content, cause) => {
  expect(await run(content)).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
});
