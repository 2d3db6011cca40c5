import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { RELOAD_ACTION } from "@sexton/protocol";
import { TOWN } from "@sexton/sim/testing";
import { beforeAll, expect, test } from "vitest";
import { manifestsWith, STAFF, STAFF_TOKEN, sexton, TestWorker, unreachableRedis, until } from "../harness/index.ts";

let worker: TestWorker;
let manifests: string;
const write = (name, content) => writeFileSync(join(manifests, name), JSON.stringify(content));
const define = (...items) => write("items/winter.json", items);
const grant = (itemId) => ({ type: "item.grant", playerId: "ann", itemId, quantity: 1 });
const canGrant = async (itemId) => (await worker.batch([grant(itemId)])).results[0].ok;
const reloads = () => worker.client.audit({ action: RELOAD_ACTION });
const reloadByCommand = (...flags) =>
  sexton(["manifests", "reload", "--worker-url", worker.url, ...flags], { env: { SEXTON_STAFF_TOKEN: STAFF_TOKEN } });

beforeAll(async () => {
  manifests = manifestsWith({ "rules.json": {}, "items/winter.json": [{ id: "sled" }, { id: "scarf", value: 5 }] });
  worker = await TestWorker.start({ manifests, redisUrl: await unreachableRedis() });
  await worker.ok({ type: "player.join", playerId: "ann" }, grant("sled"));
});

test("a reload says and audits what changed, and a held item that left keeps working", async () => {
  define({ id: "scarf", value: 9 }, { id: "snowball", stackable: true });
  write("rules.json", { maxGroundItems: 500 });
  const preview = await worker.client.reloadManifests({ dryRun: true });
  expect([preview.tick, await canGrant("snowball")]).toEqual([null, false]);

  const { tick, changes } = await worker.client.reloadManifests({ ...STAFF, digest: preview.digest });
  expect(changes).toEqual(preview.changes);
  expect(changes).toMatchObject({
    added: { count: 1, first: [{ itemId: "snowball" }] },
    removed: { count: 1, first: [{ itemId: "sled" }] },
    repriced: { count: 1, first: [{ itemId: "scarf", from: 5, to: 9 }] },
    redefined: { count: 0 },
    rules: [{ rule: "maxGroundItems", to: 500 }],
  });
  expect(await reloads()).toMatchObject([{ tick, ...STAFF, details: { result: { changes } } }]);
  expect([await canGrant("snowball"), await canGrant("sled")]).toEqual([true, false]);
  await worker.ok({ type: "item.drop", playerId: "ann", itemId: "sled", quantity: 1 });
  expect(await worker.metric("ground_items_limit")).toBe(500);
});

test("requests are priced by the new manifests, and a changed folder is not taken for the one previewed", async () => {
  const { digest } = await worker.client.reloadManifests({ dryRun: true });
  define({ id: "snowball", stackable: false });
  await expect(worker.client.reloadManifests({ digest })).rejects.toMatchObject({ code: "manifests_changed" });
  expect((await worker.request("POST", "/v1/manifests/reload")).status).toBe(200);
  const spawns = Array(5000).fill({ type: "ground.spawn", itemId: "snowball", quantity: 128, position: TOWN });
  expect((await worker.request("POST", "/v1/commands", { commands: spawns })).status).toBe(413);
});

test("the command prints errors and exits 1, or prints what changed, with long lists cut", async () => {
  define({ id: "holly", value: "dear" });
  expect(await reloadByCommand()).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/winter\.json.*old manifests/s),
  });
  expect(await canGrant("snowball")).toBe(true);
  define(...Array.from({ length: 150 }, (_, index) => ({ id: `gift_${index}` })));
  const { stdout } = await reloadByCommand("--reason", "presents");
  expect(stdout).toMatch(/Added 150 items: gift_0, .* and 130 more\nRemoved 1 item: snowball\n/);
  const [{ reason, details }] = await reloads();
  expect([reason, details.result.changes.added.first.length]).toEqual(["presents", 100]);
});

test("of two reloads at once only one finds the change, through failed commits and a broken command", async () => {
  define({ id: "holly" });
  const area = { id: "wood", bounds: { minX: 900, maxX: 910, minZ: 900, maxZ: 910 } };
  const resources = [{ resourceId: "tree", position: { x: 905, y: 0, z: 905 } }];
  write("world-areas.json", { towns: { wood: { ...area, resources } } });
  await worker.client.fault({ fault: "tick_commit", count: 2 });
  const both = await Promise.all([worker.client.reloadManifests(), worker.client.reloadManifests()]);
  expect(both.map(({ changes }) => changes.added.count).sort()).toEqual([0, 1]);
  await worker.client.fault({ fault: "broken_command" });
  expect([await canGrant("holly"), await canGrant("holly")]).toEqual([false, true]);
  expect((await worker.client.snapshot()).resources.filter(({ position }) => position.x === 905)).toHaveLength(1);
});

test("a kill before a reload's commit leaves nothing of it, and the whole history replays", async () => {
  const before = (await reloads()).length;
  define({ id: "ivy" });
  await worker.client.fault({ fault: "tick_commit", count: 1000 });
  const cutShort = worker.client.reloadManifests().catch(() => "cut short");
  await until("the commit to fail", async () => (await worker.client.status()).problem);
  define({ id: "holly" });
  await worker.crashAndRestart();
  expect([await cutShort, (await reloads()).length]).toEqual(["cut short", before]);
  expect([await canGrant("holly"), await canGrant("ivy")]).toEqual([true, false]);
  for (const check of ["replay", "verify"])
    expect(await sexton([check, "--data", worker.dataDir])).toMatchObject({ status: 0 });
});
