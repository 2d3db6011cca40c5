import { bytesToFindAnswered } from "@sexton/db";
import { TOWN, tinyCatalog, WITH_CONTAINERS } from "@sexton/sim/testing";
import { beforeAll, expect, test } from "vitest";
import { workOfRequest } from "../../apps/worker/src/http/request-work.ts";
import { STAFF_TOKEN, TestEngine, TestWorker, unreachableRedis } from "../harness/index.ts";

const WORLD = "north.1";
let worker: TestWorker;
beforeAll(async () => {
  worker = await TestWorker.start({ redisUrl: await unreachableRedis(), clock: "realtime", flags: ["--world", WORLD] });
});

/** A GET, unless there are commands. */
async function ask(path, headers, commands?) {
  const response = await fetch(worker.url + path, {
    headers: { authorization: `Bearer ${STAFF_TOKEN}`, ...headers },
    ...(commands && { method: "POST", body: JSON.stringify({ commands }) }),
  });
  return { status: response.status, ...(await response.json()) };
}
const post = (headers, commands) => ask("/v1/commands", headers, commands);
const join = (playerId) => [{ type: "player.join", playerId }];
const exists = async (playerId) => (await ask(`/v1/players/${playerId}`)).status === 200;
const spawns = (count, itemId) => Array(count).fill({ type: "ground.spawn", itemId, quantity: 128, position: TOWN });

test("a request for another world neither runs nor reads, and one for this world does", async () => {
  for (const other of ["south", "", "%E0%"]) {
    const headers = { "sexton-world": other };
    for (const answer of [await post(headers, join("lost")), await ask("/v1/snapshot", headers)])
      expect(answer).toMatchObject({ status: 409, code: "wrong_world", message: expect.stringContaining(WORLD) });
  }
  await post({ "sexton-world": "north%2E1" }, join("found"));
  expect([await exists("lost"), await exists("found")]).toEqual([false, true]);
});

test("a request that would cause too much work runs nothing, and nor does the one that follows it", async () => {
  const answers = await Promise.all([
    post({ "sexton-batch": "huge" }, [...join("first"), ...spawns(4999, "bones")]),
    post({ "sexton-follows": "huge" }, join("second")),
  ]);
  expect(answers.map(({ code }) => code)).toEqual(["too_large", "out_of_order"]);
  expect([await exists("first"), await exists("second")]).toEqual([false, false]);
});

test("requests that are too much work together run in separate ticks", async () => {
  const commands = Array(60).fill({ type: "world.disconnectAll" });
  // Sent just after a tick, so that both are waiting for the next.
  await worker.batch([]);
  const answers = await Promise.all([worker.batch(commands), worker.batch(commands)]);
  expect(answers[0].tick).not.toBe(answers[1].tick);
});

test("a request that its client gave up on runs nothing when it arrives late", async () => {
  await post({ "sexton-batch": "again", "sexton-replaces": "early, late" }, []);
  expect(await post({ "sexton-batch": "late" }, join("late"))).toMatchObject({ status: 409, code: "out_of_order" });
  expect(await exists("late")).toBe(false);
});

test("repeats are charged once for each tick that must be unpacked to answer them", () => {
  const engine = new TestEngine();
  for (const ids of [["a", "b"], ["c"]]) engine.play(ids.map((id) => ({ type: "player.join", id, playerId: id })));
  const bytes = (...ids) => bytesToFindAnswered(engine.db, ids);
  expect(bytes("a")).toBeGreaterThan(0);
  expect([bytes("new"), bytes("a", "b"), bytes("a", "c")]).toEqual([0, bytes("a"), bytes("a") + bytes("c")]);
});

test("a request is charged for the containers that it would load, once for each player who is not in memory", () => {
  const engine = new TestEngine({ catalog: tinyCatalog(WITH_CONTAINERS) });
  const bank = Array(100).fill({ itemId: "bronze_sword", quantity: 1, data: {} });
  engine.send(...["ann", "bo", "cy"].map((playerId) => ({ type: "player.import", playerId, containers: { bank } })));
  const work = () => workOfRequest(engine.db, engine.world.catalog, ["ann", "bo", "bo", "nobody"].flatMap(join));
  expect(work()).toBe(100);
  engine.send(...join("ann"));
  expect(work()).toBe(50);
  engine.close();
});
