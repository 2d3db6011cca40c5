// Each forgery here has valid hashes, so that only a saved head can show it.
import { cpSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openWorldReader, pruneStep, restoreBackup, verifyWorld, writeBackup, writeStaffBackup } from "@sexton/db";
import { chainHash, closingAfter, connect, dataFiles, digestNames, formatHead } from "@sexton/sqlite";
import { appendStaffAudit, createStaffDb, readStaffHeads, verifyStaff } from "@sexton/staff";
import { importStaff } from "@sexton/staff/import";
import { applyErasures } from "@sexton/staff/personal";
import { addNote } from "@sexton/staff/requests";
import { afterEach, beforeAll, beforeEach, describe, expect, test, vi } from "vitest";
import { HeadsCheck } from "../../apps/cli/src/heads/check.ts";
import { readSavedHeads } from "../../apps/cli/src/heads/read.ts";
import { readingWorld } from "../../apps/cli/src/reading-world.ts";
import { PRUNE_ALL, STAFF, scratchDir, sexton, TestEngine } from "../harness/index.ts";
import { RELEASED_FOLDERS, releasedFolder } from "./formats/stored.ts";

const hour = (count) => Date.UTC(2026, 2, 14, count);
const BY = { actor: "Test" };

beforeEach(() => void vi.useFakeTimers({ toFake: ["Date"], now: Date.now() }));
afterEach(() => vi.useRealTimers());

/** One row in each of the folder's chains at each of these hours. Gives the heads after each. */
function live(dataDir, hours, worldId = "north") {
  return hours.flatMap((count) => {
    vi.setSystemTime(hour(count));
    const engine = new TestEngine({ dataDir, worldId });
    const gift = { type: "staff.compensate", playerId: "p", items: [{ itemId: "shark", quantity: 1 }], ...STAFF };
    engine.play([{ type: "player.join", playerId: "p", name: "Marrowgate" }, gift], Date.now());
    engine.close();
    inStaffFile(dataDir, (db) => appendStaffAudit(db, { action: "audit.export", actor: "Sam" }));
    return check(dataDir).current;
  });
}

const inStaffFile = (dataDir, use) => closingAfter(createStaffDb(dataDir), use);

function check(dataDir, heads = [], { lost = [], hasWorld = true } = {}) {
  const against = new HeadsCheck(readSavedHeads(heads, []), lost);
  if (hasWorld) readingWorld(dataDir, (db) => against.world(db));
  against.staff(dataDir);
  return { ...against.finish(), current: against.current };
}
const checkConsole = (dataDir, heads) => check(dataDir, heads, { hasWorld: false });

function copyOf(dataDir) {
  const copy = scratchDir();
  cpSync(dataDir, copy, { recursive: true });
  return copy;
}

/** Runs `edit` on a copy, numbers the rows afresh, and computes every hash again. */
function forged(original, file, edit) {
  const dataDir = copyOf(original);
  closingAfter(connect(dataFiles(dataDir)[file]), ({ $client }) => {
    $client.exec(edit);
    const fieldsOf = (id, row) => [
      ...[id, ...(file === "world" ? [row.tick] : []), row.time_ms, row.action, row.success === 1, row.failure_reason],
      ...[row.player_id, row.death_id, row.actor, row.reason, row.ticket],
      ...(file === "world" ? [row.approved_by] : []),
      JSON.parse(row.details),
    ];
    let [id, hash] = [0, ""];
    for (const row of $client.prepare("select * from audit order by id").all()) {
      const origin = JSON.parse(row.origin ?? "null");
      if (origin) origin.hash = chainHash(origin.previousHash, fieldsOf(origin.id, row));
      hash = chainHash(hash, [...fieldsOf(++id, row), ...(row.world_id || origin ? [row.world_id, origin] : [])]);
      $client.prepare("update audit set id = ?, hash = ? where id = ?").run(id, hash, row.id);
      if (origin) $client.prepare("update audit set origin = ? where id = ?").run(JSON.stringify(origin), id);
    }
    const end = file === "world" ? "update world set audit_hash = ?" : `update audit_end set id = ${id}, hash = ?`;
    $client.prepare(end).run(hash);
  });
  expect(verifyStaff(dataDir).problems).toEqual([]);
  if (file === "world") expect(closingAfter(openWorldReader(dataDir), verifyWorld).problems).toEqual([]);
  return dataDir;
}

const BLAME_KIM = "update audit set actor = 'Kim' where id = 3";
const backup = join(scratchDir(), "backup");
const north = scratchDir();
let saved: string[];

beforeAll(() => {
  vi.useFakeTimers({ toFake: ["Date"] });
  saved = live(north, [1, 2]);
  writeBackup(north, backup);
  saved.push(...live(north, [3, 4, 5]));
});

