// Confiscating, restoring from a taker, undoing a restore, and what is shown beside a request.
import { writeTogether } from "@sexton/sqlite";
import { describe, expect, test } from "vitest";
import { repeatsOf } from "../../apps/console/src/approvals/repeats";
import { STAFF } from "../harness/index.ts";
import { action, sharedRig, sharks } from "./rig.ts";

const rig = sharedRig();

const approve = ({ id }, fields = {}) => rig.alan.approvals.approve({ id, reason: "Checked", ...fields });
const view = ({ id }) => rig.sam.approvals.request({ id });
const from = (playerId, count) => ({ playerId, items: sharks(count) });
const confiscate = (takings, toPlayerId?) => rig.sam.approvals.confiscate(action({ takings, toPlayerId }));
const give = (playerId, quantity) => rig.worker.ok({ type: "item.grant", playerId, itemId: "shark", quantity });
const eat = (playerId, quantity) => rig.worker.ok({ type: "item.consume", playerId, itemId: "shark", quantity });
const restore = (deathId, count, fields = {}) =>
  rig.sam.approvals.restore(action({ deathId, items: sharks(count), maxMinted: [], ...fields }));
const optionsOf = (deathId) => rig.sam.approvals.restoreOptions({ deathId });
const held = (...playerIds) => playerIds.map((playerId) => rig.held(playerId));
const history = async (playerId) => (await rig.sam.support.itemHistory({ playerId })).rows.map((line) => line.activity);

async function holding(count) {
  const playerId = await rig.join();
  await give(playerId, count);
  return playerId;
}

async function robbed(count, taken) {
  const thief = await rig.join();
  const death = await rig.die(count, { thief });
  await rig.pickUp(thief, death.deathId, taken);
  return { ...death, thief };
}

describe("a confiscation", () => {
  test("waits for a second person, then takes all or nothing from each holder", async () => {
    const [one, other, victim] = [await holding(3), await holding(2), await rig.join()];
    const request = await confiscate([from(one, 3), from(other, 2)], victim);
    expect([request.state, ...held(one, other)]).toEqual(["waiting", 3, 2]);
    await eat(other, 1);
    expect(await approve(request)).toMatchObject({
      state: "delivered",
      value: 2400,
      sent: { takers: [from(one, 3)], refused: [{ playerId: other, code: "not_held" }] },
    });
    expect(held(one, other, victim)).toEqual([0, 1, 3]);
    expect([(await history(one))[0], await history(victim)]).toEqual(["taken_back", ["delivered", "returned"]]);
    for (const playerId of [one, other, victim])
      expect((await rig.sam.approvals.ofPlayer({ playerId })).rows).toMatchObject([{ id: request.id }]);
  });

  test("is refused for what isn't held, and for a holder who is the victim", async () => {
    const holder = await holding(1);
    await expect(confiscate([from(holder, 2)])).rejects.toThrow("Only 1");
    await expect(confiscate([from(holder, 1)], holder)).rejects.toThrow("both lose");
  });

  test("takes nothing from a holder whom the approver wasn't shown", async () => {
    const [one, other] = [await holding(1), await holding(1)];
    const request = await confiscate([from(one, 1), from(other, 1)]);
    await eat(other, 1);
    const { review } = await view(request);
    await give(other, 1);
    await approve(request, { shown: review.plan.takers });
    expect([...held(one, other), (await history(one))[0]]).toEqual([0, 1, "confiscated"]);
  });

  test("takes once when its answers are lost", async () => {
    const holder = await holding(4);
    const request = await confiscate([from(holder, 2)]);
    rig.line.cut = "answers";
    expect((await approve(request)).state).toBe("sending");
    rig.line.cut = undefined;
    await rig.sendAll();
    expect([(await view(request)).state, rig.held(holder)]).toEqual(["delivered", 2]);
  });

  test.each([
    ["approve", [2, 0]],
    ["reject", [2, 2]],
  ])("that a backup puts back half done takes nothing twice, if staff %s it", async (verb, left) => {
    const [one, other] = [await holding(4), await holding(2)];
    const request = await confiscate([from(one, 2), from(other, 2)]);
    const sqlite = rig.app.staffDb.$client;
    sqlite.exec("drop table if exists temp.copy; create temp table copy as select * from requests");
    await approve(request, { shown: [from(one, 2)] });
    writeTogether(rig.app.staffDb, () => sqlite.exec("delete from requests; insert into requests select * from copy"));
    expect((await view(request)).review).toMatchObject({ paid: null, takenAlready: [from(one, 2)] });
    const deciding = rig.ada.approvals[verb]({ id: request.id, reason: "Again" });
    await (verb === "reject" ? expect(deciding).rejects.toThrow("was delivered") : deciding);
    expect([(await view(request)).state, held(one, other)]).toEqual(["delivered", left]);
  });

  test("settles the victim's death, and shows on its timeline", async () => {
    const { playerId, deathId, thief } = await robbed(2, 2);
    await approve(await confiscate([from(thief, 2)], playerId));
    const { lines, steps } = await rig.sam.support.death({ deathId });
    expect(lines).toMatchObject([{ fate: "restored", how: "returned", by: { playerId: thief } }]);
    expect(steps.at(-1)).toMatchObject({ kind: "returned", items: sharks(2) });
    await expect(restore(deathId, 2, { maxMinted: sharks(2) })).rejects.toThrow("no longer");
  });
});

