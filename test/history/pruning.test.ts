import {
  openWorldReader,
  pruneStep,
  Recount,
  readDeath,
  readEvents,
  readHoldings,
  readMeta,
  readRecountPosition,
  replayWorld,
  SAVE_TICKS,
  saveCheckpoint,
  saveRecountPosition,
  takeHourlyCheckpoint,
  verifyWorld,
} from "@sexton/db";
import { summarisedThrough } from "@sexton/db/economy";
import { readEntries } from "@sexton/db/ledger";
import { LOADOUT, tally, tinyCatalog, WILDERNESS } from "@sexton/sim/testing";
import { closingAfter } from "@sexton/sqlite";
import { expect, test } from "vitest";
import { forgetLedger } from "../../packages/db/src/ledger/ledger.fixture.ts";
import { joinWith, STAFF, TestEngine, TestWorker, unreachableRedis, until } from "../harness/index.ts";

const DAY_MS = 24 * 60 * 60 * 1000;
const daysAgo = (days) => Date.now() - days * DAY_MS;
const TICKS_PER_DAY = 144_000;
const CUTOFFS = { logBeforeMs: daysAgo(2), logThroughTick: 1000, ledgerBeforeMs: daysAgo(30), ledgerThroughTick: 1000 };
const coins = (rest) => ({ type: "item.grant", playerId: "bob", itemId: "coins", quantity: 1, ...rest });
const count = ({ db }, from) => db.$client.prepare(`select count(*) from ${from}`).pluck().get();
const entryCount = ({ db }) => readEntries(db, {}).length;
const ofDeaths = ({ db }) => readEntries(db, {}).filter(({ deathId }) => deathId !== null).length;
const ordinary = (engine) => entryCount(engine) - ofDeaths(engine);

function pruneAll({ db }, changes = {}) {
  let steps = 0;
  while (pruneStep(db, { ...CUTOFFS, ...changes })) steps++;
  return steps;
}

/** The last tick of 40 days ago in `oldWorld`, by which every player's holdings are saved. */
const LAST_OLD_TICK = 2 + SAVE_TICKS;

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
  engine.advance(SAVE_TICKS, daysAgo(40) + 60_000);
  engine.play([coins()], daysAgo(10));
  saveCheckpoint(engine.db, takeHourlyCheckpoint(engine.db));
  engine.play([coins({ id: "recent" })]);
  return engine;
}

test("old routine entries go into opening balances, in steps after each of which the world verifies", () => {
  const engine = oldWorld();
  const recount = new Recount(engine.db, "item");
  const deathEntries = ofDeaths(engine);
  let steps = 0;
  for (; pruneStep(engine.db, CUTOFFS); steps++) {
    expect([verifyWorld(engine.db).problems, recount.compare().surpluses, replayWorld(engine.db).difference]).toEqual([
      [],
      [],
      undefined,
    ]);
  }
  expect(steps).toBeGreaterThan(1);
  expect([ordinary(engine), ofDeaths(engine)]).toEqual([2, deathEntries]);
  expect(tally(readHoldings(engine.db, "bob").inventory)).toEqual({ coins: 2502 });
});

test("the recount goes on from its stored position, and from the opening balances once pruning has passed that", () => {
  const engine = oldWorld();
  const { db } = engine;
  const first = new Recount(db, "item");
  first.compare();
  saveRecountPosition(db, first.position());
  engine.play([coins()]);

  // With its first block unreadable, the ledger can't be added up from the start.
  const block = db.$client.prepare("select entries from ledger_ordinary where number = 0").pluck().get();
  const setBlock = db.$client.prepare("update ledger_ordinary set entries = ? where number = 0");
  const surpluses = (start) => closingAfter(openWorldReader(engine.dataDir), (db) => start(db).compare().surpluses);
  setBlock.run(Buffer.from("damaged"));
  expect(() => surpluses((reader) => new Recount(reader, "item"))).toThrow("ordinary ledger block 0");
  expect(surpluses(Recount.resume)).toEqual([]);
  setBlock.run(block);

  saveRecountPosition(db, { throughEntry: 5, totals: [{ itemId: "coins", quantity: 1 }] });
  expect(surpluses(Recount.resume)).not.toEqual([]);
  pruneAll(engine);
  expect(surpluses(Recount.resume)).toEqual([]);
});

test("a worker stores the recount's position", async () => {
  const worker = await TestWorker.start({ redisUrl: await unreachableRedis() });
  await worker.ok(...joinWith("bob", { coins: 7 }));
  const stored = () => closingAfter(openWorldReader(worker.dataDir), readRecountPosition);
  await until("a position", () => stored()?.throughEntry === 1);
  expect(stored().totals).toEqual([{ itemId: "coins", quantity: 7 }]);
});

