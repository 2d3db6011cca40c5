// A bug that one command hits costs that command, and nothing else.
import { readAudit, readHoldings, readMeta, replayWorld, SAVE_TICKS, verifyWorld } from "@sexton/db";
import { validateCommand } from "@sexton/sim";
import { tally } from "@sexton/sim/testing";
import { InjectedFault } from "@sexton/worker";
import { expect, test } from "vitest";
import { joinWith, STAFF, TestEngine, TestWorker, unreachableRedis } from "../harness/index.ts";

const grant = (itemId, rest) => ({ type: "item.grant", playerId: "ann", itemId, quantity: 1, ...rest });
const codes = (results) => results.map((result) => result.code ?? "ok");
const held = ({ db }) => tally(readHoldings(db, "ann").inventory);

function annsWorld() {
  const engine = new TestEngine();
  engine.play(joinWith("ann", { coins: 5 }));
  return engine;
}

function expectSound(engine) {
  engine.advance(12);
  const { replayed, difference } = replayWorld(engine.db);
  expect([verifyWorld(engine.db).problems, difference, replayed.at(-1).lastTick]).toEqual([
    [],
    undefined,
    engine.world.tick,
  ]);
}

test("a command that breaks after moving items changes nothing, is audited, and the rest of its tick runs", () => {
  const engine = annsWorld();
  engine.faults.arm({ fault: "broken_command" });
  expect(codes(engine.send(grant("shark"), grant("bones")))).toEqual(["internal_error", "ok"]);
  expect(readAudit(engine.db, { action: "COMMAND_BROKEN", limit: 10 })).toMatchObject([{ playerId: "ann" }]);
  expectSound(engine);
  expect(held(engine)).toEqual({ coins: 5, bones: 1 });
});

test("holdings that were waiting to be saved don't keep what the broken command did to them", () => {
  const engine = annsWorld();
  engine.faults.arm({ fault: "broken_command" });
  engine.send(grant("shark"));
  expectSound(engine);
  expect(held(engine)).toEqual({ coins: 5 });
});

test("its resend gets the same answer and runs nothing, in its own tick and after a crash", () => {
  const engine = annsWorld();
  const reward = grant("shark", { id: "reward" });
  engine.faults.arm({ fault: "broken_command" });
  const [first, second] = engine.send(reward, reward);
  const restarted = engine.crash();
  const { results, input } = restarted.play([reward]);
  expect([first.code, second, results, input.commands]).toEqual(["internal_error", first, [first], []]);
  expect(codes(restarted.send({ ...reward, quantity: 2 }))).toEqual(["id_conflict"]);
  expect(held(restarted)).toEqual({ coins: 5 });
});

test("a broken staff command is audited under its sender's name too", () => {
  const engine = annsWorld();
  engine.faults.arm({ fault: "broken_command" });
  engine.send({ type: "staff.compensate", playerId: "ann", items: [{ itemId: "coins", quantity: 1 }], ...STAFF });
  expect(readAudit(engine.db, { action: "staff.compensate", limit: 10 })).toMatchObject([
    { ...STAFF, success: false, failureReason: "internal_error" },
  ]);
});

test("a command whose tick can't be written is found among the others, even while commits are failing", () => {
  const engine = annsWorld();
  engine.db.$client.exec(`create temp trigger a_bug before insert on names when new.name = 'shark'
    begin select raise(abort, 'a bug'); end`);
  engine.faults.arm({ fault: "tick_commit" });
  const stepped = engine.step(["coins", "shark", "bones"].map((itemId) => validateCommand(grant(itemId), "game")));
  expect(() => engine.commit(stepped)).toThrow(InjectedFault);
  engine.commit(stepped);
  engine.finish(stepped);
  expect(codes(stepped.results)).toEqual(["ok", "internal_error", "ok"]);
  expectSound(engine);
  expect(held(engine)).toEqual({ coins: 6, bones: 1 });
});

test("an offline player whose stored row is damaged fails only the commands that name them", () => {
  const engine = annsWorld();
  engine.play([...joinWith("bob"), { type: "player.leave", playerId: "bob" }]);
  engine.advance(SAVE_TICKS);
  engine.db.$client.exec(
    "update holdings set contents = x'00' where player = (select id from names where name = 'bob')",
  );
  const results = engine.send(grant("bones"), { type: "player.join", playerId: "bob" }, grant("bones"));
  expect(codes(results)).toEqual(["ok", "internal_error", "ok"]);
});

test("a bug that a timer hits with no command's help commits nothing, and is thrown", () => {
  const engine = annsWorld();
  engine.play([{ type: "player.kill", playerId: "ann" }]);
  engine.db.$client.exec(`create temp trigger a_bug before insert on ledger_permanent
    begin select raise(abort, 'a bug'); end`);
  engine.advance(4);
  const { tick } = readMeta(engine.db);
  expect(() => engine.play(joinWith("bob"))).toThrow("a bug");
  expect(readMeta(engine.db).tick).toBe(tick);
  expectSound(engine.restart());
});

test("a worker answers a thousand broken commands in one tick, and carries on", async () => {
  const worker = await TestWorker.start({ redisUrl: await unreachableRedis() });
  await worker.ok(...joinWith("ann", {}));
  await worker.request("POST", "/v1/faults", { fault: "broken_command", count: 1000 });
  const { results } = await worker.batch(Array(1001).fill(grant("coins")));
  expect(codes(results)).toEqual([...Array(1000).fill("internal_error"), "ok"]);
  expect(await worker.metric("commands_total", "internal_error")).toBe(1000);
  expect(tally((await worker.client.player("ann")).inventory)).toEqual({ coins: 1 });
});