describe("a restore from a taker", () => {
  test("needs approval, mints nothing, and counts towards the victim's allowance alone", async () => {
    const { playerId, deathId, thief } = await robbed(3, 2);
    const request = await restore(deathId, 3, { takings: [from(thief, 2)] });
    expect(request).toMatchObject({ state: "waiting", grounds: ["from_taker"], holders: [{ playerId: thief }] });
    expect(await approve(request)).toMatchObject({ sent: { moved: sharks(3), minted: [], takers: [from(thief, 2)] } });
    expect(held(playerId, thief)).toEqual([3, 0]);
    const ofThief = await rig.die(1, { playerId: thief });
    const used = async (id) => (await optionsOf(id)).allowance.used;
    expect([await used(deathId), await used(ofThief.deathId)]).toEqual([2400, 0]);
    expect((await rig.sam.support.death({ deathId })).steps.filter(({ kind }) => kind === "staff")).toHaveLength(1);
    const { rows } = await rig.sam.support.itemActions({ playerId: thief });
    expect(rows).toMatchObject([{ tookAway: true, items: sharks(2) }]);
  });

  test("takes no more than was shown from a taker who picks up more before the tick", async () => {
    const { playerId, deathId, thief } = await robbed(3, 1);
    const request = await restore(deathId, 3, { takings: [from(thief, 1)] });
    rig.line.beforeNextCommand = () => rig.pickUp(thief, deathId, 1);
    await approve(request);
    await rig.sendAll();
    expect(held(playerId, thief)).toEqual([2, 1]);
  });
});

describe("undoing a restore", () => {
  test("takes part of the chosen one, once approved, and shows on its request", async () => {
    const { playerId, deathId } = await rig.die(5);
    await give(playerId, 4);
    const [first, second] = [await restore(deathId, 3), await restore(deathId, 2)];
    const { restoreId, since } = (await optionsOf(deathId)).restores[1];
    expect(await rig.sam.approvals.heldBefore({ playerId, itemIds: ["shark"], since })).toEqual(sharks(4));
    const reclaim = (count) => rig.ada.approvals.reclaim(action({ deathId, restoreId, items: sharks(count) }));
    await expect(reclaim(4)).rejects.toThrow("doesn't hold");
    const request = await reclaim(2);
    expect(rig.held(playerId)).toBe(9);
    await approve(request);
    expect(rig.held(playerId)).toBe(7);
    expect((await optionsOf(deathId)).restores).toMatchObject([{ items: sharks(2) }, { items: sharks(1) }]);
    expect([(await view(first)).reclaims, (await view(second)).reclaims]).toMatchObject([[{ items: sharks(2) }], []]);
  });

  test("is not offered for what a cleared lock delivered, which isn't shown as restored", async () => {
    const { playerId, deathId } = await rig.die(10, { zoneType: "SAFE_AREA" });
    await rig.worker.ok({ type: "staff.clearLock", deathId, ...STAFF });
    expect((await optionsOf(deathId)).restores).toEqual([]);
    const asking = action({ deathId, restoreId: null, items: sharks(1) });
    await expect(rig.ada.approvals.reclaim(asking)).rejects.toThrow("doesn't hold");
    const [{ fates }] = (await rig.sam.support.playerDeaths({ playerId })).rows;
    expect(fates.filter((fate) => fate !== "kept")).toEqual(["delivered"]);
  });
});

test("a rejection stays on the death's page, and keeps it out of an incident", async () => {
  const fromMs = (await rig.app.reader.world.status()).timeMs + 1;
  const { deathId } = await rig.die(13);
  await rig.ada.approvals.reject({ id: (await restore(deathId, 13)).id, reason: "No lag" });
  expect(await rig.sam.approvals.ofDeath({ deathId })).toMatchObject([{ state: "rejected", closingNote: "No lag" }]);
  const { totals } = await rig.sam.incidents.preview({ fromMs, toMs: Number.MAX_SAFE_INTEGER, zones: [] });
  expect(totals).toMatchObject({ included: 0, rejected: 1 });
});

test("a ticket is found however it is typed, and a request that repeats its payment is known", async () => {
  const playerId = await rig.join();
  const request = await rig.sam.approvals.compensate(action({ playerId, items: sharks(1), ticket: "#Zd-77" }));
  await approve(request);
  const found = await rig.sam.approvals.ofTicket({ text: " zd-77" });
  expect(found.requests).toMatchObject([{ id: request.id }]);
  expect(found.auditRows.map((row) => row.action).sort()).toEqual([
    "approval.approve",
    "approval.request",
    "staff.compensate",
  ]);
  const [payment] = (await rig.sam.approvals.paidTo({ playerId })).payments;
  expect(repeatsOf(payment, { ticket: "ZD-77", items: [] })).toEqual({ ticket: true, items: false });
  expect(repeatsOf(payment, { ticket: null, items: sharks(5) })).toEqual({ ticket: false, items: true });
});

test("a forced respawn or the end of a duel acts only on what its dialog showed", async () => {
  const earlier = await rig.die(1);
  const [dead, one, other] = [await rig.join(), await rig.join(), await rig.join()];
  await rig.worker.ok({ type: "duel.start", playerIds: [one, other] });
  await rig.worker.ok({ type: "player.leave", playerId: dead }, { type: "player.kill", playerId: dead });
  const changed = { cause: { code: "preview_changed" } };
  await expect(rig.sam.live.forceRespawn(action({ playerId: dead, deathId: earlier.deathId }))).rejects.toMatchObject(
    changed,
  );
  await expect(rig.sam.live.endDuel(action({ playerId: one, opponentId: dead }))).rejects.toMatchObject(changed);
});
