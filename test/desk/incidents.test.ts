import { expect, test } from "vitest";
import { carryOn } from "../../apps/console/src/approvals/courier";
import { STAFF, until } from "../harness/index.ts";
import { action, sharedDesk, sharks, WILDERNESS } from "./open-desk.ts";

const desk = sharedDesk();

/** Previews the window in which `happen` runs. */
async function during(happen, zones = []) {
  const fromMs = desk.app.worldFile.open().meta.timeMs + 1;
  await until("a new millisecond", () => Date.now() > fromMs);
  const made = await happen();
  return { made, ...(await desk.ada.incidents.preview({ fromMs, toMs: Number.MAX_SAFE_INTEGER, zones })) };
}
const starting = ({ window, totals }) => action({ ...window, seen: { deaths: totals.included, value: totals.value } });
const start = (preview) => desk.ada.incidents.start(starting(preview));

async function manyDeaths(count) {
  const playerIds = Array.from({ length: count }, () => crypto.randomUUID());
  await desk.worker.ok(
    ...playerIds.flatMap((playerId, index) => [
      { type: "player.join", playerId },
      { type: "item.grant", playerId, itemId: "shark", quantity: 2 },
      { type: "player.kill", playerId, position: { ...WILDERNESS, x: 101 + (index % 100), z: 55 } },
    ]),
  );
  return playerIds;
}

test("an incident never mints, and leaves out test deaths, reclaims and open requests", async () => {
  const preview = await during(async () => {
    const thief = await desk.join();
    const robbed = await desk.die(5, { thief });
    await desk.pickUp(thief, robbed.deathId, 2);
    const reclaimed = await desk.die(1);
    await desk.worker.ok({ type: "staff.restore", deathId: reclaimed.deathId, ...STAFF });
    await desk.ada.approvals.reclaim(action({ deathId: reclaimed.deathId }));
    const asked = await desk.die(13);
    await desk.sam.approvals.restore(action({ deathId: asked.deathId, items: sharks(13), maxMinted: [] }));
    await desk.worker.ok({ type: "staff.testDeath", loadout: sharks(4), position: WILDERNESS, ...STAFF });
    return [robbed, reclaimed, asked];
  });
  expect(preview.rows.map(({ verdict }) => verdict)).toEqual(["restore", "reclaimed", "open_request"]);
  expect(preview.totals).toMatchObject({ included: 1, value: 2400, takenValue: 1600 });
  await start(preview);
  await desk.runCourier();
  expect(preview.made.map(({ playerId }) => desk.held(playerId))).toEqual([3, 0, 0]);
});

test("an incident keeps to its zones, and to the deaths that were previewed", async () => {
  const preview = await during(
    async () => [await desk.die(5, { zoneType: "SAFE_AREA" }), await desk.die(5)],
    ["WILDERNESS"],
  );
  await until("a new millisecond", () => Date.now() > preview.window.toMs);
  const late = await desk.die(5);
  await expect(start({ ...preview, window: { ...preview.window, zones: [] } })).rejects.toThrow("more to restore");
  await start(preview);
  await desk.runCourier();
  expect([...preview.made, late].map(({ deathId }) => desk.restored(deathId))).toEqual([0, 5, 0]);
});

test("an incident started twice, whose commands and answers are lost on the way, pays everyone once", async () => {
  const preview = await during(() => manyDeaths(160));
  const input = starting(preview);
  const { id } = await desk.ada.incidents.start(input);
  expect((await desk.ada.incidents.start(input)).id).toBe(id);
  await expect(start(preview)).rejects.toThrow("anything left to restore");

  for (const cut of [undefined, "answers", undefined, "commands", "commands"]) {
    desk.line.cut = cut;
    await carryOn(desk.app);
  }
  expect(await desk.sam.incidents.incident({ id })).toMatchObject({ toDo: 60 });
  desk.line.cut = undefined;
  await Promise.all([desk.runCourier(), desk.runCourier()]);

  expect((await desk.sam.incidents.incident({ id })).tally.delivered).toEqual({ deaths: 160, value: 160 * 1600 });
  expect(preview.made.filter((playerId) => desk.held(playerId) !== 2)).toEqual([]);
});

test("a death that takes its player over the limit waits for a second admin", async () => {
  const preview = await during(async () => {
    const first = await desk.die(7);
    return [first, await desk.die(7, { playerId: first.playerId })];
  });
  expect(preview.rows.map(({ verdict }) => verdict)).toEqual(["restore", "approval"]);
  const { id } = await start(preview);
  await desk.runCourier();
  const { playerId } = preview.made[0];
  expect(desk.held(playerId)).toBe(7);

  const approval = { id, reason: "Checked", seen: { deaths: 1, value: 5600 } };
  await expect(desk.ada.incidents.approve(approval)).rejects.toThrow("another admin must approve");
  await desk.alan.incidents.approve(approval);
  await desk.runCourier();
  expect(desk.held(playerId)).toBe(14);
  expect(desk.staffAudit("incidentId", id)).toEqual([
    "incident.start Ada",
    "approval.request Ada",
    "incident.approve Ada own_request",
    "incident.approve Alan",
  ]);
});

test("a stopped incident sends nothing more, and a new one takes up the rest", async () => {
  const preview = await during(() => manyDeaths(60));
  const { id } = await start(preview);
  await carryOn(desk.app);
  await desk.alan.incidents.stop({ id, reason: "Wrong window" });
  await desk.runCourier();
  expect((await desk.sam.incidents.players({ id, state: "withdrawn" })).rows).toHaveLength(10);
  expect(preview.made.filter((playerId) => desk.held(playerId) === 0)).toHaveLength(10);
  expect((await desk.ada.incidents.preview(preview.window)).totals).toMatchObject({ deaths: 60, included: 10 });
});

test("an incident can't be started with the worker down", async () => {
  const preview = await during(() => desk.die(1));
  desk.line.cut = "everything";
  await expect(start(preview)).rejects.toThrow("can't be sent");
});
