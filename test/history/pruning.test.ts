import {
  pruneStep,
  Recount,
  readDeath,
  readEvents,
  readHoldings,
  readMeta,
  replayWorld,
  saveCheckpoint,
  takeHourlyCheckpoint,
  verifyWorld,
} from "@sexton/db";
import { LOADOUT, tally, tinyCatalog, WILDERNESS } from "@sexton/sim/testing";
import { expect, test } from "vitest";
import { joinWith, STAFF, TestEngine, TestWorker, unreachableRedis, until } from "../harness/index.ts";

const DAY_MS = 24 * 60 * 60 * 1000;
const daysAgo = (days) => Date.now() - days * DAY_MS;
const CUTOFFS = { logBeforeMs: daysAgo(2), ledgerBeforeMs: daysAgo(30) };
const coins = (rest) => ({ type: "item.grant", playerId: "bob", itemId: "coins", quantity: 1, ...rest });
const count = ({ db }, from) => db.$client.prepare(`select count(*) from ${from}`).pluck().get();

function pruneAll({ db }) {
  let steps = 0;
  while (pruneStep(db, CUTOFFS)) steps++;
  return steps;
}

/** A death and 2,500 grants 40 days ago, a grant 10 days ago, and a grant now. */
function oldWorld() {
  const engine = new TestEngine({ catalog: tinyCatalog({ rules: { groundDespawnTicks: 3 } }), timeMs: daysAgo(40) });
  engine.play(
    [...joinWith("ann", LOADOUT, WILDERNESS), ...joinWith("bob", {}), { type: "player.kill", playerId: "ann" }],
    daysAgo(40),
  );
  engine.play(
    Array.from({ length: 2500 }, (_, i) => coins({ id: `old-${i}` })),
    daysAgo(40),
  );
  engine.advance(20, daysAgo(40) + 60_000);
  engine.play([coins()], daysAgo(10));
  saveCheckpoint(engine.db, takeHourlyCheckpoint(engine.db));
  engine.play([coins({ id: "recent" })]);
  return engine;
}

test("old routine entries go into opening balances, in steps after each of which the world verifies", () => {
  const engine = oldWorld();
  const recount = new Recount(engine.db, "item");
  const deathEntries = count(engine, "ledger where death_id is not null");
  let steps = 0;
  for (; pruneStep(engine.db, CUTOFFS); steps++) {
    expect([verifyWorld(engine.db).problems, recount.compare().surpluses, replayWorld(engine.db).difference]).toEqual([
      [],
      [],
      undefined,
    ]);
  }
  expect(steps).toBeGreaterThan(2);
  expect([count(engine, "ledger where death_id is null"), count(engine, "ledger where death_id is not null")]).toEqual([
    2,
    deathEntries,
  ]);
  expect(tally(readHoldings(engine.db, "bob").inventory)).toEqual({ coins: 2502 });
});

test("a death can be restored after its log is gone, and minutes outlive their ticks", () => {
  const engine = oldWorld();
  pruneAll(engine);
  expect(tally(engine.send({ type: "staff.restore", deathId: "death_1", ...STAFF })[0].recreated)).toEqual(LOADOUT);
  expect(readDeath(engine.db, "death_1").fates.every(({ fate }) => fate === "restored")).toBe(true);
  expect([count(engine, "tick_timings where tick <= 22"), count(engine, "tick_minutes")]).toEqual([0, 3]);
  expect(verifyWorld(engine.db).problems).toEqual([]);
});

test("the log is cut at a checkpoint: later ids still answer, and an earlier cursor is gone", () => {
  const engine = oldWorld();
  pruneAll(engine);
  expect([count(engine, "command_log"), count(engine, "command_ids"), count(engine, "checkpoints")]).toEqual([1, 1, 1]);
  expect(engine.send(coins({ id: "recent", quantity: 2 }))[0].code).toBe("id_conflict");
  expect(readEvents(engine.db, 1, 10)).toBeUndefined();
  expect(readEvents(engine.db, 0, 10).at(-1).seq).toBe(readMeta(engine.db).counters.event);
});

test("an entry that a player's saved row still lacks is never pruned", () => {
  const engine = new TestEngine({ timeMs: daysAgo(40) });
  engine.faults.arm({ fault: "death_save" });
  engine.play([...joinWith("ann"), { type: "player.kill", playerId: "ann" }], daysAgo(40));
  engine.advance(20, daysAgo(40));
  saveCheckpoint(engine.db, takeHourlyCheckpoint(engine.db));
  const entries = count(engine, "ledger");
  pruneAll(engine);
  expect([count(engine, "ledger"), verifyWorld(engine.db).problems]).toEqual([entries, []]);
});

test("the worker prunes by itself between ticks, for as long as its settings say", async () => {
  const engine = oldWorld();
  engine.close();
  const worker = await TestWorker.start({
    redisUrl: await unreachableRedis(),
    dataDir: engine.dataDir,
    flags: ["--ledger-days", 5],
  });
  await until("the pruning", async () => {
    await worker.client.ticks(10);
    return (await worker.request("GET", "/v1/events?after=1")).status === 410;
  });
  await worker.client.ticks(60);
  await worker.stop("SIGTERM");
  expect(count(new TestEngine({ dataDir: engine.dataDir }), "ledger where death_id is null")).toBe(1);
});
