// Units that have their own data and id.
import { expect, test } from "vitest";
import { summaryOf } from "../../apps/console/src/approvals/wording";
import { action, sharedRig, WILDERNESS } from "./rig.ts";

const rig = sharedRig();

/** Worth 800, like any other shark. */
const unit = (instanceId) => ({ itemId: "shark", quantity: 1, instanceId });
const restore = (deathId, items, maxMinted = []) => rig.sam.approvals.restore(action({ deathId, items, maxMinted }));
const approve = ({ id }) => rig.ada.approvals.approve({ id, reason: "Checked" });
const inventoryOf = async (playerId) => (await rig.worker.client.player(playerId)).inventory;
let deaths = 0;

/** A death that drops one plain shark, and one for each of these weights. */
async function dieWith(weights, killerId = undefined) {
  const playerId = await rig.join();
  const grant = { type: "item.grant", playerId, itemId: "shark", quantity: 1 };
  await rig.worker.ok(...weights.map((weight) => ({ ...grant, data: { weight } })), grant);
  const ids = (await inventoryOf(playerId)).flatMap(({ instanceId }) => instanceId ?? []);
  const position = { ...WILDERNESS, z: ++deaths };
  const { deathId } = await rig.worker.ok({ type: "player.kill", playerId, position, killerId });
  await rig.worker.ok({ type: "player.respawn", playerId });
  const { items } = await rig.worker.client.pile(position);
  return { playerId, deathId, ids, entityOf: (id) => items.find(({ instanceId }) => instanceId === id).entityId };
}

test("a chosen unit comes back with its id and data, and no other in its place", async () => {
  const { playerId, deathId, ids } = await dieWith([1, 2]);
  const form = action({ deathId, items: [unit(ids[1])], maxMinted: [] });
  expect(await rig.sam.approvals.restore(form)).toMatchObject({ value: 800, sent: { moved: [unit(ids[1])] } });
  expect(await inventoryOf(playerId)).toMatchObject([{ instanceId: ids[1], data: { weight: 2 } }]);

  await expect(rig.sam.approvals.restore({ ...form, items: [unit(ids[0])] })).rejects.toThrow("earlier attempt did");
  await expect(restore(deathId, [unit(ids[1])])).rejects.toThrow("no longer be restored");
  await expect(restore(deathId, [{ itemId: "shark", quantity: 2 }])).rejects.toThrow("no longer be restored");
});

test("each unit counts towards the limit, and one that is taken meanwhile is left out, not minted", async () => {
  const thief = await rig.join();
  const { playerId, deathId, ids, entityOf } = await dieWith([...Array(13).keys()], thief);
  const request = await restore(deathId, ids.map(unit));
  expect(request).toMatchObject({ state: "waiting", grounds: ["threshold"], value: 13 * 800 });
  await rig.worker.ok({ type: "item.pickup", playerId: thief, entityId: entityOf(ids[0]) });
  await approve(request);
  expect((await inventoryOf(playerId)).map(({ instanceId }) => instanceId)).toEqual(ids.slice(1));
  expect((await rig.sam.approvals.restoreOptions({ deathId })).allowance.used).toBe(12 * 800);
});

test("a minted copy is told by its own id and its original's, and a reclaim takes the copy", async () => {
  const thief = await rig.join();
  const { playerId, deathId, ids, entityOf } = await dieWith([7], thief);
  const [original] = ids;
  await rig.worker.ok(
    { type: "item.pickup", playerId: thief, entityId: entityOf(original) },
    { type: "player.leave", playerId },
  );
  const delivered = await approve(await restore(deathId, [unit(original)], [unit(original)]));
  const [copy] = (await rig.worker.client.player(playerId)).delivery;
  expect(copy.instanceId).not.toBe(original);
  expect(summaryOf(delivered)).toContain(`log in:\n- Shark (weight: 7, id ${copy.instanceId}, a copy of ${original})`);
  const [{ restoreId, items }] = (await rig.sam.approvals.restoreOptions({ deathId })).restores;
  expect(items).toMatchObject([{ ...copy, copyOf: original }]);

  const reclaim = await rig.alan.approvals.reclaim(action({ deathId, restoreId, items }));
  expect((await approve(reclaim)).sent.moved).toMatchObject([copy]);
  expect([rig.held(playerId), rig.held(thief)]).toEqual([0, 1]);
});

test("an incident restores each unit, also one that the game removed from the ground", async () => {
  const fromMs = Date.now();
  const { playerId, ids, entityOf } = await dieWith([1, 2]);
  await rig.worker.ok({ type: "ground.remove", entityId: entityOf(ids[0]) });
  const { window, totals } = await rig.ada.incidents.preview({ fromMs, toMs: Number.MAX_SAFE_INTEGER, zones: [] });
  expect(totals).toMatchObject({ movedValue: 1600, recreatedValue: 800 });
  await rig.ada.incidents.start(action({ ...window, seen: { deaths: 1, value: 2400 } }));
  await rig.sendAll();
  expect((await inventoryOf(playerId)).map(({ instanceId }) => instanceId).sort()).toEqual([...ids, undefined].sort());
});

test("a compensation can't name a unit", async () => {
  const input = action({ playerId: await rig.join(), items: [unit("some-id")] });
  await expect(rig.sam.approvals.compensate(input)).rejects.toThrow("only be restored from its death");
});
