// One console over two real worlds, in which the same death ids stand for different deaths.
import { join } from "node:path";
import { restoreBackup, writeStaffBackup } from "@sexton/db";
import { countUnits } from "@sexton/sim";
import { verifyStaff } from "@sexton/staff";
import { importStaff } from "@sexton/staff/import";
import { findForgottenRequests } from "@sexton/staff/requests";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { sendNext } from "../../apps/console/src/approvals/background";
import { openTestConsole, openTestFleet } from "../../apps/console/src/frame/testing";
import { erasePending } from "../../apps/console/src/personal/erasing";
import { respondWithExport } from "../../apps/console/src/personal/export";
import { STAFF, STAFF_TOKEN, scratchDir, TestFleet } from "../harness/index.ts";
import { action, sharks, THRESHOLD, WILDERNESS } from "./rig.ts";

const ENV = { SEXTON_STAFF_TOKEN: STAFF_TOKEN, SEXTON_APPROVAL_THRESHOLD: String(THRESHOLD) };
const CHECKED = { reason: "Checked" };

let [fleet, app, sam, ada, birchAdmin] = [];
beforeAll(async () => {
  fleet = await TestFleet.start(["alder", "birch"]);
  app = openTestFleet(fleet.worldsFile, ENV);
  sam = await app.signIn("support", "Sam");
  ada = await app.signIn("admin", "Ada");
  birchAdmin = await app.signIn("admin", "Bea", ["birch"]);
});
afterAll(async () => {
  app.close();
  await fleet.stop();
});

const workerOf = (worldId) => fleet.machine(worldId).worker;
const arrive = (worldId, playerId, name?) =>
  workerOf(worldId).ok({ type: "player.join", playerId, name }, { type: "player.leave", playerId });

async function die(worldId, playerId, quantity) {
  const { deathId } = await workerOf(worldId).ok(
    { type: "player.join", playerId },
    { type: "item.grant", playerId, itemId: "shark", quantity },
    { type: "player.kill", playerId, position: WILDERNESS },
  );
  await workerOf(worldId).ok({ type: "player.respawn", playerId }, { type: "player.leave", playerId });
  return deathId;
}

async function held(worldId, playerId) {
  const { inventory, delivery } = await workerOf(worldId).client.player(playerId);
  return countUnits([...inventory, ...delivery], "shark");
}

const restoring = (deathId, count) => action({ deathId, items: sharks(count), maxMinted: [] });
const compensate = (caller, playerId, fields = {}) =>
  caller.approvals.compensate(action({ playerId, items: sharks(1), ...fields }));

function openOtherConsole(env = {}) {
  const other = openTestFleet(fleet.worldsFile, { ...ENV, ...env });
  onTestFinished(() => other.close());
  return other;
}

test("one queue holds both worlds' requests for one death id, and each is decided only in its own world", async () => {
  const [deathId, twinId] = [await die("alder", "twin", 20), await die("birch", "twin", 20)];
  expect(twinId).toBe(deathId);
  const form = restoring(deathId, 20);
  const ofAlder = await sam.in("alder").approvals.restore(form);
  await expect(sam.in("birch").approvals.restore(form)).rejects.toThrow("did arrive");
  const ofBirch = await sam.in("birch").approvals.restore(restoring(deathId, 15));

  const queue = async (member) => (await member.fleet.approvals.waiting({})).rows.map(({ worldId }) => worldId);
  expect([await queue(ada), await queue(birchAdmin)]).toEqual([["alder", "birch"], ["birch"]]);
  expect(await birchAdmin.fleet.approvals.count()).toBe(1);
  const decision = { id: ofAlder.id, ...CHECKED };
  await expect(birchAdmin.in("alder").approvals.approve(decision)).rejects.toMatchObject({ code: "FORBIDDEN" });
  for (const verb of ["request", "approve", "reject"])
    await expect(birchAdmin.in("birch").approvals[verb](decision)).rejects.toMatchObject({ code: "NOT_FOUND" });

  await birchAdmin.in("birch").approvals.approve({ id: ofBirch.id, ...CHECKED });
  expect([await held("alder", "twin"), await held("birch", "twin")]).toEqual([0, 15]);
  await ada.in("alder").approvals.reject(decision);
  const { rows } = await birchAdmin.fleet.audit.entries({ player: "twin" });
  expect(new Set(rows.map(({ worldId }) => worldId))).toEqual(new Set(["birch"]));
  expect((await birchAdmin.fleet.approvals.decided({})).rows).toMatchObject([{ id: ofBirch.id }]);
});

