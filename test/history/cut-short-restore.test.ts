import { copyFileSync, existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { openWorldReader, readMeta, restoreBackup, writeBackup } from "@sexton/db";
import { closingAfter, dataFiles } from "@sexton/sqlite";
import { addMember, createStaffDb, findMember } from "@sexton/staff";
import { expect, test } from "vitest";
import { scratchDir, sexton, TestEngine } from "../harness/index.ts";

const KILLER = pathToFileURL(join(import.meta.dirname, "kill-at-step.mjs"));
const ANN = { name: "Ann", email: "ann@example.com", role: "admin", password: "a long test password" };

async function makeBackup() {
  const [engine, file] = [new TestEngine(), join(scratchDir(), "world.backup")];
  engine.advance(3);
  const staff = createStaffDb(engine.dataDir);
  await addMember(staff, ANN, { actor: "test" });
  staff.$client.close();
  writeBackup(engine.dataDir, file);
  return file;
}

const restoreUntil = (step, file, dataDir) =>
  sexton(["backup", "restore", file, "--data", dataDir], {
    env: { NODE_OPTIONS: `--import=${KILLER}`, KILL_AT_STEP: String(step) },
  });

function expectWhole(dataDir) {
  expect(closingAfter(openWorldReader(dataDir), readMeta).tick).toBe(3);
  expect(closingAfter(createStaffDb(dataDir), (db) => findMember(db, ANN.email)).name).toBe("Ann");
  expect(readdirSync(dataDir).filter((name) => /\.new|unfinished/.test(name))).toEqual([]);
}

test("a restore killed at any step leaves the whole world, or a folder that is refused until it is run again", async () => {
  const file = await makeBackup();
  let refused = 0;
  for (let step = 1, finished = false; !finished; step++) {
    const dataDir = scratchDir();
    finished = (await restoreUntil(step, file, dataDir)).status === 0;
    if (!existsSync(dataFiles(dataDir).world)) {
      refused++;
      for (const open of [
        () => new TestEngine({ dataDir }),
        () => createStaffDb(dataDir),
        () => openWorldReader(dataDir),
      ])
        expect(open, `step ${step}`).toThrow("was cut short");
      restoreBackup(file, dataDir);
    }
    expectWhole(dataDir);
  }
  expect(refused).toBeGreaterThan(10);
}, 240_000);

test("each command says that a restore was cut short, and adds nothing to the folder", async () => {
  const [file, dataDir] = [await makeBackup(), scratchDir()];
  await restoreUntil(1, file, dataDir);
  const before = readdirSync(dataDir);
  for (const command of [
    ["worker", "--port", 0],
    ["start", "--port", 0, "--worker-port", 0],
    ["console", "--port", 0],
    ["staff", "list"],
    ["verify"],
  ]) {
    const { status, stderr } = await sexton([...command, "--data", dataDir]);
    expect([status, stderr], command[0]).toEqual([1, expect.stringContaining("was cut short")]);
  }
  expect(readdirSync(dataDir)).toEqual(before);
});

test("a restore that the first release left unfinished stays refused after a bad backup, and a good one ends it", async () => {
  const [file, dataDir, bad] = [await makeBackup(), scratchDir(), join(scratchDir(), "bad")];
  copyFileSync(file, dataFiles(dataDir).worldDraft);
  writeFileSync(bad, "");
  expect(() => new TestEngine({ dataDir })).toThrow("was cut short");
  expect(() => restoreBackup(bad, dataDir)).toThrow("not a whole Sexton backup");
  expect(() => new TestEngine({ dataDir })).toThrow("was cut short");
  restoreBackup(file, dataDir);
  expectWhole(dataDir);
});
