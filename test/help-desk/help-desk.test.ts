// The help-desk API over two real worlds.
import { join } from "node:path";
import { restoreBackup, writeStaffBackup } from "@sexton/db";
import { countUnits } from "@sexton/sim";
import { searchStaffAudit } from "@sexton/staff";
import { revokeKey } from "@sexton/staff/keys";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { sendNext } from "../../apps/console/src/approvals/background";
import { openTestFleet } from "../../apps/console/src/frame/testing";
import { openTestHelpDesk } from "../../apps/console/src/help-desk/testing";
import { action, sharks, THRESHOLD, WILDERNESS } from "../approvals/rig.ts";
import { STAFF_TOKEN, scratchDir, TestFleet, until } from "../harness/index.ts";

const SITE = "https://console.example.com";
const ENV = { SEXTON_STAFF_TOKEN: STAFF_TOKEN, SEXTON_APPROVAL_THRESHOLD: `${THRESHOLD}`, SEXTON_PUBLIC_URL: SITE };
const RESTORES = "/worlds/alder/restores";

let [fleet, app, desk, document, zendesk, ada, alan] = [];
beforeAll(async () => {
  fleet = await TestFleet.start(["alder", "birch"]);
  app = openTestFleet(fleet.worldsFile, ENV);
  desk = openTestHelpDesk(app);
  document = (await desk.call("GET", "/api/v1/openapi.json")).body;
  zendesk = desk.addKey({ name: "zendesk" }, "Ada");
  [ada, alan] = [(await app.signIn("admin", "Ada")).in("alder"), (await app.signIn("admin", "Alan")).in("alder")];
});
afterAll(async () => {
  app.close();
  await fleet.stop();
});

const workerOf = (worldId) => fleet.machine(worldId).worker;
const filing = (fields) => ({ reason: "Lag", ticket: "ZD-1", ...fields });
let tiles = 0;

async function die(playerId, quantity, worldId = "alder", killerId = undefined) {
  const { deathId } = await workerOf(worldId).ok(
    { type: "player.join", playerId },
    { type: "item.grant", playerId, itemId: "shark", quantity },
    { type: "player.kill", playerId, killerId, position: { ...WILDERNESS, z: ++tiles } },
  );
  await workerOf(worldId).ok({ type: "player.respawn", playerId });
  return deathId;
}

async function held(playerId) {
  const { inventory, delivery } = await workerOf("alder").client.player(playerId);
  return countUnits([...inventory, ...delivery], "shark");
}

/** Gives the answer's body, having checked it against the served document alone. */
async function documented(operationId, status, answering) {
  const { body, ...answer } = await answering;
  expect(answer.status, JSON.stringify(body)).toBe(status);
  const operation = Object.values(document.paths)
    .flatMap(Object.values)
    .find((each) => each.operationId === operationId);
  const { schema } = operation.responses[status].content["application/json"];
  const whole = JSON.stringify({ ...schema, $defs: document.components.schemas });
  z.fromJSONSchema(JSON.parse(whole.replaceAll("#/components/schemas/", "#/$defs/"))).parse(body);
  return body;
}
const restore = (status, fields, key?) =>
  documented("fileRestore", status, zendesk.post(RESTORES, filing(fields), key));
const read = ({ requestId }) => documented("getRequest", 200, zendesk.get(`/worlds/alder/requests/${requestId}`));

test("a player is found where they are now, with the deaths of every world that is the key's", async () => {
  for (let n = 0; n < 4; n++) await die("rover", 1);
  const left = await workerOf("alder").ok(
    { type: "player.leave", playerId: "rover" },
    { type: "player.transferOut", playerId: "rover", toWorld: "birch" },
  );
  const whereIs = async (tool) => (await documented("getPlayer", 200, tool.get("/players/rover"))).characters;
  expect(await whereIs(zendesk)).toEqual([{ home: "alder", state: "between", worldId: "birch" }]);
  await workerOf("birch").ok({ type: "player.transferIn", transfer: left.transfer });
  for (let n = 0; n < 3; n++) await die("rover", 1, "birch");

  expect(await whereIs(zendesk)).toEqual([{ home: "alder", state: "in", worldId: "birch" }]);
  expect(await documented("findPlayers", 200, zendesk.get("/players?query=ROV"))).toMatchObject({
    players: [{ playerId: "rover", worldId: "birch", awayTo: null, url: `${SITE}/w/birch/players/rover` }],
    missingWorlds: [],
  });
  const first = await documented("listDeaths", 200, zendesk.get("/players/rover/deaths"));
  const second = await documented("listDeaths", 200, zendesk.get(`/players/rover/deaths?cursor=${first.nextCursor}`));
  const deaths = [...first.deaths, ...second.deaths];
  expect(deaths.map(({ worldId }) => worldId[0]).join("")).toBe("bbbaaaa");
  expect([new Set(deaths.map(({ url }) => url)).size, second.nextCursor]).toEqual([7, null]);

  const limited = desk.addKey({ worlds: ["alder"] });
  expect((await documented("getKey", 200, limited.get("/key"))).worldIds).toEqual(["alder"]);
  expect(await whereIs(limited)).toEqual([{ home: "alder", state: "elsewhere", worldId: "birch" }]);
  expect((await limited.get("/players/rover")).body.records).toMatchObject([{ worldId: "alder", awayTo: "birch" }]);
  expect((await limited.get("/players/rover/deaths")).body.deaths).toHaveLength(4);
});

