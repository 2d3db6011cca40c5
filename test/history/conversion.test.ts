// Converting a format 1 world, and all that can get in the way.
import fs, { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import {
  findAnswered,
  migrateFolder,
  openWorldReader,
  readLoggedTick,
  readMeta,
  restoreBackup,
  verifyWorld,
} from "@sexton/db";
import { rollBetween, seedRandom } from "@sexton/sim";
import { closingAfter, connect, dataFiles, migrationsApplied, migrationsOfFormat1, unpackJson } from "@sexton/sqlite";
import { expect, onTestFinished, test, vi } from "vitest";
import { openTestConsole } from "../../apps/console/src/frame/testing";
import { STEPS } from "../../packages/db/src/conversion/steps.ts";
import { scratchDir, sexton, TestEngine, TestWorker, unreachableRedis } from "../harness/index.ts";
import { expectApiAnswers, expectConsoleAnswers } from "./formats/expect-answers.ts";
import { releasedBackup, releasedFolder, releasedManifests } from "./formats/stored.ts";

const KILLER = pathToFileURL(join(import.meta.dirname, "kill-at-step.mjs"));
const withFile = (dataDir, use) => closingAfter(connect(dataFiles(dataDir).world), use);
const edit = (dataDir, sql) => withFile(dataDir, ({ $client }) => $client.exec(sql));
const rowsOf = (dataDir, sql) => withFile(dataDir, ({ $client }) => $client.prepare(sql).all());
const problemsIn = (dataDir) => closingAfter(openWorldReader(dataDir), verifyWorld).problems;
const contentOf = (dataDir) => readFileSync(dataFiles(dataDir).world, "base64");

/** Runs a conversion up to the first report of progress that matches. Gives what it reported. */
function convertUntil(stopsAt, convert) {
  const reports = [];
  const onProgress = (doing) => {
    reports.push(doing);
    if (stopsAt(doing)) throw new Error("cut short");
  };
  try {
    convert(onProgress);
  } catch (error) {
    if (error.message !== "cut short") throw error;
  }
  return reports;
}
const atTheEvents = (doing) => doing.startsWith("Converting the events");

/** Every logged tick and every id, against the format 1 file's own rows. */
function expectSameLog(dataDir, name) {
  const original = releasedFolder(name);
  closingAfter(openWorldReader(dataDir), (db) => {
    const ticks = new Map();
    for (const { tick, input, results } of rowsOf(original, "select * from command_log")) {
      ticks.set(tick, { input: unpackJson(input), results: unpackJson(results) });
      expect(readLoggedTick(db, tick)).toEqual(ticks.get(tick));
    }
    const ids = rowsOf(original, "select * from command_ids");
    expect(ids.length).toBeGreaterThan(0);
    for (const { id, tick, position } of ids) {
      const { input, results } = ticks.get(tick);
      expect(findAnswered(db, [id]).get(id)).toEqual({ command: input.commands[position], result: results[position] });
    }
  });
}

async function expectReleasedAnswers(dataDir, name) {
  migrateFolder(dataDir);
  // Before a worker's start, which gives the last tick a new time.
  const app = openTestConsole({ SEXTON_DATA: dataDir });
  onTestFinished(() => app.close());
  if (name === "1-rich") await expectConsoleAnswers(await app.callerFor("admin", "Later Admin"), name);
  const worker = await TestWorker.start({
    dataDir,
    manifests: releasedManifests(name),
    redisUrl: await unreachableRedis(),
  });
  await expectApiAnswers(worker, name);
  await worker.stop("SIGTERM");
  expectSameLog(dataDir, name);
  expect(problemsIn(dataDir)).toEqual([]);
  expect(readdirSync(dataDir).filter((file) => file.includes("converting"))).toEqual([]);
}

const migrateUntil = (dataDir, step, env = {}) =>
  sexton(["migrate", "--data", dataDir], {
    env: { NODE_OPTIONS: `--import=${KILLER}`, KILL_AT_STEP: String(step), ...env },
  });

test.each([
  ["1-rich", 1],
  ["1-rich", 2],
  ["1-rich", 3],
  ["1-inventories", 4],
])("%s, killed at random points with seed %d, then answers every read as its release did", async (name, seed) => {
  const [dataDir, random] = [releasedFolder(name), seedRandom(seed)];
  const before = contentOf(dataDir);
  let kills = 0;
  for (; kills < 3 && (await migrateUntil(dataDir, rollBetween(random, 1, 45))).status !== 0; kills++)
    if (existsSync(dataFiles(dataDir).worldConversion)) expect(contentOf(dataDir) === before).toBe(true);
  expect(kills).toBeGreaterThan(0);
  await expectReleasedAnswers(dataDir, name);
});

test("a kill just before the files are swapped costs no work, and one just after it loses nothing", async () => {
  const dataDir = releasedFolder("1-rich");
  const { worldConversion } = dataFiles(dataDir);
  await migrateUntil(dataDir, 1, { KILL_ON: "renameSync" });
  expect(existsSync(worldConversion)).toBe(true);
  const { status, stdout } = await migrateUntil(dataDir, 2, { KILL_ON: "fsyncSync" });
  expect([status === 0, existsSync(worldConversion), stdout]).toEqual([
    false,
    false,
    expect.stringMatching(/^Going on/),
  ]);
  await expectReleasedAnswers(dataDir, "1-rich");
});

test("a conversion that is cut short in the middle of every table goes on from there", async () => {
  for (const step of STEPS) vi.spyOn(step, "batchRows", "get").mockReturnValue(3);
  onTestFinished(() => vi.restoreAllMocks());
  const [dataDir, random] = [releasedFolder("1-rich"), seedRandom(14)];
  const cutAt = new Set();
  do {
    let batches = rollBetween(random, 2, 9);
    let reached = "";
    const stopsAt = (doing) => {
      reached = doing.match(/^Converting (.*): [1-9]/)?.[1] ?? "";
      return reached !== "" && --batches === 0;
    };
    convertUntil(stopsAt, (onProgress) => migrateFolder(dataDir, onProgress));
    cutAt.add(reached);
  } while (existsSync(dataFiles(dataDir).worldConversion));
  expect([...cutAt]).toEqual(expect.arrayContaining(["the ledger", "the command log", "the events"]));
  await expectReleasedAnswers(dataDir, "1-rich");
});

test.each([
  ["its release ran it on", "update world set tick = tick + 5"],
  ["someone edited it", "update players set name = 'Edited' where player_id = 'rival'"],
])("a conversion starts again if, since the last try, %s", (_what, change) => {
  const dataDir = releasedFolder("1-rich");
  convertUntil(atTheEvents, (onProgress) => migrateFolder(dataDir, onProgress));
  edit(dataDir, change);
  const changeable = "select tick, (select name from players where player_id = 'rival') from world";
  const changed = rowsOf(dataDir, changeable);
  const [notice] = convertUntil(
    () => false,
    (onProgress) => migrateFolder(dataDir, onProgress),
  );
  expect([notice, rowsOf(dataDir, changeable)]).toEqual([expect.stringMatching(/^Converting the world/), changed]);
});

test("an edit that is made during the conversion is not lost to it", () => {
  const dataDir = releasedFolder("1-rich");
  const editOnce = (_doing, notice) => notice && edit(dataDir, "update players set name = 'Edited' where serial = 1");
  expect(() => migrateFolder(dataDir, editOnce)).toThrow("Another program wrote to");
  migrateFolder(dataDir);
  expect(rowsOf(dataDir, "select name from players where serial = 1")).toEqual([{ name: "Edited" }]);
});

test("a restore of a format 1 backup that was cut short goes on from there, and never changes the backup", () => {
  const [backup, dataDir] = [releasedBackup("1-rich"), scratchDir()];
  const before = readFileSync(backup, "base64");
  const restore = (onProgress) => restoreBackup(backup, dataDir, Date.now(), onProgress);
  convertUntil(atTheEvents, restore);
  expect(() => new TestEngine({ dataDir })).toThrow("was cut short");
  expect(convertUntil(() => false, restore).slice(0, 2)).toEqual([
    expect.stringMatching(/^Going on/),
    expect.stringMatching(/^Converting the events/),
  ]);
  expect([problemsIn(dataDir), readFileSync(backup, "base64") === before]).toEqual([[], true]);
});

test("with too little room, it says how much it needs and changes nothing", () => {
  const dataDir = releasedFolder("1-rich");
  const before = contentOf(dataDir);
  vi.spyOn(fs, "statfsSync").mockReturnValue({ bavail: 1000, bsize: 4096 });
  syncBuiltinESMExports();
  onTestFinished(() => {
    vi.restoreAllMocks();
    syncBuiltinESMExports();
  });
  expect(() => new TestEngine({ dataDir })).toThrow(/needs up to 6\d MB in .*, which has 5 MB free/);
  expect([contentOf(dataDir) === before, existsSync(dataFiles(dataDir).worldConversion)]).toEqual([true, false]);
});

test("a world that another program has open is not replaced under it", async () => {
  const dataDir = releasedFolder("1-rich");
  const reader = connect(dataFiles(dataDir).world, { readonly: true });
  migrationsApplied(reader);
  const refused = await sexton(["migrate", "--data", dataDir]);
  reader.$client.close();
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining("another program has it open") });
});

