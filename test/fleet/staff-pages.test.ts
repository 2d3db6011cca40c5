// The console's procedures about a fleet, over real workers and readers.
import { listCallBacks } from "@sexton/staff/requests";
import { afterAll, expect, test } from "vitest";
import { carryOn } from "../../apps/console/src/fleet/background";
import { retryCallBacks } from "../../apps/console/src/fleet/call-backs";
import { respondWithMetrics } from "../../apps/console/src/fleet/metrics";
import { troublesOf } from "../../apps/console/src/fleet/troubles";
import { openTestFleet } from "../../apps/console/src/frame/testing";
import { STAFF, STAFF_TOKEN, TestFleet, until } from "../harness/index.ts";

const fleet = await TestFleet.start(["alder", "birch"]);
const [alder, birch] = fleet.machines;
const app = openTestFleet(fleet.worldsFile, {
  SEXTON_STAFF_TOKEN: STAFF_TOKEN,
  SEXTON_PUBLIC_URL: "https://staff.example.com",
});
const ada = await app.signIn("admin", "Ada");
const limited = await app.signIn("admin", "Lim", ["alder"]);
afterAll(async () => {
  app.close();
  await fleet.stop();
});

const join = (world, playerId, items = {}) =>
  world.worker.ok(
    { type: "player.join", playerId, name: playerId },
    ...Object.entries(items).map(([itemId, quantity]) => ({ type: "item.grant", playerId, itemId, quantity })),
  );
const give = (world, from, to, quantity) =>
  world.worker.ok({ type: "item.exchange", reason: "trade", moves: [{ from, to, itemId: "coins", quantity }] });
const die = (world, playerId) =>
  world.worker.ok({ type: "player.kill", playerId }, { type: "player.respawn", playerId });

async function leave(world, playerId, toWorld) {
  const left = await world.worker.ok(
    { type: "player.leave", playerId },
    { type: "player.transferOut", playerId, toWorld },
  );
  return left.transfer;
}

async function hop(playerId, from, to) {
  const transfer = await leave(from, playerId, to.id);
  await to.worker.ok({ type: "player.transferIn", transfer }, { type: "player.join", playerId });
}

const whereIs = async (playerId, who = ada) => (await who.fleet.fleet.whereabouts({ playerId })).characters[0];
const endsOf = ({ ends }) =>
  Object.fromEntries(ends.map(({ state, place, value }) => [`${state} ${place.worldId} ${place.id}`, value]));
const historyOf = async (world, playerId) => (await ada.in(world.id).support.itemHistory({ playerId })).rows;
const metrics = async () => (await respondWithMetrics(app, new Headers({ host: "10.0.0.7:4600" }))).text();
const callBack = (playerId, more = {}) =>
  ada.fleet.fleet.callBack({
    playerId,
    home: "alder",
    hop: 1,
    fromWorld: "alder",
    toWorld: "birch",
    reason: "Stuck",
    ...more,
  });

test("a search ranks all worlds together, and finds a character once, where it lives", async () => {
  await join(alder, "Old Rowan");
  await join(alder, "Rowan");
  await die(alder, "Rowan");
  await hop("Rowan", alder, birch);
  await die(birch, "Rowan");
  await join(alder, "Rowanne");

  const hits = ({ players }) => players.map(({ name, worldId, awayTo }) => [name, worldId, awayTo]);
  const found = await ada.fleet.support.search({ text: "rowan" });
  expect(hits(found)).toEqual([
    ["Rowan", "birch", undefined],
    ["Rowanne", "alder", undefined],
    ["Old Rowan", "alder", undefined],
  ]);
  expect(found.deaths.map(({ worldId }) => worldId)).toEqual(["birch", "alder"]);
  expect(hits(await limited.fleet.support.search({ text: "rowan" }))[0]).toEqual(["Rowan", "alder", "birch"]);

  const { records } = await ada.in("birch").support.search({ text: "death_1" });
  expect(records.map(({ worldId }) => worldId)).toEqual(["birch", "alder"]);
});

