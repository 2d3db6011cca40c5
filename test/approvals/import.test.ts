// The staff files that releases stored, merged into a console's.
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { closingAfter, connect, dataFiles, digestNames } from "@sexton/sqlite";
import {
  addMember,
  createStaffDb,
  listMembers,
  refuseUnclaimedRecords,
  searchStaffAudit,
  verifyStaff,
} from "@sexton/staff";
import { importStaff } from "@sexton/staff/import";
import { applyErasures } from "@sexton/staff/personal";
import { addNote, addRequest, changeRequest, pageWaitingRequests, readRequest } from "@sexton/staff/requests";
import { StaffAuth } from "@sexton/staff/sign-in";
import { expect, onTestFinished, test } from "vitest";
import { PASSWORD } from "../../apps/console/src/frame/testing";
import { scratchDir, sexton } from "../harness/index.ts";
import { RELEASED_FOLDERS, releasedFolder } from "../history/formats/stored.ts";

const BY = { actor: "Test" };

const query = (file, text) => closingAfter(connect(file), ({ $client }) => $client.prepare(text).all());
const rowsOf = (dir, text) => query(dataFiles(dir).staff, text);
const worldIdOf = (dir) => query(dataFiles(dir).world, "select world_id as id from world")[0].id;
const contentsOf = (dir) =>
  ["members", "requests", "incidents", "notes", "audit"].map((table) => rowsOf(dir, `select * from ${table}`));

function open(dir = scratchDir()) {
  const db = createStaffDb(dir);
  onTestFinished(() => void db.$client.close());
  return { dir, db };
}

function addWaiting(db, fields) {
  const request = { state: "waiting", playerId: "p", playerName: "P", value: 0, reason: "Lag", requestedBy: "Kim" };
  const asked = { moved: [], recreated: [], minted: [] };
  return addRequest(db, { ...request, intentId: crypto.randomUUID(), asked, grounds: [], requestedAtMs: 1, ...fields });
}

const note = (db, worldId, playerId) =>
  addNote(db, { intentId: crypto.randomUUID(), worldId, playerId, author: "Kim", text: "Watch them" });

function withoutItsWorld(name) {
  const dir = scratchDir();
  copyFileSync(dataFiles(releasedFolder(name)).staff, dataFiles(dir).staff);
  return dir;
}

test.each(RELEASED_FOLDERS)("the staff file of format %s comes in whole, once, and still verifies", async (name) => {
  const [from, { dir, db }] = [releasedFolder(name), open()];
  const [worldId, [members, requests, incidents, notes, audit]] = [worldIdOf(from), contentsOf(from)];
  const stored = readFileSync(dataFiles(from).staff);
  addWaiting(db, { worldId: "other" });

  expect(importStaff(from, dir, BY).added).toEqual({
    accounts: members.length,
    requests: requests.length,
    incidents: incidents.length,
    notes: notes.length,
    auditRows: audit.length,
  });
  expect(readFileSync(dataFiles(from).staff).equals(stored)).toBe(true);
  expect(verifyStaff(dir).problems).toEqual([]);
  expect(rowsOf(dir, "select * from requests where id > 1")).toMatchObject(
    requests.map((request) => ({ ...request, id: request.id + 1, former_id: request.id, world_id: worldId })),
  );
  const imported = searchStaffAudit(db, { limit: 1000 }).filter(({ origin }) => origin);
  expect(imported.map(({ origin }) => origin.hash).sort()).toEqual(audit.map(({ hash }) => hash).sort());
  const ofRequests = imported.filter(({ details }) => details.requestId);
  expect(ofRequests.map(({ details }) => readRequest(db, details.requestId).playerId)).toEqual(
    ofRequests.map(({ playerId }) => playerId),
  );
  expect(listMembers(db).map(({ worlds }) => worlds)).toEqual(members.map(() => [worldId]));

  const once = contentsOf(dir);
  expect(importStaff(from, dir, BY).clashes).toEqual([]);
  expect(contentsOf(dir)).toEqual(once);
  const visitor = { headers: new Headers(), address: "test" };
  expect(await new StaffAuth(db).signIn("sam@example.com", PASSWORD, visitor)).toHaveLength(1);
});

test("accounts that clash are listed and left alone, and only --extend gives one the world", async () => {
  const [from, { dir, db }] = [releasedFolder("2"), open()];
  const theirs = rowsOf(from, "select * from members order by email");
  const [sam, other] = [theirs.find(({ email }) => email === "sam@example.com"), theirs[0]];
  await addMember(db, { name: "Samuel", email: sam.email, role: sam.role, worlds: ["other"], password: PASSWORD }, BY);
  await addMember(
    db,
    { name: other.name.toUpperCase(), email: "x@example.com", role: "viewer", password: PASSWORD },
    BY,
  );
  const before = listMembers(db);

  const { status, stdout } = await sexton(["staff", "import", `${from}/`, "--data", dir]);
  expect(status).toBe(0);
  expect(stdout).toContain(`the email is that of Samuel <sam@example.com>, ${sam.role}, which does not have`);
  expect(stdout).toContain("the name is taken by x@example.com");
  expect(listMembers(db)).toEqual(expect.arrayContaining(before));
  expect(listMembers(db).map(({ email }) => email)).not.toContain(other.email);

  expect(importStaff(from, dir, { ...BY, extend: true }).extended).toEqual([sam.email]);
  expect(listMembers(db).find(({ name }) => name === "Samuel").worlds).toEqual([worldIdOf(from), "other"].sort());
});

