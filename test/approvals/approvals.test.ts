import { MAX_STACK } from "@sexton/protocol";
import { closingAfter, connect, dataFiles } from "@sexton/sqlite";
import { verifyStaffAudit } from "@sexton/staff";
import { describe, expect, test, vi } from "vitest";
import { action, sharedRig, sharks, WILDERNESS } from "./rig.ts";

const rig = sharedRig();

const restoring = (deathId, count, minted = 0) =>
  action({ deathId, items: sharks(count), maxMinted: minted ? sharks(minted) : [] });
const restore = (...args) => rig.sam.approvals.restore(restoring(...args));
const approve = (admin, { id }) => admin.approvals.approve({ id, reason: "Checked" });
const stateOf = async ({ id }) => (await rig.sam.approvals.request({ id })).state;

describe("a restore", () => {
  test("under the limit is delivered at once, under the member's name and ticket", async () => {
    const { playerId, deathId } = await rig.die(12);
    const request = await rig.sam.approvals.restore({ ...restoring(deathId, 12), ticket: " T-1 " });
    expect(request).toMatchObject({ state: "delivered", value: 9600, heldUp: null, sent: { moved: sharks(12) } });
    expect(await rig.worker.client.audit({ playerId })).toMatchObject([{ actor: "Sam", ticket: "T-1" }]);
  });

  test("sent many times at once delivers once, and a changed one under its id is not run", async () => {
    const { deathId } = await rig.die(10);
    const input = restoring(deathId, 2);
    const answers = await Promise.all([1, 2, 3].map(() => rig.sam.approvals.restore(input)));
    expect(new Set(answers.map(({ id, state }) => `${id} ${state}`))).toEqual(new Set([`${answers[0].id} delivered`]));
    await expect(rig.sam.approvals.restore({ ...input, items: sharks(3) })).rejects.toThrow(
      "earlier attempt did arrive",
    );
    expect(rig.restored(deathId)).toBe(2);
  });

  test("says what waits in the delivery, and why", async () => {
    const { playerId, deathId } = await rig.die(3);
    await rig.worker.ok({ type: "player.leave", playerId });
    expect((await restore(deathId, 3)).heldUp).toMatchObject({ items: sharks(3), obstacle: "offline" });
  });

  test("never mints what was on the ground when it was previewed", async () => {
    const thief = await rig.join();
    const { deathId } = await rig.die(5, { thief });
    rig.line.beforeNextCommand = () => rig.pickUp(thief, deathId, 1);
    await expect(restore(deathId, 5)).rejects.toThrow("Nothing was restored");
    await expect(restore(deathId, 5)).rejects.toThrow("no longer be restored as previewed");
    expect(rig.restored(deathId)).toBe(0);
  });

  test("with the worker down is refused, and doesn't go out later", async () => {
    const { deathId } = await rig.die(2);
    rig.line.cut = "everything";
    await expect(restore(deathId, 2)).rejects.toThrow("can't be sent");
    rig.line.cut = undefined;
    await rig.sendAll();
    expect(rig.restored(deathId)).toBe(0);
  });

  test("of more than a full stack is delivered whole", async () => {
    const playerId = await rig.join();
    const grant = { type: "item.grant", playerId, itemId: "bronze_arrow", quantity: MAX_STACK };
    const equip = { type: "item.equip", playerId, itemId: "bronze_arrow" };
    const { deathId } = await rig.worker.ok(grant, equip, grant, {
      type: "player.kill",
      playerId,
      position: WILDERNESS,
    });
    const items = [{ itemId: "bronze_arrow", quantity: 2 * MAX_STACK }];
    await approve(rig.ada, await rig.sam.approvals.restore(action({ deathId, items, maxMinted: [] })));
    expect(rig.held(playerId, "bronze_arrow")).toBe(2 * MAX_STACK);
  });
});