test("a death tells each item's fate, and what was taken is minted only when asked for and approved", async () => {
  await workerOf("alder").ok({ type: "player.join", playerId: "thief", name: "Thea" });
  const deathId = await die("robbed", 3, "alder", "thief");
  const [entityId] = (await workerOf("alder").client.death(deathId)).lock.groundItemIds;
  await workerOf("alder").ok({ type: "item.pickup", playerId: "thief", entityId });
  const thea = { playerId: "thief", name: "Thea", url: `${SITE}/w/alder/players/thief` };
  expect(await documented("getDeath", 200, zendesk.get(`/worlds/alder/deaths/${deathId}`))).toMatchObject({
    url: `${SITE}/w/alder/deaths/${deathId}`,
    killer: thea,
    items: [
      { itemId: "shark", quantity: 2, fate: "ground", takenBy: null },
      { itemId: "shark", quantity: 1, fate: "taken", takenBy: thea },
    ],
  });

  expect(await restore(409, { deathId, items: sharks(3) })).toEqual({
    code: "not_restorable",
    message: 'This death can give back 2 of "shark", and 3 were asked for. What other players took needs mintTaken.',
  });
  expect(await restore(201, { deathId })).toMatchObject({ state: "delivered", delivered: sharks(2) });
  expect((await restore(409, { deathId })).message).toContain("Nothing of this death is still lost");
  const minting = await restore(201, { deathId, mintTaken: true });
  expect(minting).toMatchObject({ state: "waiting", approvalReasons: ["mints"], asked: sharks(1), delivered: [] });
  expect((await restore(409, { deathId, mintTaken: true })).code).toBe("request_open");
  await alan.approvals.reject({ id: minting.requestId, reason: "A fair fight" });
  expect(await read(minting)).toMatchObject({ state: "rejected", note: "A fair fight" });
  expect(await held("robbed")).toBe(2);
});

test("a key's restores and a member's count towards one threshold, and the audit logs name the key", async () => {
  const deathId = await die("rich", 20);
  await alan.approvals.restore(action({ deathId, items: sharks(6), maxMinted: [] }));
  expect((await restore(201, { deathId, items: sharks(6) })).state).toBe("delivered");
  const over = await restore(201, { deathId, items: sharks(1), ticket: "ZD-2" });
  expect([over.state, over.approvalReasons, await held("rich")]).toEqual(["waiting", ["threshold"], 12]);
  expect((await alan.approvals.waiting({})).rows).toMatchObject([{ id: over.requestId, requestedBy: "zendesk (key)" }]);

  await alan.approvals.approve({ id: over.requestId, reason: "Checked" });
  expect(await read(over)).toMatchObject({ state: "delivered", approvedBy: "Alan", delivered: sharks(1) });
  expect(await app.in("alder").reader.audit.search({ ticket: "ZD-2", limit: 9 })).toMatchObject([
    { action: "staff.restore", actor: "zendesk (key)" },
  ]);
  expect(searchStaffAudit(app.staffDb, { ticket: "ZD-2", limit: 9 }, null)).toMatchObject([
    { action: "approval.approve", actor: "Alan" },
    { action: "approval.request", actor: "zendesk (key)" },
  ]);
});

test("whoever made a key can't approve what it filed, even once another has replaced it", async () => {
  await die("owed", 1);
  const body = filing({ playerId: "owed", items: sharks(2) });
  const compensate = (tool, key) =>
    documented("fileCompensation", 201, tool.post("/worlds/alder/compensations", body, key));
  const approve = (admin, { requestId }) => admin.approvals.approve({ id: requestId, reason: "Fine" });
  const old = desk.addKey({ name: "bot" }, "Ada");
  const byAdas = await compensate(old, "1");
  revokeKey(app.staffDb, old.key.id, { actor: "Alan" });
  await until("a later moment", () => Date.now() > Date.parse(byAdas.requestedAt));
  const replacement = desk.addKey({ name: "bot" }, "Alan");
  expect(await compensate(replacement, "1")).toEqual(byAdas);
  const byAlans = await compensate(replacement, "2");

  await expect(approve(ada, byAdas)).rejects.toThrow("You made the key that filed this");
  await expect(approve(alan, byAlans)).rejects.toThrow("You made the key that filed this");
  expect(await held("owed")).toBe(0);
  await Promise.all([approve(alan, byAdas), approve(ada, byAlans)]);
  expect(await held("owed")).toBe(4);
});