test("ticks that are only in the old file's WAL are converted too, and the file keeps its mode", () => {
  const [crashed, dataDir] = [releasedFolder("1-rich"), scratchDir()];
  const tick = withFile(crashed, ({ $client }) => {
    const tick = $client.prepare("update world set tick = tick + 1 returning tick").pluck().get();
    fs.cpSync(crashed, dataDir, { recursive: true });
    return tick;
  });
  fs.chmodSync(dataFiles(dataDir).world, 0o640);
  migrateFolder(dataDir);
  expect(closingAfter(openWorldReader(dataDir), readMeta).tick).toBe(tick);
  expect(statSync(dataFiles(dataDir).world).mode & 0o777).toBe(0o640);
});

test("a damaged row of the log doesn't keep the world from converting, and verify still names it", () => {
  const dataDir = releasedFolder("1-rich");
  edit(
    dataDir,
    "update command_log set input = x'00' where tick = 9; update event_pages set events = x'00' where tick = 110",
  );
  migrateFolder(dataDir);
  expect(problemsIn(dataDir)).toEqual([
    expect.stringContaining("the commands of tick 9"),
    expect.stringContaining("the page of tick 110"),
  ]);
});

test("verify checks a format 1 file's own tables, though it reads a converted copy", async () => {
  const [dataDir, temporary] = [releasedFolder("1-rich"), scratchDir()];
  edit(dataDir, "drop index ledger_by_death");
  const { status, stderr } = await sexton(["verify", "--data", dataDir], { env: { TMPDIR: temporary } });
  expect([status, stderr, readdirSync(temporary)]).toEqual([
    1,
    expect.stringContaining("lost index ledger_by_death"),
    [],
  ]);
});