test("deaths and hops page across worlds with none lost or repeated, within the member's worlds", async () => {
  await join(alder, "nomad");
  for (const [from, to] of [
    [alder, birch],
    [birch, alder],
    [alder, birch],
    [birch, alder],
  ]) {
    await die(from, "nomad");
    await die(from, "nomad");
    await hop("nomad", from, to);
  }
  async function all(list, cursor?) {
    const { rows, nextCursor } = await list({ playerId: "nomad", cursor });
    return nextCursor === null ? rows : [...rows, ...(await all(list, nextCursor))];
  }
  const deaths = await all(ada.fleet.fleet.deaths);
  expect(deaths.map(({ worldId }) => worldId[0]).join("")).toBe("bbaabbaa");
  expect(new Set(deaths.map(({ worldId, deathId }) => worldId + deathId)).size).toBe(8);
  expect((await all(ada.fleet.fleet.hops)).map(({ hop, kind }) => `${hop} ${kind}`)).toEqual(
    [4, 3, 2, 1].flatMap((hop) => [`${hop} arrived`, `${hop} left`]),
  );

  for (const list of [limited.fleet.fleet.deaths, limited.fleet.fleet.hops])
    expect((await all(list)).map(({ worldId }) => worldId)).toEqual(Array(4).fill("alder"));
  expect(await whereIs("Rowan", limited)).toMatchObject({ worldId: "birch", reach: "closed" });
  await expect(limited.fleet.fleet.health({ worldId: "birch" })).rejects.toThrow("leaves out birch");
});

test("a trace goes through hops there and back, first in, first out, and history links both ends", async () => {
  await join(alder, "victim", { coins: 50 });
  await join(alder, "mule", { coins: 100 });
  await join(alder, "friend");
  await join(birch, "fence");
  await give(alder, "victim", "mule", 50);
  await hop("mule", alder, birch);
  await give(birch, "mule", "fence", 120);
  await hop("mule", birch, alder);
  await give(alder, "mule", "friend", 10);
  await leave(alder, "friend", "birch");

  const start = { player: "victim", from: 0 };
  const trace = await ada.in("alder").ledger.trace(start);
  expect(endsOf(trace)).toEqual({ "held birch fence": 20, "held alder mule": 20, "between alder hop": 10 });
  // Each step starts where an earlier one ended, so the diagram is one piece.
  const reached = new Set(trace.flows.map(({ to }) => to.key));
  expect(trace.flows.filter(({ from }) => !reached.has(from.key)).map(({ from }) => from.id)).toEqual(["victim"]);

  const inBirch = await ada.in("birch").ledger.trace({ ...start, origin: "alder" });
  expect(inBirch).toMatchObject({ ends: trace.ends, worldId: "birch", knowsVictim: false });
  expect(endsOf(await limited.in("alder").ledger.trace(start))).toEqual({ "unread alder hop": 50 });
  await expect(limited.in("alder").ledger.trace({ ...start, origin: "birch" })).rejects.toThrow("leaves out birch");
  expect((await ada.in("birch").ledger.trace({ player: "mule", from: 0 })).value).toBe(120);

  const departure = (await historyOf(alder, "mule")).find(({ activity }) => activity === "hopped_out");
  const arrival = (await historyOf(birch, "mule")).at(-1);
  expect([departure.crossing.worldId, arrival.crossing.worldId]).toEqual(["birch", "alder"]);
  expect(await ada.in("birch").ledger.crossing(departure.crossing.id)).toBe(arrival.entryId);
  expect(await ada.in("alder").ledger.crossing(arrival.crossing.id)).toBe(departure.entryId);

  expect(await callBack("friend")).toEqual({ outcome: "called_back" });
  expect(endsOf(await ada.in("alder").ledger.trace(start))).toMatchObject({ "held alder friend": 10 });
  expect((await historyOf(alder, "friend"))[0]).toMatchObject({
    activity: "called_back",
    crossing: { calledBack: true },
  });
});

test("what is delivered to an away player is shown as waiting, and is then carried on and traced", async () => {
  const items = [{ itemId: "coins", quantity: 7 }];
  await alder.worker.ok({ type: "staff.compensate", playerId: "Rowan", items, ...STAFF, approvedBy: "Alan" });
  const waiting = async () => (await ada.fleet.fleet.whereabouts({ playerId: "Rowan" })).waiting;
  expect(await waiting()).toMatchObject([{ worldId: "alder", items }]);
  await carryOn(app);
  expect(await waiting()).toEqual([]);
  expect(await metrics()).toContain("sexton_fleet_parcels_carried_total 1");

  const [sent, compensated] = await historyOf(alder, "Rowan");
  expect(sent).toMatchObject({ activity: "parcel_out", crossing: { worldId: "birch" } });
  const trace = await ada.in("alder").ledger.trace({ transaction: compensated.entryId });
  expect(endsOf(trace)).toEqual({ "held birch Rowan": 7 });
});

