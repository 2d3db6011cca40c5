// A backup copies the staff file and then the world, so the world can be ahead. Here the staff file is put back alone.
import { randomUUID } from "node:crypto";
import { writeTogether } from "@sexton/sqlite";
import { changeRequest, readRequest } from "@sexton/staff/requests";
import { describe, expect, test } from "vitest";
import { sendNext } from "../../apps/console/src/approvals/background";
import { STAFF } from "../harness/index.ts";
import { action, sharedRig, sharks } from "./rig.ts";

const rig = sharedRig();

const approve = (admin, { id }) => admin.approvals.approve({ id, reason: "Checked" });
const view = ({ id }) => rig.sam.approvals.request({ id });
const restore = (deathId, count) => rig.sam.approvals.restore(action({ deathId, items: sharks(count), maxMinted: [] }));
const compensate = (playerId) => rig.sam.approvals.compensate(action({ playerId, items: sharks(1) }));

/** Gives a function that puts the requests back as they are now. */
function copyRequests() {
  const { staffDb } = rig.app;
  staffDb.$client.exec("drop table if exists temp.copy; create temp table copy as select * from requests");
  return () =>
    writeTogether(staffDb, () => staffDb.$client.exec("delete from requests; insert into requests select * from copy"));
}

async function paidButWaiting() {
  const request = await compensate(await rig.join());
  const putBack = copyRequests();
  await approve(rig.ada, request);
  putBack();
  return request;
}

describe("a request that the world has paid, but that still waits", () => {
  test.each(["ada", "alan"])("says so, and pays nothing more when %s approves it", async (admin) => {
    const request = await paidButWaiting();
    expect(await view(request)).toMatchObject({ state: "waiting", review: { paid: { approvedBy: "Ada" } } });
    expect(await approve(rig[admin], request)).toMatchObject({ state: "delivered", approvedBy: "Ada" });
    expect(rig.held(request.playerId)).toBe(1);
  });

  test.each([
    ["reject", "alan", "Alan"],
    ["withdraw", "sam", "Sam"],
  ])("is marked as delivered by an attempt to %s it", async (verb, member, name) => {
    const request = await paidButWaiting();
    await expect(rig[member].approvals[verb]({ id: request.id, reason: "No" })).rejects.toThrow("was delivered");
    expect(await view(request)).toMatchObject({ state: "delivered", closedBy: null, sent: { minted: sharks(1) } });
    expect(rig.staffAudit("requestId", request.id).slice(-2)).toEqual([
      "approval.settle",
      `approval.${verb} ${name} already_delivered`,
    ]);
  });

  test("doesn't give more of a death that has more to give", async () => {
    const { deathId } = await rig.die(27);
    const request = await restore(deathId, 13);
    const putBack = copyRequests();
    await approve(rig.ada, request);
    putBack();
    expect(await approve(rig.alan, request)).toMatchObject({ state: "delivered", sent: { moved: sharks(13) } });
    expect(rig.restored(deathId)).toBe(13);
  });
});

test.each(["waiting", "sending"])(
  "a request paid at its second attempt and put back to %s counts once",
  async (state) => {
    const thief = await rig.join();
    const { deathId } = await rig.die(20, { thief });
    const request = await restore(deathId, 20);
    let putBack = copyRequests();
    rig.line.beforeNextCommand = () => {
      if (state === "sending") putBack = copyRequests();
      return rig.pickUp(thief, deathId, 1);
    };
    await approve(rig.ada, request);
    await rig.sendAll();
    putBack();

    expect((await rig.sam.approvals.restoreOptions({ deathId })).allowance.used).toBe(19 * 800);
    await approve(rig.ada, request);
    expect(await view(request)).toMatchObject({ state: "delivered", value: 19 * 800 });
    expect(rig.restored(deathId)).toBe(19);
  },
);

test("a new request that gets the number of a lost one is paid, and the lost one's form sent again is not", async () => {
  const playerId = await rig.join();
  const putBack = copyRequests();
  const form = action({ playerId, items: sharks(1) });
  const lost = await approve(rig.ada, await rig.sam.approvals.compensate(form));
  putBack();
  expect(await approve(rig.ada, await compensate(playerId))).toMatchObject({ id: lost.id, state: "delivered" });
  expect((await rig.sam.approvals.compensate(form)).state).toBe("delivered");
  expect(rig.held(playerId)).toBe(2);
});

describe("an incident's death that the world has paid, but that is still in line", () => {
  async function paidButQueued() {
    const fromMs = (await rig.app.reader.world.status()).timeMs + 1;
    const death = await rig.die(7);
    const window = { fromMs, toMs: Number.MAX_SAFE_INTEGER, zones: [] };
    const { id } = await rig.ada.incidents.start(action({ ...window, seen: { deaths: 1, value: 5600 } }));
    const putBack = copyRequests();
    await sendNext(rig.app);
    await rig.worker.ok({ type: "staff.reclaim", deathId: death.deathId, ...STAFF });
    putBack();
    return { id, ...death };
  }
  const delivered = async (id) => (await rig.sam.incidents.incident({ id })).tally.delivered;

  test("is neither paid again nor held over the limit by its own payment", async () => {
    const { id, playerId } = await paidButQueued();
    await rig.sendAll();
    expect([await delivered(id), rig.held(playerId)]).toEqual([{ deaths: 1, value: 5600 }, 0]);
  });

  test("is not withdrawn by a stop", async () => {
    const { id } = await paidButQueued();
    await expect(rig.alan.incidents.stop({ id, reason: "Enough" })).rejects.toThrow("nothing to stop");
    expect((await delivered(id)).deaths).toBe(1);
  });
});

describe("a payment under a random id, as the first release made them,", () => {
  const signed = () => ({ id: randomUUID(), actor: "Sam", reason: "Lag", approvedBy: "Ada" });
  const pay = async (playerId, fields = {}) => {
    const command = { type: "staff.compensate", playerId, items: sharks(1), ...signed(), ...fields };
    await rig.worker.ok(command);
    return command.id;
  };

  test("settles one of two requests that are alike, and the other is paid", async () => {
    const playerId = await rig.join();
    const twins = [await compensate(playerId), await compensate(playerId)];
    const commandId = await pay(playerId);
    for (const request of twins) await approve(rig.alan, request);
    expect([readRequest(rig.app.staffDb, twins[0].id).commandId, rig.held(playerId)]).toEqual([commandId, 2]);
  });

  test("settles a restore", async () => {
    const { deathId } = await rig.die(27);
    const request = await restore(deathId, 13);
    await rig.worker.ok({ type: "staff.restore", deathId, items: sharks(13), ...signed() });
    await approve(rig.alan, request);
    expect(rig.restored(deathId)).toBe(13);
  });

  test("settles nothing if it is earlier, differs, or is another request's", async () => {
    const playerId = await rig.join();
    await pay(playerId);
    const [other, request] = [await compensate(playerId), await compensate(playerId)];
    changeRequest(rig.app.staffDb, other.id, { state: "delivered", commandId: await pay(playerId) });
    const differences = [
      { actor: "Sue" },
      { reason: "Bug" },
      { ticket: "T" },
      { approvedBy: undefined },
      { id: "mine" },
    ];
    for (const fields of [...differences, { items: sharks(2) }]) await pay(playerId, fields);
    const before = rig.held(playerId);
    await approve(rig.alan, request);
    expect(rig.held(playerId)).toBe(before + 1);
  });
});