test("a damaged block holds back the pruning of the ledger, but not of the log", () => {
  const engine = oldWorld();
  engine.db.$client.exec("update ledger_ordinary set entries = x'00' where number = 0");
  forgetLedger(engine.db);
  expect(() => pruneAll(engine)).toThrow("ordinary ledger block 0");
  expect([count(engine, "command_log"), readMeta(engine.db).prunedThroughEntry]).toEqual([1, 0]);
});

test("a death can be restored after its log is gone, and minutes outlive their ticks", () => {
  const engine = oldWorld();
  pruneAll(engine);
  expect(tally(engine.send({ type: "staff.restore", deathId: "death_1", ...STAFF })[0].recreated)).toEqual(LOADOUT);
  expect(readDeath(engine.db, "death_1").fates.every(({ fate }) => fate === "restored")).toBe(true);
  expect([count(engine, `tick_timings where tick <= ${LAST_OLD_TICK}`), count(engine, "tick_minutes")]).toEqual([0, 3]);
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
  engine.advance(SAVE_TICKS, daysAgo(40));
  saveCheckpoint(engine.db, takeHourlyCheckpoint(engine.db));
  const entries = entryCount(engine);
  pruneAll(engine);
  expect([entryCount(engine), verifyWorld(engine.db).problems]).toEqual([entries, []]);
});

test("what is old by the wall clock but young in ticks is kept, in the log and in the ledger", () => {
  const engine = oldWorld();
  const entries = entryCount(engine);
  pruneAll(engine, { logThroughTick: LAST_OLD_TICK });
  expect([count(engine, "command_ids"), entryCount(engine)]).toEqual([2501, entries]);
  pruneAll(engine, { ledgerThroughTick: 0 });
  expect([count(engine, "command_ids"), entryCount(engine)]).toEqual([1, entries]);
});

test("what is old in ticks but young by the wall clock is kept", () => {
  expect(pruneAll(oldWorld(), { logBeforeMs: daysAgo(41), ledgerBeforeMs: daysAgo(41) })).toBe(0);
});

test("rows from a spell when the clock was years ahead go with the old rows that follow them", () => {
  const engine = new TestEngine({ timeMs: daysAgo(-3650) });
  engine.play([...joinWith("bob", {}), coins({ id: "ahead" })], daysAgo(-3650));
  engine.play([coins()], daysAgo(40));
  engine.advance(SAVE_TICKS, daysAgo(39));
  saveCheckpoint(engine.db, takeHourlyCheckpoint(engine.db));
  pruneAll(engine);
  expect([entryCount(engine), count(engine, "command_ids"), count(engine, "checkpoints")]).toEqual([0, 0, 1]);
  expect(verifyWorld(engine.db).problems).toEqual([]);
});

test("a worker whose clock is weeks past its last tick prunes nothing, and still knows its ids", async () => {
  const engine = oldWorld();
  engine.close();
  const worker = await TestWorker.start({ redisUrl: await unreachableRedis(), dataDir: engine.dataDir });
  await worker.client.ticks(60);
  expect((await worker.batch([coins({ id: "old-1", quantity: 2 })])).results[0].code).toBe("id_conflict");
  expect((await worker.request("GET", "/v1/events?after=1")).status).toBe(200);
});

test("the worker prunes by itself between ticks, for as long as its settings say", async () => {
  const engine = oldWorld();
  engine.db.$client.prepare("update world set tick = tick + ?").run(5 * TICKS_PER_DAY);
  engine.close();
  const worker = await TestWorker.start({
    redisUrl: await unreachableRedis(),
    dataDir: engine.dataDir,
    flags: ["--ledger-days", 5],
  });
  await until("the summaries", () => closingAfter(openWorldReader(engine.dataDir), summarisedThrough));
  await until("the pruning", async () => {
    await worker.client.ticks(10);
    return (await worker.request("GET", "/v1/events?after=1")).status === 410;
  });
  await worker.client.ticks(60);
  await worker.stop("SIGTERM");
  expect(ordinary(new TestEngine({ dataDir: engine.dataDir }))).toBe(1);
});

test("on the game's clock, pruning that a tick began is finished while the game is silent", async () => {
  const engine = oldWorld();
  engine.db.$client.prepare("update world set tick = tick + ?").run(5 * TICKS_PER_DAY);
  engine.close();
  const worker = await TestWorker.start({ clock: "game", redisUrl: await unreachableRedis(), dataDir: engine.dataDir });
  // The time after one of any two ticks may go to the WAL.
  for (let left = 2; left > 0; left--) await worker.client.endTick();
  await until("the pruning", async () => (await worker.request("GET", "/v1/events?after=1")).status === 410);
});
