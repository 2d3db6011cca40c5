import { afterAll, beforeAll, expect, test } from "vitest";
import { openTestFleet } from "../../apps/console/src/frame/testing.ts";
import { syncKeys } from "../../apps/console/src/keys/sync.ts";
import { cleanUp, STAFF_TOKEN, scratchDir, sexton, TestFleet } from "../harness/index.ts";

const WORLDS = ["alder", "birch"] as const;
const env = { SEXTON_STAFF_TOKEN: STAFF_TOKEN };
const reason = "A test";

let fleet: TestFleet;
let app: ReturnType<typeof openTestFleet>;
let keys = {};

beforeAll(async () => {
  fleet = await TestFleet.start(WORLDS);
  app = openTestFleet(fleet.worldsFile, env);
  keys = (await app.signIn("admin", "Ada")).fleet.keys;
});
afterAll(() => {
  app.close();
  cleanUp();
});

const run = (...args: string[]) => sexton(["key", ...args], { env });
const addAt = async (name: string, ...where: string[]) =>
  JSON.parse((await run("add", name, "--scope", "game", "--json", ...where)).stdout).key;
const addHere = (name: string, worlds?: string[]) => keys.add({ name, scopes: ["game"], worlds, reason });
const shown = async (name: string, to = keys) => (await to.list()).find((key) => key.name === name);

/** What the console's background does. */
async function sync(console = app) {
  for (const id of WORLDS) await syncKeys(console.in(id));
}

async function worldsThatAccept(key: string) {
  const answers = WORLDS.map((id) => fleet.machine(id).worker.request("GET", "/v1/snapshot", undefined, key));
  const statuses = await Promise.all(answers.map((answer) => answer.then(({ status }) => status).catch(() => 0)));
  return WORLDS.filter((_, index) => statuses[index] === 200);
}

test("a key works in the worlds that it was added for, and the console takes it to no other", async () => {
  const [all, one] = [await addHere("all"), await addHere("one", ["birch"])];
  const [local, listed] = await Promise.all([
    addAt("local", "--worker-url", fleet.machine("alder").worker.url),
    addAt("listed", "--worlds", fleet.worldsFile),
  ]);
  await sync();
  await sync();
  expect(await Promise.all([all.key, one.key, local, listed].map(worldsThatAccept))).toEqual([
    WORLDS,
    ["birch"],
    ["alder"],
    WORLDS,
  ]);
  await sync();
  expect(await shown("listed")).toMatchObject({ worlds: WORLDS, state: "active", lastUsedMs: expect.any(Number) });
  expect(JSON.stringify(await keys.list())).not.toMatch(/sxk_|[0-9a-f]{64}/);

  await run("revoke", "listed", "--worker-url", fleet.machine("alder").worker.url);
  await sync();
  expect(await worldsThatAccept(listed)).toEqual([]);
});

test("a limited admin stays within their worlds", async () => {
  const limited = (await app.signIn("admin", "Lim", ["alder"])).fleet.keys;
  const [wide, foreign] = [await addHere("wide"), await addHere("foreign", ["birch"])];
  expect([await shown("wide", limited), await shown("foreign", limited)]).toMatchObject([{ name: "wide" }, undefined]);
  const forbidden = { code: "FORBIDDEN" };
  for (const worlds of [null, ["birch"], ["alder", "birch"]])
    await expect(limited.add({ name: "more", scopes: ["game"], worlds, reason })).rejects.toMatchObject(forbidden);
  for (const { id: keyId } of [wide, foreign]) {
    await expect(limited.revoke({ keyId, reason })).rejects.toMatchObject(forbidden);
    await expect(limited.confirm({ keyId, reason })).rejects.toMatchObject(forbidden);
  }
  const own = await limited.add({ name: "own", scopes: ["watch"], reason });
  await sync();
  expect(await worldsThatAccept(own.key)).toEqual(["alder"]);
  await limited.revoke({ keyId: own.id, reason });
  expect(await worldsThatAccept(own.key)).toEqual([]);
});

