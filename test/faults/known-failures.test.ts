// Ways in which other systems have duplicated or lost items, each on the real engine and real SQLite.
import { readDeath, readOpenLocks, readPile, readPlayer, readSavedHoldings, readState, verifyWorld } from "@sexton/db";
import { tileKeyOf } from "@sexton/protocol";
import { validateCommand, withFate } from "@sexton/sim";
import { ARENA, DROPPED, KEPT, LOADOUT, TOWN, tally, tinyCatalog, WILDERNESS } from "@sexton/sim/testing";
import { Engine, InjectedFault } from "@sexton/worker";
import { describe, expect, onTestFinished, test } from "vitest";
import { joinWith, scratchDir } from "../harness/index.ts";

const playerId = "ann";
const [kill, respawn, leave, rejoin] = ["kill", "respawn", "leave", "join"].map((act) => ({
  type: `player.${act}`,
  playerId,
}));
const grant = (itemId, quantity) => ({ type: "item.grant", playerId, itemId, quantity });
const validateAll = (commands) => commands.map((command) => validateCommand(command, "staff"));

/** Everything is read back from the database, and the ledger is verified when the test ends. */
class StoredWorld {
  constructor(rules = {}) {
    const timers = { gravestoneTicks: 20, groundDespawnTicks: 20 };
    this.options = { dataDir: scratchDir(), catalog: tinyCatalog({ rules: { ...timers, ...rules } }) };
    this.#open();
    onTestFinished(() => {
      const { problems } = verifyWorld(this.db);
      this.engine.close();
      expect(problems).toEqual([]);
    });
  }

  #open() {
    this.engine = new Engine(this.options);
    this.db = this.engine.db;
  }

  tick(...commands) {
    return this.engine.tick(validateAll(commands));
  }

  ok(...commands) {
    const { results } = this.tick(...commands);
    expect(results.filter((result) => !result.ok)).toEqual([]);
    return results.at(-1);
  }

  advance(ticks) {
    for (let i = 0; i < ticks; i++) this.tick();
  }

  /** Commits one more tick, and dies before any holdings are saved. */
  crashAfter(...commands) {
    const stepped = this.engine.step(validateAll(commands));
    this.engine.commit(stepped);
    this.engine.close();
    this.#open();
    return stepped.results.at(-1);
  }

  bury() {
    const { deathId } = this.ok(...joinWith(playerId, LOADOUT), kill);
    this.ok(respawn);
    return {
      deathId,
      loot: { type: "gravestone.loot", playerId, gravestoneId: readDeath(this.db, deathId).gravestoneId },
    };
  }

  owned(id = playerId) {
    const { inventory, equipment, delivery } = readPlayer(this.db, id).holdings;
    return tally(inventory, Object.values(equipment), delivery);
  }

  pile = (position) => readPile(this.db, tileKeyOf(position));
  buried = () => readState(this.db).gravestones.map(({ items }) => tally(items));
  withFate = (deathId, fate) => tally(withFate(readDeath(this.db, deathId), fate));
}

describe.each([
  ["a relog", (world) => [leave, rejoin].map((command) => world.ok(command))],
  ["a restart", (world) => world.crashAfter()],
])("%s", (_name, interrupt) => {
  test("with a gravestone standing makes no second one", () => {
    const world = new StoredWorld();
    const { loot } = world.bury();
    interrupt(world);
    world.advance(10);
    expect([world.buried(), world.owned()]).toEqual([[DROPPED], KEPT]);
    world.ok(loot);
    world.advance(20);
    expect([world.owned(), world.buried(), world.pile(TOWN)]).toEqual([LOADOUT, [], []]);
  });

  test("after picking up one's own wilderness drop doesn't give it again", () => {
    const world = new StoredWorld();
    world.ok(...joinWith(playerId, { shark: 1, bones: 1 }, WILDERNESS), kill, respawn);
    const { entityId } = world.pile(WILDERNESS).find(({ itemId }) => itemId === "shark");
    world.ok({ type: "item.pickup", playerId, entityId });
    interrupt(world);
    world.advance(10);
    expect([world.owned(), tally(world.pile(WILDERNESS)), world.buried()]).toEqual([{ shark: 1 }, { bones: 1 }, []]);
  });
});

describe("a partial loot", () => {
  const nearlyFull = [grant("coins", 1), grant("bones", 22)];
  const afterwards = { ...KEPT, shark: 3, coins: 50_001, bones: 22 };

  test("followed by expiry drops only what was left", () => {
    const world = new StoredWorld();
    world.ok(...nearlyFull, world.bury().loot);
    world.advance(20);
    expect([world.owned(), tally(world.pile(TOWN))]).toEqual([afterwards, { shark: 7 }]);
  });

  test("followed by a restart doesn't refill the gravestone", () => {
    const world = new StoredWorld();
    world.crashAfter(...nearlyFull, world.bury().loot);
    expect([world.owned(), world.buried()]).toEqual([afterwards, [{ shark: 7 }]]);
  });
});

test("a crash before respawn gives back the kept items and one gravestone, not the old inventory", () => {
  const world = new StoredWorld();
  world.ok(...joinWith(playerId, LOADOUT));
  world.advance(15);
  world.crashAfter(kill);
  expect(world.owned()).toEqual({});
  world.advance(5);
  expect([world.owned(), world.buried()]).toEqual([KEPT, [DROPPED]]);
});