test("a restore in one world counts towards the limit in another, and is among the earlier payments", async () => {
  await sam.in("alder").approvals.restore({ ...restoring(await die("alder", "both", 8), 8), ticket: "T-7" });
  const second = await sam.in("birch").approvals.restore(restoring(await die("birch", "both", 8), 8));
  expect(second).toMatchObject({ state: "waiting", grounds: ["threshold"] });

  const paidTo = async (member) => (await member.in("birch").approvals.paidTo({ playerId: "both" })).payments;
  expect([await paidTo(sam), await paidTo(birchAdmin)]).toMatchObject([[{ worldId: "alder", ticket: "T-7" }], []]);
  const found = async (member) => (await member.fleet.approvals.ofTicket({ text: "#t-7" })).requests;
  expect([await found(sam), await found(birchAdmin)]).toMatchObject([[{ worldId: "alder" }], []]);
});

test("a delivery to a player who has hopped says that it waits to be carried on", async () => {
  await arrive("alder", "gone");
  const request = await compensate(sam.in("alder"), "gone");
  await fleet.machine("alder").game.hop("gone", { toWorld: "birch", to: fleet.machine("birch").game });
  const delivered = await ada.in("alder").approvals.approve({ id: request.id, ...CHECKED });
  expect(delivered).toMatchObject({ state: "delivered", heldUp: { obstacle: "away", items: sharks(1) } });
});

test("a retired copy's death needs a second person, in an incident too", async () => {
  const fromMs = (await app.in("alder").reader.world.status()).timeMs + 1;
  const deathId = await die("alder", "stale", 2);
  const copy = { playerId: "stale", home: "alder", expectedHop: 0, hop: 1, toWorld: "birch" };
  await workerOf("alder").ok({ type: "staff.retireCopy", ...copy, ...STAFF });

  const window = { fromMs, toMs: Number.MAX_SAFE_INTEGER, zones: [] };
  const { rows, totals } = await ada.in("alder").incidents.preview(window);
  expect(rows).toMatchObject([{ deathId, verdict: "approval" }]);
  const { id } = await ada.in("alder").incidents.start(action({ ...window, seen: { deaths: 1, value: totals.value } }));
  await sendNext(app.in("alder"));
  expect(await ada.in("alder").approvals.ofDeath({ deathId })).toMatchObject([{ grounds: ["retired_copy"] }]);
  await expect(ada.in("birch").incidents.stop({ id, ...CHECKED })).rejects.toMatchObject({ code: "NOT_FOUND" });
  await ada.in("alder").incidents.stop({ id, ...CHECKED });

  const direct = await sam.in("alder").approvals.restore(restoring(deathId, 2));
  expect(direct).toMatchObject({ state: "waiting", grounds: ["retired_copy"] });
});

test("while a world is frozen the other's incident goes on, answers say what they lack, and an erasure waits", async () => {
  const windows = {};
  for (const worldId of ["alder", "birch"]) {
    const fromMs = (await app.in(worldId).reader.world.status()).timeMs + 1;
    await die(worldId, `lost-${worldId}`, 3);
    await arrive(worldId, "secret", "Marrowgate");
    await sam.in(worldId).approvals.addNote(action({ playerId: "secret", text: "A known cheat" }));
    windows[worldId] = { fromMs, toMs: Number.MAX_SAFE_INTEGER, zones: [], seen: { deaths: 1, value: 1e9 } };
  }
  for (const worldId of ["birch", "alder"]) await ada.in(worldId).incidents.start(action(windows[worldId]));
  const exported = async () => (await respondWithExport(await ada.context("alder"), "secret")).json();
  expect(await exported()).toMatchObject({
    worlds: [{ worldId: "alder" }, { worldId: "birch", player: { name: "Marrowgate" } }],
    notes: [{ worldId: "alder" }, { worldId: "birch" }],
  });

  fleet.machine("birch").freeze();
  onTestFinished(() => fleet.machine("birch").thaw());
  while (await sendNext(app.in("alder")));
  expect(await held("alder", "lost-alder")).toBe(3);
  const missing = [{ worldId: "birch" }];
  expect(await sam.fleet.approvals.paidTo({ playerId: "both" })).toMatchObject({ payments: { length: 1 }, missing });
  expect(await exported()).toMatchObject({ worldsRead: ["alder"], worldsMissing: missing });
  const erasing = action({ playerId: "secret", reason: "Marrowgate asked" });
  expect(await ada.in("alder").personal.erase(erasing)).toEqual({ pending: ["birch"] });
  expect((await sam.fleet.approvals.notes({ playerId: "secret" })).rows).toEqual([]);

  // As after a restart: all that is known of the erasure is in the staff file.
  const restarted = openOtherConsole({ SEXTON_DATA: app.settings.dataDir });
  const reader = await restarted.signIn("viewer", "Vi");
  expect(await reader.fleet.personal.pendingErasures({})).toMatchObject([{ worldId: "birch", playerId: "secret" }]);
  const ordered = await reader.in("alder").audit.entries({ action: "erasure.order" });
  expect(ordered.rows).toMatchObject([{ reason: "[erased] asked" }]);

  fleet.machine("birch").thaw();
  await workerOf("birch").ok({ type: "player.join", playerId: "secret" });
  await erasePending(restarted.in("birch"));
  expect(await reader.fleet.personal.pendingErasures({})).toMatchObject([{ why: "They are online there." }]);
  await workerOf("birch").ok({ type: "player.leave", playerId: "secret" });
  await erasePending(restarted.in("birch"));
  while (await sendNext(restarted.in("birch")));

  expect(await held("birch", "lost-birch")).toBe(3);
  expect(await reader.fleet.personal.pendingErasures({})).toEqual([]);
  expect(JSON.stringify(await exported())).not.toMatch(/marrowgate|cheat/i);
  expect(JSON.stringify(app.staffDb.$client.prepare("select * from erasure_orders").all())).not.toMatch(/marrowgate/i);
  expect(verifyStaff(app.settings.dataDir).problems).toEqual([]);
});