describe("the limit for 24 hours", () => {
  async function twoDeaths() {
    const { playerId, deathId } = await rig.die(7);
    return [deathId, (await rig.die(7, { playerId })).deathId];
  }

  test("holds the part of a split restore that passes it, until a day has gone by", async () => {
    const { deathId } = await rig.die(20);
    expect((await restore(deathId, 6)).state).toBe("delivered");
    expect((await restore(deathId, 6)).state).toBe("delivered");
    const third = await restore(deathId, 1);
    expect(third).toMatchObject({ state: "waiting", grounds: ["threshold"] });

    await rig.sam.approvals.withdraw({ id: third.id, reason: "Tomorrow" });
    const tomorrow = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 24 * 60 * 60 * 1000);
    const { allowance } = await rig.sam.approvals.restoreOptions({ deathId }).finally(() => tomorrow.mockRestore());
    expect(allowance.used).toBe(0);
  });

  test("holds one of two restores that are sent at once", async () => {
    const requests = await Promise.all((await twoDeaths()).map((deathId) => restore(deathId, 7)));
    expect(requests.map(({ state }) => state).sort()).toEqual(["delivered", "waiting"]);
  });

  test("counts a restore that was made through the API", async () => {
    const [first, second] = await twoDeaths();
    await rig.worker.ok({ type: "staff.restore", deathId: first, actor: "a script", reason: "Lag" });
    expect((await restore(second, 7)).state).toBe("waiting");
  });

  test.each(["commands", "answers"])("counts once a restore left open by lost %s, which then finishes", async (cut) => {
    const [first, second] = await twoDeaths();
    rig.line.cut = cut;
    const lost = await restore(first, 7);
    expect(lost.state).toBe("sending");
    expect(await restore(second, 7)).toMatchObject({ state: "waiting", review: { allowance: { used: 5600 } } });

    rig.line.cut = undefined;
    await rig.sendAll();
    expect([await stateOf(lost), rig.restored(first), rig.restored(second)]).toEqual(["delivered", 7, 0]);
  });
});

