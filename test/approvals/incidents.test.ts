import { expect, test } from "vitest";
import { sendNext } from "../../apps/console/src/approvals/background";
import { STAFF, until } from "../harness/index.ts";
import { action, sharedRig, sharks, WILDERNESS } from "./rig.ts";

const rig = sharedRig();

/** Previews the window in which `happen` runs. */
async function during(happen, zones = []) {
  const fromMs = (await rig.app.reader.world.status()).timeMs + 1;
  await until("a new millisecond", () => Date.now() > fromMs);
  const made = await happen();
  return { made, ...(await rig.ada.incidents.preview({ fromMs, toMs: Number.MAX_SAFE_INTEGER, zones })) };
}
const starting = ({ window, totals }) => action({ ...window, seen: { deaths: totals.included, value: totals.value } });
const start = (preview) => rig.ada.incidents.start(starting(preview));

async function manyDeaths(count) {
  const playerIds = Array.from({ length: count }, () => crypto.randomUUID());
  await rig.worker.ok(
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
    const thief = await rig.join();
    const robbed = await rig.die(5, { thief });
    await rig.pickUp(thief, robbed.deathId, 2);
    const reclaimed = await rig.die(1);
    await rig.worker.ok({ type: "staff.restore", deathId: reclaimed.deathId, ...STAFF });
    await rig.worker.ok({ type: "staff.reclaim", deathId: reclaimed.deathId, ...STAFF });
    const asked = await rig.die(13);
    await rig.sam.approvals.restore(action({ deathId: asked.deathId, items: sharks(13), maxMinted: [] }));
    await rig.worker.ok({ type: "staff.testDeath", loadout: sharks(4), position: WILDERNESS, ...STAFF });
    return [robbed, reclaimed, asked];
  });
  expect(preview.rows.map(({ verdict }) => verdict)).toEqual(["restore", "reclaimed", "open_request"]);
  expect(preview.totals).toMatchObject({ included: 1, value: 2400, takenValue: 1600 });
  await start(preview);
  await rig.sendAll();
  expect(preview.made.map(({ playerId }) => rig.held(playerId))).toEqual([3, 0, 0]);
});

test("an incident keeps to its zones, and to the deaths that were previewed", async () => {
  const preview = await during(
    async () => [await rig.die(5, { zoneType: "SAFE_AREA" }), await rig.die(5)],
    ["WILDERNESS"],
  );
  await until("a new millisecond", () => Date.now() > preview.window.toMs);
  const late = await rig.die(5);
  await expect(start({ ...preview, window: { ...preview.window, zones: [] } })).rejects.toThrow("more to restore");
  await start(preview);
  await rig.sendAll();
  expect([...preview.made, late].map(({ deathId }) => rig.restored(deathId))).toEqual([0, 5, 0]);
});

test("an incident started twice, whose commands and answers are lost on the way, pays everyone once", async () => {
  const preview = await during(() => manyDeaths(160));
  const input = starting(preview);
  const { id } = await rig.ada.incidents.start(input);
  expect((await rig.ada.incidents.start(input)).id).toBe(id);
  await expect(start(preview)).rejects.toThrow("anything left to restore");

  for (const cut of [undefined, "answers", undefined, "commands", "commands"]) {
    rig.line.cut = cut;
    await sendNext(rig.app);
  }
  expect(await rig.sam.incidents.incident({ id })).toMatchObject({ toDo: 60 });
  rig.line.cut = undefined;
  await Promise.all([rig.sendAll(), rig.sendAll()]);

  expect((await rig.sam.incidents.incident({ id })).tally.delivered).toEqual({ deaths: 160, value: 160 * 1600 });
  expect(preview.made.filter((playerId) => rig.held(playerId) !== 2)).toEqual([]);
});

test("a death that takes its player over the limit waits for a second admin", async () => {
  const preview = await during(async () => {
    const first = await rig.die(7);
    return [first, await rig.die(7, { playerId: first.playerId })];
  });
  expect(preview.rows.map(({ verdict }) => verdict)).toEqual(["restore", "approval"]);
  const { id } = await start(preview);
  await rig.sendAll();
  const { playerId } = preview.made[0];
  expect(rig.held(playerId)).toBe(7);

  const approval = { id, reason: "Checked", seen: { deaths: 1, value: 5600 } };
  await expect(rig.ada.incidents.approve(approval)).rejects.toThrow("another admin must approve");
  await rig.alan.incidents.approve(approval);
  await rig.sendAll();
  expect(rig.held(playerId)).toBe(14);
  expect(rig.staffAudit("incidentId", id)).toEqual([
    "incident.start Ada",
    "approval.request Ada",
    "incident.approve Ada own_request",
    "incident.approve Alan",
  ]);
});

test("a stopped incident sends nothing more, and a new one takes up the rest", async () => {
  const preview = await during(() => manyDeaths(60));
  const { id } = await start(preview);
  await sendNext(rig.app);
  await rig.alan.incidents.stop({ id, reason: "Wrong window" });
  await rig.sendAll();
  expect((await rig.sam.incidents.players({ id, state: "withdrawn" })).rows).toHaveLength(10);
  expect(preview.made.filter((playerId) => rig.held(playerId) === 0)).toHaveLength(10);
  expect((await rig.ada.incidents.preview(preview.window)).totals).toMatchObject({ deaths: 60, included: 10 });
});

test("an incident can't be started with the worker down", async () => {
  const preview = await during(() => rig.die(1));
  rig.line.cut = "everything";
  await expect(start(preview)).rejects.toThrow("can't be sent");
});