test("a world that is down is named until it has been told", async () => {
  const { worker } = fleet.machine("birch");
  const [leaked, typed] = [await addHere("leaked"), await addAt("typed", "--worlds", fleet.worldsFile)];
  await worker.stop();

  expect(await keys.revoke({ keyId: leaked.id, reason })).toEqual({
    problems: [expect.stringContaining("birch is down")],
  });
  const fresh = await addHere("fresh");
  expect([await shown("leaked"), await shown("fresh")]).toMatchObject([
    { notYetRevokedIn: ["birch"] },
    { notYetIn: ["birch"] },
  ]);
  const [revoking, adding] = await Promise.all([
    run("revoke", "typed", "--worlds", fleet.worldsFile),
    run("add", "half", "--scope", "game", "--worlds", fleet.worldsFile),
  ]);
  expect(revoking).toMatchObject({ status: 1, stderr: expect.stringContaining("revoked in alder, but not in birch") });
  expect(adding).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining("No key was made") });

  await worker.launch();
  await sync();
  expect(await Promise.all([leaked.key, typed, fresh.key].map(worldsThatAccept))).toEqual([[], [], WORLDS]);
  expect([await shown("leaked"), await shown("fresh")]).toMatchObject([{ notYetRevokedIn: [] }, { notYetIn: [] }]);
  expect(await shown("half")).toBeUndefined();
});

test("a name that a world has given to another key is shown, and taken once it is free", async () => {
  const at = ["--worker-url", fleet.machine("birch").worker.url];
  await addAt("twin", ...at);
  const { id, key } = await addHere("twin");
  expect((await keys.list()).find((row) => row.id === id)).toMatchObject({ nameTakenIn: ["birch"] });
  await run("revoke", "twin", ...at);
  await sync();
  expect(await worldsThatAccept(key)).toEqual(WORLDS);
});

test("a restored world locks no server out, and no key comes back unmarked", async () => {
  const birch = fleet.machine("birch");
  const [kept, gone] = [await addHere("kept", ["birch"]), await addHere("gone", ["birch"])];
  const backup = await birch.backUp();
  await keys.revoke({ keyId: gone.id, reason });
  const newer = await addHere("newer", ["birch"]);
  await birch.restore(backup);

  expect(await worldsThatAccept(kept.key)).toEqual(["birch"]);
  expect(birch.worker.process.output.stdout).toMatch(/"gone".*came back in a restore/);
  const marked = await birch.worker.client.audit({ action: "key.restore" });
  expect(marked.map(({ details }) => details.key)).toEqual(expect.arrayContaining(["kept", "gone"]));

  await sync();
  expect(await Promise.all([gone.key, newer.key].map(worldsThatAccept))).toEqual([[], ["birch"]]);
  const states = () => Promise.all(["kept", "gone", "newer"].map(async (name) => (await shown(name)).state));
  expect(await states()).toEqual(["restored", "revoked", "restored"]);
  await keys.confirm({ keyId: kept.id, reason });
  await run("confirm", "newer", "--worlds", fleet.worldsFile);
  await sync();
  expect(await states()).toEqual(["active", "revoked", "active"]);
  expect(await sexton(["verify", "--data", birch.worker.dataDir])).toMatchObject({ status: 0 });
});

test("a restored console learns from the worlds what it has forgotten, and holds tools' keys", async () => {
  const old = await addHere("old");
  const data = ["--data", app.settings.dataDir];
  expect((await run("add", "desk", "--scope", "players:read", "--expires", "90d", ...data)).status).toBe(0);
  const [backup, restoredDir] = [`${scratchDir()}/staff.backup`, scratchDir()];
  await sexton(["backup", backup, ...data]);
  await keys.revoke({ keyId: old.id, reason });
  await addHere("young");
  expect((await run("revoke", "desk", ...data)).status).toBe(0);
  expect(await shown("desk")).toMatchObject({ state: "revoked" });

  expect((await sexton(["backup", "restore", backup, "--data", restoredDir])).stdout).toContain(
    "refused until confirmed: desk",
  );
  const restored = openTestFleet(fleet.worldsFile, { ...env, SEXTON_DATA: restoredDir });
  await sync(restored);
  restored.close();
  const listed = JSON.parse((await run("list", "--json", "--data", restoredDir)).stdout);
  expect(Object.fromEntries(listed.map(({ name, state }) => [name, state]))).toMatchObject({
    old: "revoked",
    young: "active",
    desk: "restored",
  });
  expect(await worldsThatAccept(old.key)).toEqual([]);
  expect(await sexton(["verify", "--data", restoredDir])).toMatchObject({ status: 0 });
});