describe("a request for approval", () => {
  const compensate = (caller, playerId) => caller.approvals.compensate(action({ playerId, items: sharks(1) }));

  test("is needed to mint, and only another admin can give it", async () => {
    const thief = await rig.join();
    const { playerId, deathId } = await rig.die(1, { thief });
    await rig.pickUp(thief, deathId, 1);
    const request = await rig.ada.approvals.restore(restoring(deathId, 1, 1));
    expect(request).toMatchObject({ state: "waiting", grounds: ["mints"], review: { takers: [{ playerId: thief }] } });

    await expect(approve(rig.ada, request)).rejects.toThrow("another admin must approve");
    await expect(approve(rig.sam, request)).rejects.toThrow("needs the admin role");
    expect(rig.held(playerId)).toBe(0);
    await approve(rig.alan, request);
    expect(rig.held(playerId)).toBe(1);
    expect(await rig.worker.client.audit({ playerId })).toMatchObject([{ actor: "Ada", approvedBy: "Alan" }]);
    expect(rig.staffAudit("requestId", request.id)).toEqual([
      "approval.request Ada",
      "approval.approve Ada own_request",
      "approval.approve Alan",
    ]);
  });

  test("keeps a second one from being made for its death", async () => {
    const { deathId } = await rig.die(20);
    await restore(deathId, 13);
    await expect(restore(deathId, 1)).rejects.toThrow("is still open");
  });

  test("delivers only what is still there, though the world changes up to the last moment", async () => {
    const thief = await rig.join();
    const { deathId } = await rig.die(20, { thief });
    const request = await restore(deathId, 18);
    await rig.pickUp(thief, deathId, 5);
    expect((await rig.ada.approvals.request(request)).review.plan).toMatchObject({ moved: sharks(15), minted: [] });

    rig.line.beforeNextCommand = () => rig.pickUp(thief, deathId, 1);
    await approve(rig.ada, request);
    await rig.sendAll();
    expect([await stateOf(request), rig.restored(deathId)]).toEqual(["delivered", 14]);
  });

  test("lapses when nothing is left of it", async () => {
    const { playerId, deathId } = await rig.die(13);
    const request = await restore(deathId, 13);
    await rig.pickUp(playerId, deathId, 13);
    expect((await approve(rig.ada, request)).state).toBe("failed");
    expect(rig.held(playerId)).toBe(13);
  });

  test("approved by two admins at once delivers once", async () => {
    const playerId = await rig.join();
    const request = await compensate(rig.sam, playerId);
    const answers = await Promise.allSettled([approve(rig.ada, request), approve(rig.alan, request)]);
    expect(answers.flatMap(({ reason }) => reason?.message ?? [])).toEqual([
      expect.stringContaining("already approved"),
    ]);
    expect(rig.held(playerId)).toBe(1);
  });

  test("whose answer was lost delivers once, even after the worker has forgotten the command", async () => {
    const playerId = await rig.join();
    const request = await compensate(rig.sam, playerId);
    rig.line.cut = "answers";
    expect((await approve(rig.ada, request)).state).toBe("sending");

    await rig.worker.stop();
    closingAfter(connect(dataFiles(rig.worker.dataDir).world), (db) => db.$client.exec("delete from command_ids"));
    await rig.worker.launch();
    rig.line.cut = undefined;
    expect((await approve(rig.ada, request)).state).toBe("delivered");
    expect(rig.held(playerId)).toBe(1);
  });

  test("can be made with the worker down, but stays waiting until it is back", async () => {
    const playerId = await rig.join();
    rig.line.cut = "everything";
    const request = await compensate(rig.sam, playerId);
    await expect(approve(rig.ada, request)).rejects.toThrow("can't be sent");
    expect(await stateOf(request)).toBe("waiting");
  });

  test("that is rejected or withdrawn leaves the queue for good", async () => {
    const playerId = await rig.join();
    const [rejected, withdrawn] = [await compensate(rig.sam, playerId), await compensate(rig.sam, playerId)];
    const waiting = await rig.sam.approvals.count();
    await rig.ada.approvals.reject({ id: rejected.id, reason: "No proof" });
    await expect(rig.ada.approvals.withdraw({ id: withdrawn.id, reason: "No" })).rejects.toThrow("Only Sam");
    await rig.sam.approvals.withdraw({ id: withdrawn.id, reason: "Found it" });

    await expect(approve(rig.alan, rejected)).rejects.toThrow("already rejected by Ada");
    await expect(approve(rig.alan, withdrawn)).rejects.toThrow("already withdrawn by Sam");
    expect([rig.held(playerId), await rig.sam.approvals.count()]).toEqual([0, waiting - 2]);
    expect(rig.staffAudit("requestId", rejected.id)).toEqual(["approval.request Sam", "approval.reject Ada"]);
    expect(verifyStaffAudit(rig.worker.dataDir).problems).toEqual([]);
  });

  test("for an item that doesn't exist is refused", async () => {
    const input = action({ playerId: await rig.join(), items: [{ itemId: "unicorn", quantity: 1 }] });
    await expect(rig.sam.approvals.compensate(input)).rejects.toThrow("There is no item unicorn");
  });
});

test("a note sent twice is kept once, and notes page from the newest", async () => {
  const playerId = await rig.join();
  for (let number = 1; number <= 11; number++) {
    const note = action({ playerId, text: `Note ${number}` });
    await rig.sam.approvals.addNote(note);
    await rig.sam.approvals.addNote(note);
  }
  const { rows, nextCursor } = await rig.sam.approvals.notes({ playerId });
  expect(rows[0]).toMatchObject({ author: "Sam", text: "Note 11" });
  expect((await rig.sam.approvals.notes({ playerId, cursor: nextCursor })).rows).toMatchObject([{ text: "Note 1" }]);
});