test("a call-back acts only on the hop that was shown, and needs an admin's word for an unlisted world", async () => {
  await join(alder, "quick", { coins: 5 });
  await hop("quick", alder, birch);
  await expect(callBack("quick")).rejects.toMatchObject({ code: "CONFLICT" });
  await expect(callBack("quick", { toWorld: "nowhere", confirmNoSuchWorld: true })).rejects.toMatchObject({
    code: "CONFLICT",
  });
  expect(await whereIs("quick")).toMatchObject({ state: "in", worldId: "birch" });

  await join(alder, "lost", { coins: 5 });
  await leave(alder, "lost", "typo");
  expect(await whereIs("lost")).toMatchObject({ state: "between", reach: "unlisted", fromWorld: "alder" });
  await expect(callBack("lost", { toWorld: "typo" })).rejects.toMatchObject({ code: "CONFLICT" });
  await callBack("lost", { toWorld: "typo", confirmNoSuchWorld: true });
  expect(await whereIs("lost")).toMatchObject({ state: "in", worldId: "alder", hop: 2 });
  expect(listCallBacks(app.staffDb)).toEqual([]);
});

test("a world that is down is named by every result that lacks it, and a call-back waits for it", async () => {
  await join(alder, "stuck", { coins: 5 });
  await leave(alder, "stuck", "birch");
  await birch.stop();

  const lacksBirch = { missing: [{ worldId: "birch", kind: "down" }] };
  expect(await ada.fleet.support.search({ text: "stuck" })).toMatchObject({
    players: [{ awayTo: "birch" }],
    ...lacksBirch,
  });
  expect(await ada.fleet.fleet.deaths({ playerId: "nomad" })).toMatchObject(lacksBirch);
  expect(await ada.in("alder").ledger.trace({ player: "victim", from: 0 })).toMatchObject(lacksBirch);
  expect(troublesOf(await ada.fleet.fleet.health({ worldId: "birch" }))).toMatchObject([{ label: "Down" }]);
  expect(await metrics()).toContain('sexton_fleet_world_up{world="birch",part="reader"} 0');
  const check = await ada.fleet.fleet.check();
  expect(check).toMatchObject(lacksBirch);
  expect(await metrics()).toContain("sexton_fleet_check_last_success_timestamp_seconds 0");
  await expect(ada.fleet.fleet.mend({ stakes: check.stakes, reason: "Try" })).rejects.toThrow("can't be reached");

  expect(await callBack("stuck")).toMatchObject({ outcome: "waiting" });
  await retryCallBacks(app);
  expect(await whereIs("stuck")).toMatchObject({ reach: "silent", callBack: { actor: "Ada" } });
  await birch.launch();
  await until("the call-back", () => retryCallBacks(app).then(() => listCallBacks(app.staffDb).length === 0));
  expect(await whereIs("stuck")).toMatchObject({ state: "in", worldId: "alder", callBack: null });
});

test("after a restore the check names the stale copy, and a mend acts only on the findings that were shown", async () => {
  await join(alder, "twin", { coins: 30 });
  const backup = await alder.backUp();
  await give(alder, "twin", "mule", 12);
  await hop("twin", alder, birch);
  const before = await ada.fleet.fleet.check();
  expect(before).toMatchObject({ ok: true, findings: { total: 0 } });
  await alder.restore(backup);

  await expect(ada.fleet.fleet.mend({ stakes: before.stakes, reason: "Old page" })).rejects.toThrow("have changed");
  const check = await ada.fleet.fleet.lastCheck();
  expect(check).toMatchObject({
    fenced: [{ worldId: "alder" }],
    findings: { rows: [{ playerId: "twin", kind: "two" }] },
    differences: { rows: [{ items: [{ itemId: "coins", inCopy: 30, inTransfer: 18 }] }] },
  });
  expect(await whereIs("twin")).toMatchObject({ state: "two", worldId: "birch" });
  const alarmed = await metrics();
  expect(alarmed).toContain('sexton_fleet_check_findings{kind="in_two_worlds"} 1');
  expect(alarmed).toContain('sexton_fleet_world_fenced{world="alder"} 1');
  expect(alarmed).not.toContain("twin");

  expect(await ada.fleet.fleet.mend({ stakes: check.stakes, reason: "Restored" })).toMatchObject({ lifted: ["alder"] });
  expect(await ada.fleet.fleet.lastCheck()).toMatchObject({ ok: true });
  expect(await metrics()).toContain('sexton_fleet_check_findings{kind="in_two_worlds"} 0');
  expect((await historyOf(alder, "twin"))[0]).toMatchObject({ activity: "retired", items: [{ quantity: 30 }] });
});

test.each([
  { host: "staff.example.com" },
  { host: "Staff.Example.com:443" },
  { "x-forwarded-host": "staff.example.com" },
])("metrics are not served at the public address (%j)", async (headers) =>
  expect((await respondWithMetrics(app, new Headers(headers))).status).toBe(404),
);