test("a logout of over 30 minutes before respawn loses nothing", () => {
  const world = new StoredWorld();
  world.ok(...joinWith(playerId, LOADOUT), kill, leave);
  world.db.$client.pragma("synchronous = off");
  world.advance(3100);
  world.ok(rejoin);
  expect(tally(readPlayer(world.db, playerId).holdings.inventory)).toEqual(LOADOUT);
  expect([world.owned(), world.buried()]).toEqual([LOADOUT, []]);
});

test("dying with three items or fewer, then reconnecting, gives them back once", () => {
  const world = new StoredWorld();
  world.ok(...joinWith(playerId, KEPT), kill, leave);
  for (const command of [rejoin, leave, rejoin]) {
    world.ok(command);
    world.advance(3);
  }
  expect([world.owned(), world.buried(), readOpenLocks(world.db, playerId)]).toEqual([KEPT, [], []]);
});

test("dropping more than is held is refused, at once or over two drops in one tick", () => {
  const world = new StoredWorld();
  world.ok(...joinWith(playerId, { coins: 5 }));
  const { results } = world.tick(
    ...[6, 3, 3].map((quantity) => ({ type: "item.drop", playerId, itemId: "coins", quantity })),
  );
  expect(results.map((result) => result.code)).toEqual(["not_held", undefined, "not_held"]);
  expect([world.owned(), tally(world.pile(TOWN))]).toEqual([{ coins: 2 }, { coins: 3 }]);
});

test("dropping inside the arena puts the item on the ground, where it can be picked up again", () => {
  const world = new StoredWorld();
  const drop = { type: "item.drop", playerId, itemId: "shark", quantity: 1 };
  const { entityIds } = world.ok(...joinWith(playerId, { shark: 1 }, ARENA), drop);
  expect([world.owned(), tally(world.pile(ARENA))]).toEqual([{}, { shark: 1 }]);
  world.ok({ type: "item.pickup", playerId, entityId: entityIds[0] });
  expect([world.owned(), world.pile(ARENA)]).toEqual([{ shark: 1 }, []]);
});

test("a gravestone that expires at the global cap records what didn't fit, which can be restored", () => {
  const world = new StoredWorld({ maxGroundItems: 10 });
  const { deathId } = world.bury();
  world.ok({ type: "ground.spawn", itemId: "bones", quantity: 6, position: WILDERNESS, despawnTicks: 100 });
  world.advance(20);
  expect([tally(world.pile(TOWN)), world.withFate(deathId, "destroyed")]).toEqual([
    { shark: 4 },
    { shark: 5, coins: 50_000 },
  ]);
  world.ok({ type: "staff.restore", deathId, actor: "support", reason: "full ground" });
  expect([world.owned(), world.pile(TOWN)]).toEqual([LOADOUT, []]);
});

describe("a retry job", () => {
  function failedSave() {
    const world = new StoredWorld();
    world.engine.faults.arm({ fault: "death_save" });
    expect(world.tick(...joinWith(playerId, LOADOUT), kill).toRetry).toEqual([playerId]);
    return { world, saved: () => tally(readSavedHoldings(world.db, playerId).holdings.inventory) };
  }

  test("that runs after the player has respawned and gained items saves those, not an empty inventory", () => {
    const { world, saved } = failedSave();
    world.ok(respawn, grant("bones", 2));
    world.engine.retrySave(playerId);
    expect(saved()).toEqual({ ...KEPT, bones: 2 });
    world.crashAfter();
    expect(world.owned()).toEqual({ ...KEPT, bones: 2 });
  });

  test("that runs twice, even after a restart, undoes nothing that came between", () => {
    const { world, saved } = failedSave();
    world.engine.retrySave(playerId);
    world.engine.retryEnded(playerId, "succeeded");
    world.crashAfter(respawn, grant("bones", 2));
    world.engine.retrySave(playerId);
    world.engine.retrySave(playerId);
    expect([saved(), world.owned()]).toEqual([
      { ...KEPT, bones: 2 },
      { ...KEPT, bones: 2 },
    ]);
  });
});

test("emptying an old gravestone while a newer death is open leaves the newer lock and its items", () => {
  const world = new StoredWorld();
  const { loot } = world.bury();
  const { deathId } = world.ok(grant("bones", 2), kill);
  world.crashAfter(respawn, loot);
  expect(readOpenLocks(world.db, playerId)).toEqual([deathId]);
  expect([world.owned(), world.buried()]).toEqual([LOADOUT, [{ bones: 2 }]]);
});

test("100 deaths in one tick, wearing equipment, with the commit failing, happen once and only when it succeeds", () => {
  const world = new StoredWorld();
  const players = Array.from({ length: 100 }, (_, index) => `player-${index}`);
  const wear = (id) =>
    ["dragon_scimitar", "rune_platebody"].map((itemId) => ({ type: "item.equip", playerId: id, itemId }));
  world.ok(...players.flatMap((id) => [...joinWith(id, LOADOUT), ...wear(id)]));
  const everyone = () => players.map((id) => world.owned(id));

  world.engine.faults.arm({ fault: "tick_commit", count: 3 });
  const stepped = world.engine.step(validateAll(players.map((id) => ({ ...kill, playerId: id }))));
  for (let attempt = 0; attempt < 3; attempt++) expect(() => world.engine.commit(stepped)).toThrow(InjectedFault);
  expect([everyone(), readState(world.db).deaths]).toEqual([Array(100).fill(LOADOUT), []]);

  world.engine.commit(stepped);
  world.engine.finish(stepped);
  expect(everyone()).toEqual(Array(100).fill({}));
  world.crashAfter();
  world.advance(4);
  expect([everyone(), world.buried()]).toEqual([Array(100).fill(KEPT), Array(100).fill(DROPPED)]);
});