test("tries that race make one request, and only one of several bodies wins an Idempotency-Key", async () => {
  const deathId = await die("racer", 12);
  const same = await Promise.all([1, 2, 3, 4].map(() => restore(201, { deathId, items: sharks(2) }, "race")));
  expect([new Set(same.map(({ requestId }) => requestId)).size, await held("racer")]).toEqual([1, 2]);

  const rivals = await Promise.all(
    [1, 2, 3].map((count) =>
      zendesk.post("/worlds/alder/compensations", filing({ playerId: "racer", items: sharks(count) }), "rivals"),
    ),
  );
  expect(rivals.map(({ body }) => body.code ?? body.state).sort()).toEqual([
    "idempotency_conflict",
    "idempotency_conflict",
    "waiting",
  ]);
});

test("an Idempotency-Key is one key's, and stands for all that was asked", async () => {
  const deathId = await die("twice", 4);
  const asked = { deathId, items: sharks(1) };
  const first = await restore(201, asked, "one");
  for (const change of [{ items: undefined }, { reason: "Other" }, { ticket: "Other" }, { mintTaken: true }])
    expect((await restore(409, { ...asked, ...change }, "one")).code).toBe("idempotency_conflict");
  expect((await zendesk.post("/worlds/birch/restores", filing(asked), "one")).body.code).toBe("idempotency_conflict");

  const other = desk.addKey();
  expect((await other.post(RESTORES, filing(asked), "one")).body.requestId).toBe(first.requestId + 1);
  expect((await other.get(`/worlds/alder/requests/${first.requestId}`)).status).toBe(404);
  expect((await zendesk.get(`/worlds/birch/requests/${first.requestId}`)).status).toBe(404);
  expect(await held("twice")).toBe(2);
});

test("a repeat pays nothing more after the staff file has gone back to before the request", async () => {
  const deathId = await die("again", 6);
  const [backup, dataDir] = [join(scratchDir(), "staff.backup"), scratchDir()];
  writeStaffBackup(app.settings.dataDir, backup);
  await restore(201, { deathId, items: sharks(2) }, "before");
  restoreBackup(backup, dataDir);
  const restored = openTestFleet(fleet.worldsFile, { ...ENV, SEXTON_DATA: dataDir });
  onTestFinished(restored.close);
  revokeKey(restored.staffDb, zendesk.key.id, { actor: "Ada" });

  const tool = openTestHelpDesk(restored).addKey({ name: "zendesk" });
  const { body } = await tool.post(RESTORES, filing({ deathId, items: sharks(2) }), "before");
  expect([body.state, await held("again")]).toEqual(["delivered", 2]);
});

test("a request whose world falls silent once it is written down is told as sending, and is finished once", async () => {
  const deathId = await die("cut", 2);
  const { worker } = app.in("alder");
  const send = worker.send.bind(worker);
  vi.spyOn(worker, "send").mockImplementationOnce(async (command) => {
    const result = await send(command);
    await fleet.machine("alder").reader.stop();
    return result;
  });
  const filed = await restore(201, { deathId }, "cut");
  expect([filed.state, await restore(201, { deathId }, "cut")]).toEqual(["sending", filed]);
  await fleet.machine("alder").reader.launch();
  await sendNext(app.in("alder"));
  expect([(await read(filed)).state, await held("cut")]).toEqual(["delivered", 2]);
});

test("a frozen world is named, files nothing and holds up no other", async () => {
  const [inAlder, inBirch] = [await die("frost", 2), await die("frost", 1, "birch")];
  const earlier = await restore(201, { deathId: inAlder, items: sharks(1) }, "earlier");
  fleet.machine("alder").freeze();
  onTestFinished(() => fleet.machine("alder").thaw());

  const stuck = zendesk.post(RESTORES, filing({ deathId: inAlder }), "frozen");
  expect((await zendesk.post("/worlds/birch/restores", filing({ deathId: inBirch }))).body.state).toBe("delivered");
  const unavailable = { code: "world_unavailable", message: expect.stringMatching(/alder.* not answering/) };
  expect(await documented("fileRestore", 503, stuck)).toEqual(unavailable);
  expect((await stuck).headers.get("retry-after")).toBe("5");
  expect(await documented("getDeath", 503, zendesk.get(`/worlds/alder/deaths/${inAlder}`))).toEqual(unavailable);
  expect(await documented("getPlayer", 503, zendesk.get("/players/rich"))).toEqual(unavailable);
  for (const path of ["/players?query=frost", "/players/frost", "/players/frost/deaths"])
    expect((await zendesk.get(path)).body.missingWorlds, path).toMatchObject([{ worldId: "alder" }]);
  expect(await read(earlier)).toEqual(earlier);
  expect(await restore(201, { deathId: inAlder, items: sharks(1) }, "earlier")).toEqual(earlier);

  fleet.machine("alder").thaw();
  expect(await sendNext(app.in("alder"))).toBe(false);
  expect(await held("frost")).toBe(1);
  expect((await restore(201, { deathId: inAlder }, "frozen")).delivered).toMatchObject(sharks(1));
});