test("a player who is online in another world is erased nowhere", async () => {
  await arrive("alder", "busy", "Busy");
  await workerOf("birch").ok({ type: "player.join", playerId: "busy" });
  await expect(ada.in("alder").personal.erase(action({ playerId: "busy" }))).rejects.toThrow("online in birch");
  expect(await workerOf("alder").client.player("busy")).toMatchObject({ name: "Busy" });
});

test("a staff file that is restored to before an approval doesn't pay it again", async () => {
  await arrive("alder", "again");
  const { id } = await compensate(sam.in("alder"), "again");
  const [backup, SEXTON_DATA] = [join(scratchDir(), "staff.backup"), scratchDir()];
  writeStaffBackup(app.settings.dataDir, backup);
  await ada.in("alder").approvals.approve({ id, ...CHECKED });

  restoreBackup(backup, SEXTON_DATA);
  const alan = await openOtherConsole({ SEXTON_DATA }).signIn("admin", "Alan");
  expect(await alan.in("alder").approvals.approve({ id, ...CHECKED })).toMatchObject({ approvedBy: "Ada" });
  expect(await held("alder", "again")).toBe(1);
});

test("an imported request is paid once, whichever console goes on with it, and not on its asker's word", async () => {
  const { dataDir, url } = workerOf("birch");
  const old = openTestConsole({ ...ENV, SEXTON_DATA: dataDir, SEXTON_WORKER_URL: url });
  onTestFinished(() => old.close());
  const [asker, approver] = [await old.callerFor("admin", "Old Ada"), await old.callerFor("admin", "Olive")];
  old.staffDb.$client.exec("update members set email = 'ada@example.com' where name = 'Old Ada'");
  await arrive("birch", "owed");
  const [open, halfSent] = [await compensate(asker, "owed"), await compensate(asker, "owed")];
  await approver.approvals.approve({ id: halfSent.id, ...CHECKED });
  old.staffDb.$client.prepare("update requests set state = 'sending' where id = ?").run(halfSent.id);

  importStaff(dataDir, app.settings.dataDir, { actor: "Test" });
  const id = await ada.in("birch").approvals.renumbered({ kind: "request", id: open.id });
  await expect(ada.in("birch").approvals.approve({ id, ...CHECKED })).rejects.toThrow("another admin");
  await approver.approvals.approve({ id: open.id, ...CHECKED });
  await birchAdmin.in("birch").approvals.approve({ id, ...CHECKED });
  await Promise.all([sendNext(old), sendNext(app.in("birch"))]);

  expect(await held("birch", "owed")).toBe(2);
  const { rows } = await ada.fleet.approvals.ofPlayer({ playerId: "owed" });
  expect(rows).toMatchObject([{ state: "delivered" }, { state: "delivered", approvedBy: "Olive" }]);
});

test("a restored world's forgotten payments and confiscations are listed and not sent again, and its erasures are followed", async () => {
  await arrive("alder", "forgot");
  const deliver = async ({ id }) => (await ada.in("alder").approvals.approve({ id, ...CHECKED })).id;
  const takings = [{ playerId: "forgot", items: sharks(1) }];
  const giveAndTake = async () => [
    await deliver(await compensate(sam.in("alder"), "forgot", { items: sharks(2) })),
    await deliver(await sam.in("alder").approvals.confiscate(action({ takings }))),
  ];
  await giveAndTake();
  const backup = await fleet.machine("alder").backUp();
  const later = await giveAndTake();
  const forgotten = async () => (await findForgottenRequests(app.staffDb, app.worlds[0])).map(({ id }) => id);
  expect(await forgotten()).toEqual([]);
  await ada.in("alder").personal.erase(action({ playerId: "again" }));

  await fleet.machine("alder").restore(backup);
  await sendNext(app.in("alder"));
  expect([await forgotten(), await held("alder", "forgot")]).toEqual([later, 1]);

  // This erasure gets the number of the one that the world forgot.
  await sam.in("alder").approvals.addNote(action({ playerId: "forgot", text: "Paid twice?" }));
  await workerOf("alder").ok({ type: "staff.erasePlayer", playerId: "forgot", ...STAFF });
  await sam.in("alder").incidents.list({});
  expect((await sam.fleet.approvals.notes({ playerId: "forgot" })).rows).toEqual([]);
});
