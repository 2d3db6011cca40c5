import { createClient, Mirror, type SextonClient } from "@sexton/client";
import { grant, WITH_CONTAINERS } from "@sexton/sim/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { tinyManifests } from "../faults/rig.ts";
import { GAME_TOKEN, joinWith, STAFF, TestWorker, unreachableRedis } from "../harness/index.ts";

let workers: TestWorker[];
let north: SextonClient;
let south: SextonClient;

beforeAll(async () => {
  const [manifests, redisUrl] = [tinyManifests(WITH_CONTAINERS.rules), await unreachableRedis()];
  const ids = ["north", "south"];
  workers = await Promise.all(ids.map((id) => TestWorker.start({ manifests, redisUrl, flags: ["--world", id] })));
  [north, south] = workers.map(({ url }, index) => createClient({ url, token: GAME_TOKEN, world: ids[index] }));
});

afterAll(() => Promise.all(workers.map((worker) => worker.stop())));

const offline = (playerId, ...more) =>
  workers[0].ok(...joinWith(playerId, { coins: 5 }), ...more, { type: "player.leave", playerId });
const hop = (playerId, to = south) => north.hop(playerId, { toWorld: "south", to });

test("a hop that was cut short is finished by the same call, which can then be repeated", async () => {
  await offline("ann");
  const nowhere = createClient({ url: workers[1].url, token: "not-the-token" });
  await expect(hop("ann", nowhere)).rejects.toMatchObject({ code: "unauthorized" });
  expect(await north.player("ann")).toMatchObject({ away: { toWorld: "south", hop: 1 }, inventory: [] });

  expect(await Promise.all([hop("ann"), hop("ann")])).toEqual([{ ok: true }, { ok: true }]);
  expect(await hop("ann")).toEqual({ ok: true });
  expect((await south.player("ann")).inventory).toEqual([{ itemId: "coins", quantity: 5, slot: 0 }]);
});

test("a refusal says whether the player has left, and a hop that was called back is no success", async () => {
  for (const worker of workers) await worker.ok({ type: "player.join", playerId: "bob" });
  expect(await hop("bob")).toMatchObject({ code: "player_online", away: false });
  await offline("bob");
  expect(await hop("bob")).toMatchObject({ code: "player_present", away: true });
  await workers[1].ok({ type: "staff.voidHop", playerId: "bob", home: "north", hop: 1, fromWorld: "north", ...STAFF });
  expect(await hop("bob")).toMatchObject({ code: "already_exists", away: true });
});

test("a mirror gains a player who arrives and joins in one tick, and loses a copy that is retired", async () => {
  await offline("cat");
  const mirror = new Mirror(await south.snapshot());
  const catchUp = async () => {
    for (const event of await south.events({ after: mirror.seq })) mirror.apply(event);
  };
  const { transfer } = await north.send({ type: "player.transferOut", playerId: "cat", toWorld: "south" });
  await workers[1].ok({ type: "player.transferIn", transfer }, { type: "player.join", playerId: "cat" });
  await catchUp();
  expect(mirror.players.get("cat").inventory).toEqual([{ itemId: "coins", quantity: 5 }]);

  const retire = { type: "staff.retireCopy", playerId: "cat", home: "north", expectedHop: 1, hop: 2, toWorld: "east" };
  await workers[1].ok({ type: "player.kill", playerId: "cat" }, { type: "player.respawn", playerId: "cat" });
  await workers[1].ok({ ...retire, ...STAFF });
  await catchUp();
  expect([mirror.players.has("cat"), mirror.gravestones.size]).toEqual([false, 0]);
});

test("a request is priced by the banks that it would move, or be answered with", async () => {
  const unit = grant("dan", "shark", 1, { container: "bank", data: { text: "x".repeat(1000) } });
  await offline("dan", ...Array(100).fill(unit));
  const out = { type: "player.transferOut", playerId: "dan", toWorld: "south" };
  const statusOf = async (copies) =>
    (await workers[0].request("POST", "/v1/commands", { commands: Array(copies).fill(out) })).status;
  expect([await statusOf(1000), await statusOf(3), await statusOf(1000)]).toEqual([413, 200, 413]);
});