test("a second import brings what the world's console did meanwhile", () => {
  const [old, { dir, db }] = [open(releasedFolder("2")), open()];
  const worldId = worldIdOf(old.dir);
  importStaff(old.dir, dir, BY);
  for (const { id } of pageWaitingRequests(old.db, null).rows) changeRequest(old.db, id, { state: "rejected" });
  note(old.db, worldId, "late");

  expect(pageWaitingRequests(db, null).rows).not.toEqual([]);
  expect(importStaff(old.dir, dir, BY).added).toMatchObject({ requests: 0, notes: 1, auditRows: 1 });
  expect([pageWaitingRequests(db, null).rows, verifyStaff(dir).problems]).toEqual([[], []]);
});

test("an import brings back nobody whom either file has erased", () => {
  const [old, { dir, db }] = [open(releasedFolder("2")), open()];
  const worldId = worldIdOf(old.dir);
  const erasure = (playerId, name) => ({ playerId, tick: 9e6, timeMs: Date.now(), ...digestNames([name]) });
  for (const playerId of ["here", "there"]) note(old.db, worldId, playerId);
  addWaiting(old.db, { worldId, playerId: "here", playerName: "Marrowgate" });
  addWaiting(old.db, { worldId, playerId: "there", playerName: "Quillfeather" });
  applyErasures(db, worldId, [erasure("here", "Marrowgate")]);
  importStaff(old.dir, dir, BY);
  applyErasures(old.db, worldId, [erasure("there", "Quillfeather")]);
  importStaff(old.dir, dir, BY);

  expect(JSON.stringify(contentsOf(dir))).not.toMatch(/Marrowgate|Quillfeather|Watch them/);
  expect(verifyStaff(dir).problems).toEqual([]);
});

test.each([
  [
    "a changed audit row",
    "fails `sexton verify`",
    (from) => query(dataFiles(from).staff, "update audit set actor = 'X' returning id"),
  ],
  ["a file that isn't SQLite", "is damaged", (from) => writeFileSync(dataFiles(from).staff, "text ".repeat(200))],
  ["no staff file", "There is no", (from) => rmSync(dataFiles(from).staff)],
  ["a file that doesn't name its world", "--world", (from) => rmSync(dataFiles(from).world)],
  [
    "a second open request for a death",
    "both open",
    (from, db) => {
      for (const each of [open(from).db, db]) addWaiting(each, { worldId: worldIdOf(from), deathId: "death_999" });
    },
  ],
])("%s is refused, and nothing is imported", (_name, message, spoil) => {
  const [from, { dir, db }] = [releasedFolder("2"), open()];
  spoil(from, db);
  const before = contentsOf(dir);
  expect(() => importStaff(from, dir, BY)).toThrow(message);
  expect(contentsOf(dir)).toEqual(before);
});

test("a file is not imported into itself, nor as two worlds, and a changed imported row is found", () => {
  const [from, { dir }] = [withoutItsWorld("1"), open()];
  expect(() => importStaff(dir, dir, BY)).toThrow("own file");
  importStaff(from, dir, { ...BY, worldId: "alder" });
  expect(() => importStaff(from, dir, { ...BY, worldId: "birch" })).toThrow("already here");
  rowsOf(dir, "update audit set reason = 'X' where origin ->> 'id' = 1 returning id");
  expect(verifyStaff(dir).problems).toContainEqual(expect.stringContaining("not the row that was imported"));
});

test("a released file takes its folder's world for good, and one that was moved first can't serve a fleet", () => {
  const { dir, db } = open(releasedFolder("2"));
  const worlds =
    "select world_id as id from requests union select world_id from notes union select world_id from audit";
  expect([rowsOf(dir, worlds), verifyStaff(dir).problems]).toEqual([[{ id: worldIdOf(dir) }], []]);
  expect(() => refuseUnclaimedRecords(db)).not.toThrow();
  db.$client.exec("update audit set world_id = 'other' where id = 1");
  expect(verifyStaff(dir).problems).toEqual(["staff audit log: row 1 was moved to another world"]);

  expect(() => refuseUnclaimedRecords(open(withoutItsWorld("2")).db)).toThrow("sexton staff import");
});

test("a console's folder is backed up, restored and verified, and one that has lost its world is not", async () => {
  const [dir, restored, backup] = [scratchDir(), scratchDir(), join(scratchDir(), "backup")];
  importStaff(releasedFolder("2"), dir, BY);
  for (const args of [
    ["backup", backup, "--data", dir],
    ["backup", "restore", backup, "--data", restored],
    ["verify", "--data", restored],
  ])
    expect(await sexton(args)).toMatchObject({ status: 0, stdout: expect.stringContaining("staff file") });
  expect(contentsOf(restored)).toEqual(contentsOf(dir));

  writeFileSync(dataFiles(dir).tokens, "{}");
  expect(await sexton(["verify", "--data", dir])).toMatchObject({ status: 1 });
});
