import {
  closeSync,
  cpSync,
  existsSync,
  openSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { validateCommand } from "@sexton/sim";
import { LOADOUT, STAFF, tinyCatalog } from "@sexton/sim/testing";
import { closingAfter, connect, dataFiles } from "@sexton/sqlite";
import { Engine } from "@sexton/worker";
import { beforeAll, describe, expect, test } from "vitest";
import { withoutEntries } from "../../packages/db/src/ledger/ledger.fixture.ts";
import { editDeath, editGravestone, setSavedQuantity } from "../../packages/db/src/world/records.fixture.ts";
import { joinWith, scratchDir, sexton, spawnSexton, until } from "../harness/index.ts";
import { tinyManifests, withWorldFile } from "./rig.ts";

const PAGE_BYTES = 4096;
const healthy = scratchDir();

beforeAll(() => {
  const engine = new Engine({ dataDir: healthy, catalog: tinyCatalog() });
  const respawn = { type: "staff.forceRespawn", playerId: "ann", ...STAFF };
  const commands = [
    ...joinWith("ann", LOADOUT),
    ...joinWith("bo", { coins: 7 }),
    { type: "player.kill", playerId: "ann" },
    respawn,
    respawn,
    respawn,
  ];
  engine.tick(commands.map((command) => validateCommand(command, "staff")));
  engine.close();
});

function copyOfWorld() {
  const dataDir = scratchDir();
  cpSync(healthy, dataDir, { recursive: true });
  return dataDir;
}

function overwrite(file, offset, bytes) {
  const descriptor = openSync(file, "r+");
  writeSync(descriptor, Buffer.alloc(bytes, 0xa5), 0, bytes, offset);
  closeSync(descriptor);
}

const run = (sql) => (_file, dataDir) => withWorldFile(dataDir, (file) => file.exec(sql));
const rootPageOf = (dataDir, table) =>
  withWorldFile(dataDir, (file) =>
    file.prepare("select rootpage from sqlite_master where name = ?").pluck().get(table),
  );

describe("a worker refuses to start, in one line that points to backups, on a world file", () => {
  test.each([
    ["whose header is overwritten", (file) => overwrite(file, 0, 100)],
    [
      "with a page of the ledger overwritten",
      (file, dataDir) => overwrite(file, (rootPageOf(dataDir, "ledger_ordinary") - 1) * PAGE_BYTES, PAGE_BYTES),
    ],
    ["that is cut in half", (file) => truncateSync(file, statSync(file).size / 2)],
    ["that is cut to one byte", (file) => truncateSync(file, 1)],
    ["that is emptied", (file) => truncateSync(file, 0)],
    ["that is replaced by text", (file) => writeFileSync(file, "<html>404</html>\n".repeat(500))],
    ["that is gone", (file) => rmSync(file)],
    ["whose world row is gone", run("delete from world")],
    ["that has lost a table", run("drop table gravestones")],
    ["with a death that fails its checksum", run("update deaths set contents = substr(contents, 2)")],
    ["with holdings that are replaced by text", run("update holdings set contents = 'x'")],
  ])("%s", async (_damage, harm) => {
    const dataDir = copyOfWorld();
    const file = dataFiles(dataDir).world;
    harm(file, dataDir);
    const contents = () => (existsSync(file) ? readFileSync(file).toString("base64") : undefined);
    const damaged = contents();

    const { child, output, exited } = spawnSexton([
      "worker",
      "--data",
      dataDir,
      "--manifests",
      tinyManifests(),
      "--port",
      0,
    ]);
    await until("a refusal or a start", () => child.exitCode !== null || output.stdout.includes("running"));
    child.kill("SIGKILL");
    expect(await exited).toBe(1);
    expect(output.stderr).toMatch(/^[^\n]*world\.sqlite[^\n]*sexton backup restore[^\n]*\n$/);
    expect(contents() === damaged, "the file is left as it was found").toBe(true);
  });
});

describe("sexton verify", () => {
  const verifyAfter = (harm) => {
    const dataDir = copyOfWorld();
    if (typeof harm === "string") withWorldFile(dataDir, (file) => file.exec(harm));
    else closingAfter(connect(dataFiles(dataDir).world), harm);
    return sexton(["verify", "--data", dataDir]);
  };

  test("passes an untouched world", async () => {
    expect(await verifyAfter("")).toMatchObject({ status: 0, stderr: "" });
  });

  test("names a corrupted holding and a corrupted audit row, in one run", async () => {
    const { status, stderr } = await verifyAfter((db) => {
      setSavedQuantity(db, "bo", 700);
      db.$client.exec("update audit set actor = 'someone else' where id = 2");
    });
    expect(status).toBe(1);
    expect(stderr).toMatch(/"bo".*693 more of "coins"/);
    expect(stderr).toMatch(/audit log: row 2 was changed/);
    expect(stderr).toMatch(/Found 2 problems/);
  });

  test.each([
    [
      "an item missing from a gravestone",
      (db) => editGravestone(db, "gravestone_1", ({ items }) => items.shift()),
      /gravestone_1.*9 fewer of "shark"/,
    ],
    [
      "a fate that was changed",
      (db) => editDeath(db, "death_1", ({ fates }) => Object.assign(fates.at(-1), { fate: "destroyed" })),
      /death_1/,
    ],
    [
      "a death whose record fails its checksum",
      "update deaths set contents = substr(contents, 2)",
      /^(?!.*\n +at ).*(death_1|damaged)/s,
    ],
    ["a deleted ledger entry", withoutEntries(({ toId }) => toId === "bo"), /"bo".*7 more of "coins"/],
    ["a deleted audit row", "delete from audit where id = 2", /between 1 and 3 are missing/],
    ["an audit log that was cut short", "delete from audit where id = 3", /not the row that the chain ended with/],
  ])("names %s", async (_corruption, harm, named) => {
    expect(await verifyAfter(harm)).toMatchObject({ status: 1, stderr: expect.stringMatching(named) });
  });
});