test("a temporary copy that a killed command left behind is removed by the next", async () => {
  const [dataDir, TMPDIR] = [releasedFolder("1"), scratchDir()];
  const killed = { NODE_OPTIONS: `--import=${KILLER}`, KILL_AT_STEP: "5", KILL_ON: "run" };
  await sexton(["verify", "--data", dataDir], { env: { TMPDIR, ...killed } });
  expect(readdirSync(TMPDIR)).toHaveLength(1);
  await sexton(["verify", "--data", dataDir], { env: { TMPDIR } });
  expect(readdirSync(TMPDIR)).toEqual([]);
});

test("an operator's own table is kept", () => {
  const dataDir = releasedFolder("1");
  edit(
    dataDir,
    `create table "my notes" (id text primary key, n integer) without rowid;
    insert into "my notes" values ('a', 9007199254740993)`,
  );
  migrateFolder(dataDir);
  expect(rowsOf(dataDir, `select id, cast(n as text) as n from "my notes"`)).toEqual([
    { id: "a", n: "9007199254740993" },
  ]);
});

test("a format 2 file records more migrations than a release of format 1 knows, so that it refuses the file", () => {
  const [converted, engine] = [releasedFolder("1"), new TestEngine()];
  engine.close();
  expect([migrateFolder(converted), migrateFolder(converted)]).toEqual([true, false]);
  for (const dataDir of [converted, engine.dataDir])
    expect(withFile(dataDir, migrationsApplied)).toBeGreaterThan(migrationsOfFormat1().length);
});