function restoredAt(count) {
  const dataDir = scratchDir();
  restoreBackup(backup, dataDir, hour(count));
  return dataDir;
}

test("verify prints heads, passes a rewritten file without them, and fails it with one", async () => {
  const verify = (dataDir, ...flags) => sexton(["verify", "--data", dataDir, ...flags]);
  const [file, rewritten] = [join(scratchDir(), "heads.txt"), forged(north, "world", BLAME_KIM)];
  const { stdout } = await verify(north);
  expect(stdout).toContain(saved.slice(-2).join("\n"));
  writeFileSync(file, stdout);

  const [honest, plain, anchored] = await Promise.all([
    verify(north, "--heads", file),
    verify(rewritten),
    verify(rewritten, "--head", saved.at(-2)),
  ]);
  expect(honest).toMatchObject({ status: 0, stdout: expect.stringContaining("Checked 2 of 2 saved heads") });
  expect(plain.status).toBe(0);
  expect(anchored).toMatchObject({ status: 1, stderr: expect.stringContaining("rewritten somewhere in rows 1 to 5") });
  expect(anchored.stdout).not.toContain("sxhead");
});

describe.each(["world", "staff"])("in the %s file", (file) => {
  const lost = [{ fromMs: hour(2), toMs: hour(6) }];

  test.each([
    ["a changed row", BLAME_KIM],
    ["a row taken from the middle", "delete from audit where id = 3"],
    ["a small change of dates", "update audit set time_ms = time_ms + 1 where id >= 3"],
  ])("%s is called a rewrite, and no restore excuses it", (_name, edit) => {
    expect(check(forged(north, file, edit), saved, { lost }).problems).toEqual([
      expect.stringContaining("rewritten at row 3, against 3 heads"),
    ]);
  });

  test("rows cut from the end are missed", () => {
    expect(check(forged(north, file, "delete from audit where id > 3"), saved).problems).toEqual([
      expect.stringMatching(/rows are gone, from row 4, against 2 heads .* ends at row 3/),
    ]);
  });

  test("a changed first row is found, though newer heads agree with it", () => {
    const dataDir = forged(north, file, "update audit set actor = 'Kim' where id = 1");
    expect(check(dataDir, [...saved, ...live(dataDir, [6])]).problems).toEqual([expect.stringContaining("rewritten")]);
  });

  test("a real restore doesn't cover for rows that went before it or after it", () => {
    const dataDir = restoredAt(6);
    const heads = [...saved, ...live(dataDir, [7, 8])];
    for (const edit of ["delete from audit where id > 1", "delete from audit where id > 3", BLAME_KIM])
      expect(check(forged(dataDir, file, edit), heads, { lost }).problems).toHaveLength(1);
  });

  test("a row put before the first is found with no head", () => {
    const dataDir = copyOf(north);
    const copyRow = "create temp table one as select * from audit limit 1; update one set id = 0";
    closingAfter(connect(dataFiles(dataDir)[file]), (db) =>
      db.$client.exec(`${copyRow}; insert into audit select * from one`),
    );
    const { problems } = file === "world" ? readingWorld(dataDir, (db) => verifyWorld(db)) : verifyStaff(dataDir);
    expect(problems).toEqual([expect.stringContaining("row 0 is no part of the chain")]);
  });
});

test("a restore is told from a rewrite, and passes only on the word of whoever checks", async () => {
  const dataDir = restoredAt(6);
  const heads = [...saved, ...live(dataDir, [7, 8])];
  expect(check(dataDir, heads).problems).toEqual([
    expect.stringMatching(/^World .* gone, from row 3, against 3 heads .* restored at 2026-03-14 06:00:00 UTC/),
    expect.stringMatching(/^Staff .* gone, from row 3, against 3 heads .* A restore leaves this/),
  ]);
  const lost = "2026-03-14 02:00 UTC..2026-03-14 06:00 UTC";
  const { status, stdout } = await sexton(["verify", "--data", dataDir, "--lost", lost, "--head", ...heads]);
  expect([status, stdout.match(/3 heads .* excused/g).length]).toEqual([0, 2]);
});

test("a restore that a forger writes into the file excuses nothing", () => {
  const claim = `insert into restores values (1, 'r', ${hour(6)}, 2, ${hour(2)}, 2)`;
  expect(check(forged(north, "world", `delete from audit where id > 2; ${claim}`), saved).problems).toEqual([
    expect.stringContaining("a forger could say so too"),
  ]);
});

