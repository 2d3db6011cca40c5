import { once } from "node:events";
import { readEntries } from "@sexton/db/ledger";
import type { LedgerEntry } from "@sexton/sim";
import { LOADOUT, WILDERNESS } from "@sexton/sim/testing";
import { closingAfter, connect, dataFiles } from "@sexton/sqlite";
import { beforeAll, expect, test } from "vitest";
import { joinWith, scratchDir, sexton, spawnSexton, TestEngine } from "../harness/index.ts";

const dataDir = scratchDir();
const at = (day) => Date.UTC(2026, 2, day, 12);
const grant = (itemId, rest) => ({ type: "item.grant", playerId: "bob", itemId, quantity: 1, ...rest });
const ledger = (...flags) => sexton(["ledger", "--data", dataDir, ...flags], { env: { TZ: "UTC" } });
let stored: LedgerEntry[];

beforeAll(() => {
  const engine = new TestEngine({ dataDir, timeMs: at(1) });
  engine.play([...joinWith("ann", LOADOUT, WILDERNESS), ...joinWith("bob", {})], at(1));
  engine.play([{ type: "player.kill", playerId: "ann" }], at(2));
  engine.play([grant("dragon_scimitar", { data: { name: 'the "edge"' }, reason: "=cmd|é" })], at(3));
  engine.play(Array(10_000).fill(grant("coins")), at(4));
  stored = readEntries(engine.db, {});
  engine.close();
});

async function printed(...flags) {
  const { status, stdout, stderr } = await ledger("--format", "jsonl", ...flags);
  expect([status, stderr]).toEqual([0, ""]);
  return stdout.split("\n").filter(Boolean).map(JSON.parse);
}

test("JSON Lines gives every entry whole", async () => {
  expect(await printed()).toEqual(stored);
});

test.each([
  ["--death 1 --player ann --newest-first", (entry) => entry.deathId && entry.fromId === "ann"],
  [
    "--item shark --item dragon_scimitar --from-tick 2 --to-tick 3",
    (e) => e.tick > 1 && /shark|dragon_scim/.test(e.itemId),
  ],
  ["--since 2026-03-02 --until 2026-03-03", ({ tick }) => tick === 2 || tick === 3],
  ["--reason =cmd|é", (entry) => entry.data],
])("%s narrows it", async (flags, isWanted) => {
  const expected = stored.filter(isWanted);
  expect(expected).not.toEqual([]);
  expect(await printed(...flags.split(" "))).toEqual(flags.includes("newest") ? expected.reverse() : expected);
});

test("CSV keeps a player's text from running in a spreadsheet", async () => {
  const { id, instanceId } = stored.find((entry) => entry.data);
  const [header, ...rows] = (await ledger("--instance", instanceId)).stdout.split("\r\n");
  expect(header).toMatch(/^\uFEFF"id","transaction","tick","time",/);
  expect(rows).toEqual([
    `${id},${id},3,"2026-03-03T12:00:00.000Z","dragon_scimitar",1,0,"source","grant",,"inventory","bob",,"'=cmd|é",,,"${instanceId}","{""name"":""the \\""edge\\""""}",`,
    "",
  ]);
});

test.each([
  ["--player Bob", 'No player has the id "Bob"'],
  ["--item Shark", 'No item has the id "Shark"'],
  ["--since 2026-03-03 --until 2026-03-02", "--since is later than --until"],
])("%s is refused, and prints no rows", async (flags, why) => {
  expect(await ledger(...flags.split(" "))).toEqual({ status: 1, stdout: "", stderr: expect.stringContaining(why) });
});

test("a reader that waits holds no read open, and one that leaves ends it quietly", async () => {
  const { child, output, exited } = spawnSexton(["ledger", "--data", dataDir, "--format", "jsonl"]);
  await once(child.stdout, "data");
  child.stdout.pause();
  closingAfter(connect(dataFiles(dataDir).world), ({ $client }) => {
    $client.exec("create table written_meanwhile (id)");
    expect($client.pragma("wal_checkpoint(truncate)")).toEqual([{ busy: 0, log: 0, checkpointed: 0 }]);
  });
  expect(child.exitCode).toBeNull();
  child.stdout.destroy();
  expect([await exited, output.stderr]).toEqual([0, ""]);
});

test("a damaged block ends it with one line that names the block", async () => {
  const engine = new TestEngine();
  engine.play(joinWith("ann"));
  engine.close();
  closingAfter(connect(dataFiles(engine.dataDir).world), ({ $client }) =>
    $client.exec("update ledger_ordinary set entries = x'00'"),
  );
  const { status, stderr } = await sexton(["ledger", "--data", engine.dataDir]);
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/^error: .* ordinary ledger block 0 .* checksum[^\n]*\n$/),
  ]);
});
