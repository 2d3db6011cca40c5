import { addRequest, changeRequest } from "@sexton/staff/requests";
import { addEndpoint, EVENT_TYPES, pageDeliveries } from "@sexton/staff/webhooks";
import { expect, test } from "vitest";
import { followErasures } from "../../apps/console/src/server/erasures";
import { messageOf } from "../../apps/console/src/webhooks/wording";
import { action, sharedRig, sharks } from "../approvals/rig.ts";
import { STAFF, until } from "../harness/index.ts";

const rig = sharedRig();

/** Gives a way to read what has been stored since, oldest first. Nothing in this file sends. */
function listen(events = EVENT_TYPES) {
  const settings = { name: crypto.randomUUID(), format: "standard", url: "https://a.example/", events, worlds: null };
  const { id } = addEndpoint(rig.app.staffDb, settings, { actor: "Ada" });
  return () => pageDeliveries(rig.app.staffDb, [id]).rows.toReversed();
}
const titles = (heard) => heard().map((event) => messageOf(event).title.replace(/ \d+/, ""));
const compensate = (playerId, fields = {}) =>
  rig.sam.approvals.compensate(action({ playerId, items: sharks(2), ...fields }));

test("a request tells once that it waits, and once of each way out", async () => {
  const [heard, decisions] = [listen(), listen(["request.decided"])];
  const playerId = await rig.join();
  const form = action({ ticket: "T-1" });
  const approved = await compensate(playerId, form);
  await compensate(playerId, form);
  await expect(rig.sam.approvals.approve(action({ id: approved.id }))).rejects.toThrow();
  for (const _ of [1, 2]) await rig.ada.approvals.approve(action({ id: approved.id, reason: "Fair" }));
  await rig.alan.approvals.reject(action({ id: (await compensate(playerId)).id }));
  await rig.sam.approvals.withdraw(action({ id: (await compensate(playerId)).id }));

  const waits = "waits for approval";
  expect(titles(heard)).toEqual(
    [waits, "was approved", "is done", waits, "was rejected", waits, "was withdrawn"].map(
      (end) => `Compensation ${end}`,
    ),
  );
  expect(decisions().map(({ data }) => data.decidedBy)).toEqual(["Ada", "Alan", "Sam"]);
  expect(decisions()[0]).toMatchObject({
    worldId: rig.app.worldId,
    data: { requestId: approved.id, playerId, ticket: "T-1", note: "Fair", items: sharks(2), value: 1600 },
  });
});

test("a restore that needs no approval never waits, and one of which nothing is left fails", async () => {
  const heard = listen();
  const restore = async ({ deathId }, count) =>
    rig.sam.approvals.restore(action({ deathId, items: sharks(count), maxMinted: [] }));
  await restore(await rig.die(1), 1);
  const death = await rig.die(13);
  const { id } = await restore(death, 13);
  await rig.worker.ok({ type: "staff.restore", deathId: death.deathId, ...STAFF });
  await rig.ada.approvals.approve(action({ id }));
  expect(titles(heard)).toEqual(
    ["is done", "waits for approval", "was approved", "failed"].map((end) => `Restore ${end}`),
  );
});

async function runIncident(counts) {
  const fromMs = (await rig.app.reader.world.status()).timeMs + 1;
  await until("a new millisecond", () => Date.now() > fromMs);
  for (const count of counts) await rig.die(count);
  const { window, totals } = await rig.ada.incidents.preview({ fromMs, toMs: Number.MAX_SAFE_INTEGER, zones: [] });
  const seen = { deaths: totals.included, value: totals.value };
  const { id } = await rig.ada.incidents.start(action({ ...window, seen }));
  await rig.sendAll();
  return { id, seen };
}

test("an incident speaks for its restores, however many wait", async () => {
  const heard = listen();
  await rig.alan.incidents.approve(action(await runIncident([1, 13, 14, 2])));
  await rig.sendAll();
  await rig.alan.incidents.stop(action({ id: (await runIncident([1, 13])).id }));
  expect(heard().map(({ type, data }) => [type, data.deaths, data.decidedBy ?? data.delivered])).toEqual([
    ["incident.started", 4, undefined],
    ["incident.waiting", 4, undefined],
    ["incident.approved", 2, "Alan"],
    ["incident.finished", 4, 4],
    ["incident.started", 2, undefined],
    ["incident.waiting", 2, undefined],
    ["incident.stopped", 1, "Alan"],
  ]);
});

test("what an import brings is not news", async () => {
  const { id, intentId, ...request } = changeRequest(rig.app.staffDb, (await compensate(await rig.join())).id, {
    ticket: null,
  });
  const heard = listen();
  const imported = addRequest(rig.app.staffDb, { ...request, formerId: 9 });
  changeRequest(rig.app.staffDb, imported.id, { state: "rejected", formerId: 9 });
  expect(heard()).toEqual([]);
  await rig.ada.approvals.reject(action({ id }));
  expect(titles(heard)).toEqual(["Compensation was rejected"]);
});

test("erasing a player takes their name out of stored events, those about others too", async () => {
  const heard = listen();
  await rig.worker.ok(
    { type: "player.join", playerId: "p9", name: "Wrenna" },
    { type: "player.leave", playerId: "p9" },
  );
  const { id } = await compensate("p9", { reason: "Wrenna lagged", ticket: "wrenna-1" });
  await rig.ada.approvals.reject(action({ id, reason: "Wrenna didn't" }));
  await compensate(await rig.join(), { reason: "Robbed by Wrenna" });
  expect(JSON.stringify(heard()).match(/wrenna/gi)).toHaveLength(8);
  await rig.worker.ok({ type: "staff.erasePlayer", playerId: "p9", ...STAFF });
  await followErasures(rig.app);
  expect(JSON.stringify(heard())).not.toMatch(/wrenna/i);
  expect(heard()[2].data.reason).toBe("Robbed by [erased]");
});