test("heads that are all excused, or all of other folders, are no pass", () => {
  const lost = [{ fromMs: 0, toMs: hour(6) }];
  expect(check(restoredAt(6), saved.slice(4), { lost }).problems).toEqual([expect.stringContaining("No saved head")]);
  const south = live(scratchDir(), [9], "south");
  expect(check(north, [south[1]]).problems).toEqual([expect.stringContaining("No saved head")]);
  expect(check(north, [south[0], saved[1]]).problems).toEqual([expect.stringContaining("is another's")]);
  expect(check(north, [...saved, ...south])).toMatchObject({
    problems: [],
    lines: [
      "Checked 10 of 12 saved heads.",
      "  World audit log: 5 of 5 matched, up to row 5 of 5.",
      "  Staff audit log: 5 of 5 matched, up to row 5 of 5.",
      "  2 left for other folders: the world south, the console of south.",
    ],
  });
});

test("a deleted staff file is missed", () => {
  const dataDir = copyOf(north);
  rmSync(dataFiles(dataDir).staff);
  expect(check(dataDir, saved).problems).toEqual([expect.stringContaining("which is gone")]);
});

test("erasure and pruning disturb no head", () => {
  const dataDir = copyOf(north);
  const note = { intentId: "n", worldId: "north", playerId: "p", author: "Sam", text: "Watch Marrowgate" };
  inStaffFile(dataDir, (db) => addNote(db, note));
  const heads = [...saved, ...check(dataDir).current];

  const engine = new TestEngine({ dataDir });
  const [, erased] = engine.send(
    { type: "player.leave", playerId: "p" },
    { type: "staff.erasePlayer", playerId: "p", ...STAFF },
  );
  let steps = 0;
  while (pruneStep(engine.db, PRUNE_ALL)) steps++;
  engine.close();
  const notesLeft = inStaffFile(dataDir, (db) => {
    applyErasures(db, "north", [{ playerId: "p", tick: 9, timeMs: Date.now(), ...digestNames(["Marrowgate"]) }]);
    return db.$client.prepare("select * from notes").all();
  });

  expect([erased.ok, steps > 0, notesLeft]).toEqual([true, true, []]);
  expect([...check(dataDir, heads).problems, ...verifyStaff(dataDir).problems]).toEqual([]);
});

test.each(RELEASED_FOLDERS)("the heads of format %s outlast its upgrade, its import and a restore of that", (name) => {
  const [dataDir, fleet, restored, file] = [releasedFolder(name), scratchDir(), scratchDir(), join(scratchDir(), "b")];
  const heads = check(dataDir).current;
  new TestEngine({ dataDir }).close();
  inStaffFile(dataDir, (db) => appendStaffAudit(db, { action: "audit.export" }));
  expect(check(dataDir, heads)).toMatchObject({
    problems: [],
    lines: expect.arrayContaining(["Checked 2 of 2 saved heads."]),
  });

  importStaff(dataDir, fleet, BY);
  writeStaffBackup(fleet, file);
  restoreBackup(file, restored);
  expect(checkConsole(restored, heads)).toMatchObject({
    problems: [],
    lines: expect.arrayContaining([expect.stringMatching(/imported from .*: 1 of 1 matched/)]),
  });
});

describe("an imported chain", () => {
  test("has the head that it had, which moves with a second import", () => {
    const [dataDir, fleet] = [copyOf(north), scratchDir()];
    inStaffFile(fleet, (db) => {
      const imported = () =>
        readStaffHeads(db)
          .filter((head) => head.imported)
          .map(formatHead);
      importStaff(dataDir, fleet, BY);
      const first = checkConsole(fleet).current;
      expect(imported()).toEqual([saved.at(-1)]);
      const [, later] = live(dataDir, [6]);
      importStaff(dataDir, fleet, BY);
      expect([imported(), checkConsole(fleet, [...saved, ...first, later]).problems]).toEqual([[later], []]);
    });
  });

  test("is followed on from a console's file that began as a copy of it", () => {
    const [dataDir, fleet] = [copyOf(north), scratchDir()];
    cpSync(dataFiles(dataDir).staff, dataFiles(fleet).staff);
    const heads = [...saved, ...live(dataDir, [6])];
    importStaff(dataDir, fleet, BY);
    expect(checkConsole(fleet, [...heads, ...checkConsole(fleet).current]).problems).toEqual([]);
  });

  test.each([
    ["a changed row", "update audit set actor = 'Kim' where origin ->> 'id' = 3"],
    ["a row taken from the middle", "delete from audit where origin ->> 'id' = 3"],
    ["the loss of its first row", "delete from audit where origin ->> 'id' = 1"],
  ])("shows %s to a head from before the import", (_name, edit) => {
    const fleet = scratchDir();
    inStaffFile(fleet, (db) => appendStaffAudit(db, { action: "audit.export" }));
    const heads = [...checkConsole(fleet).current, saved.at(-1)];
    importStaff(north, fleet, BY);
    expect(checkConsole(fleet, heads).problems).toEqual([]);
    expect(checkConsole(forged(fleet, "staff", edit), heads).problems).toHaveLength(1);
  });
});
