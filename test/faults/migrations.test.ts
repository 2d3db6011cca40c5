import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { LOADOUT } from "@sexton/sim/testing";
import { dataFiles, packagePath } from "@sexton/sqlite";
import { expect, onTestFinished, test } from "vitest";
import { joinWith, scratchDir, sexton, until } from "../harness/index.ts";
import { owned, withWorldFile } from "./rig.ts";
import { forThisTest, tinyWorkers } from "./tiny-workers.ts";

const newWorker = tinyWorkers();
const MIB = 1024 * 1024;

/** Rewrites the holdings, writes more than SQLite keeps in memory, and then never ends. */
const ENDLESS_MIGRATION = [
  "delete from holdings",
  "alter table ledger_ordinary rename to old_ledger",
  `create table ballast as select zeroblob(${40 * MIB})`,
  "create table never as with recursive n(i) as (select 1 union all select i + 1 from n) select max(i) from n",
];

/** Starts a copy of the built worker that has one more migration, as a later release would. */
function startLaterRelease(worker, statements) {
  const root = scratchDir();
  for (const part of ["dist", "drizzle", "package.json"])
    cpSync(packagePath(part), join(root, part), { recursive: true });
  symlinkSync(packagePath("node_modules"), join(root, "node_modules"));
  const folder = join(root, "drizzle", "world-2");
  const journalFile = join(folder, "meta", "_journal.json");
  const journal = JSON.parse(readFileSync(journalFile, "utf8"));
  const last = journal.entries.at(-1);
  journal.entries.push({ ...last, idx: last.idx + 1, when: last.when + 1, tag: "later" });
  writeFileSync(journalFile, JSON.stringify(journal));
  writeFileSync(join(folder, "later.sql"), statements.join(";\n--> statement-breakpoint\n"));

  const args = ["worker", "--data", worker.dataDir, "--manifests", worker.options.manifests, "--port", "0"];
  const child = spawn(process.execPath, [join(root, "dist", "sexton.js"), ...args], {
    env: { REDIS_URL: worker.options.redisUrl },
  });
  const exited = once(child, "exit");
  const kill = async () => void (child.kill("SIGKILL") && (await exited));
  onTestFinished(kill);
  return { started: once(child.stdout, "data"), kill };
}

const walBytes = (file) => statSync(`${file}-wal`, { throwIfNoEntry: false })?.size ?? 0;

async function stoppedWorld() {
  const worker = await forThisTest(newWorker());
  await worker.ok(...joinWith("ann", LOADOUT));
  await worker.stop("SIGTERM");
  return worker;
}

test("a kill during a migration leaves the world whole, in the format that it had", async () => {
  const worker = await stoppedWorld();
  const later = startLaterRelease(worker, ENDLESS_MIGRATION);
  await until("the migration to be under way", () => walBytes(dataFiles(worker.dataDir).world) > 8 * MIB);
  await later.kill();

  await worker.launch();
  expect(await owned(worker, "ann")).toEqual(LOADOUT);
  expect((await sexton(["verify", "--data", worker.dataDir])).status).toBe(0);
});

test("a kill during a first start's migrations leaves no half-made world, and the next start makes one", async () => {
  const worker = newWorker();
  const { world } = dataFiles(worker.dataDir);
  const first = startLaterRelease(worker, ENDLESS_MIGRATION);
  await until("the migration to be under way", () => walBytes(`${world}.new`) > 8 * MIB);
  await first.kill();
  expect(existsSync(world)).toBe(false);

  await forThisTest(worker);
  await worker.ok(...joinWith("ann", LOADOUT));
  expect(await owned(worker, "ann")).toEqual(LOADOUT);
});

test("a database that a newer release has migrated is refused in one line, and left alone", async () => {
  const worker = await stoppedWorld();
  const later = startLaterRelease(worker, ["create table from_the_future (id integer)"]);
  await later.started;
  await later.kill();

  const history = () => withWorldFile(worker.dataDir, (file) => file.prepare("select * from world, checkpoints").all());
  const before = history();
  await expect(worker.launch()).rejects.toThrow();
  expect(await worker.process.exited).toBe(1);
  const refusal = /^[^\n]*newer Sexton[^\n]*Upgrade[^\n]*\n$/;
  expect(worker.process.output.stderr).toMatch(refusal);
  expect(await sexton(["verify", "--data", worker.dataDir])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(refusal),
  });
  expect(history()).toEqual(before);
});
