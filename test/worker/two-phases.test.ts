import {
  readAudit,
  readHoldings,
  readMeta,
  readSavedHoldings,
  readState,
  SAVE_TICKS,
  saveHoldings,
  verifyWorld,
} from "@sexton/db";
import { emptyHoldings, stateOf, validateCommand } from "@sexton/sim";
import { KEPT, LOADOUT, tally, tinyCatalog } from "@sexton/sim/testing";
import { expect, test } from "vitest";
import { joinWith, TestEngine } from "../harness/index.ts";

const savedRow = (engine, playerId) => {
  const row = readSavedHoldings(engine.db, playerId);
  return row && tally(row.holdings.inventory);
};
const held = (engine, playerId) => tally(readHoldings(engine.db, playerId).inventory);
const kill = (playerId) => ({ type: "player.kill", playerId });
const grant = (playerId, quantity, rest) => ({ type: "item.grant", playerId, itemId: "coins", quantity, ...rest });

test("holdings are read as the saved row plus the ledger after it, and are saved within 32 ticks", () => {
  const engine = new TestEngine();
  engine.send(...joinWith("ann"));
  expect([savedRow(engine, "ann"), held(engine, "ann")]).toEqual([undefined, LOADOUT]);
  engine.advance(SAVE_TICKS);
  expect(savedRow(engine, "ann")).toEqual(LOADOUT);
  expect(readMeta(engine.db).savedThroughEntry).toBe(engine.world.counters.ledgerEntry);
});

test("a save doesn't wait for the disk, and the next tick's commit does again", () => {
  const engine = new TestEngine();
  engine.send(...joinWith("ann"));
  const modes: unknown[] = [];
  const { $client } = engine.db;
  $client.function("note", (table, mode) => modes.push(`${table} ${mode}`));
  for (const table of ["holdings", "deaths"])
    $client.exec(`create temp trigger note_${table} after insert on ${table}
      begin select note('${table}', synchronous) from pragma_synchronous; end`);
  engine.advance(SAVE_TICKS);
  engine.send(kill("ann"));
  expect(modes).toEqual(["holdings 1", "deaths 2"]);
});

test("both sides of an unsaved trade read it from the ledger", () => {
  const engine = new TestEngine();
  engine.send(...joinWith("ann", { coins: 9 }), ...joinWith("bob", {}));
  engine.send({
    type: "item.exchange",
    reason: "trade",
    moves: [{ from: "ann", to: "bob", itemId: "coins", quantity: 4 }],
  });
  const after = engine.crash();
  expect([held(after, "ann"), held(after, "bob")]).toEqual([{ coins: 5 }, { coins: 4 }]);
  after.advance(1);
  expect([savedRow(after, "ann"), savedRow(after, "bob")]).toEqual([{ coins: 5 }, { coins: 4 }]);
});

test("a death is saved in its own tick", () => {
  const engine = new TestEngine();
  engine.send(...joinWith("ann"));
  engine.advance(SAVE_TICKS);
  engine.send(kill("ann"));
  expect(savedRow(engine, "ann")).toEqual({});
});

test("a save never replaces a newer row", () => {
  const engine = new TestEngine();
  engine.send(...joinWith("ann"));
  engine.advance(SAVE_TICKS);
  saveHoldings(engine.db, {
    players: [{ playerId: "ann", holdings: emptyHoldings() }],
    throughEntry: 1,
    savedThroughEntry: 0,
  });
  expect(savedRow(engine, "ann")).toEqual(LOADOUT);
});

test("while a player has a retry job only that job saves them, and after a failed one ordinary saves resume", () => {
  const engine = new TestEngine();
  engine.send(...joinWith("ann"));
  engine.advance(SAVE_TICKS);
  engine.faults.arm({ fault: "death_save", count: 2 });
  expect(engine.play([kill("ann")]).toRetry).toEqual(["ann"]);
  engine.advance(2 * SAVE_TICKS);
  expect([savedRow(engine, "ann"), held(engine, "ann"), engine.unsavedPlayers]).toEqual([LOADOUT, KEPT, 1]);

  expect(() => engine.retrySave("ann")).toThrow("an injected fault");
  engine.retryEnded("ann", "failed", "disk");
  engine.advance(1);
  expect([savedRow(engine, "ann"), engine.unsavedPlayers]).toEqual([KEPT, 0]);
  expect(readAudit(engine.db, { limit: 9 })).toMatchObject([
    { action: "DEATH_PERSIST_DESYNC", playerId: "ann", failureReason: "disk" },
  ]);
});

test("a retry that runs while a tick waits for its commit saves only what is durable", () => {
  const engine = new TestEngine();
  engine.send(...joinWith("ann", { coins: 1 }));
  engine.step([validateCommand(grant("ann", 100), "game")]);
  engine.retrySave("ann");
  const after = engine.restart();
  expect([savedRow(after, "ann"), verifyWorld(after.db).problems]).toEqual([{ coins: 1 }, []]);
});

test("a failed commit writes nothing, and the same tick is then written once", () => {
  const engine = new TestEngine();
  engine.send(...joinWith("ann"));
  const before = readState(engine.db);
  engine.faults.arm({ fault: "tick_commit" });
  const stepped = engine.step([validateCommand(kill("ann"), "game")]);
  expect(() => engine.commit(stepped)).toThrow("an injected fault");
  expect(readState(engine.db)).toEqual(before);
  expect(() => engine.step([])).toThrow("The engine is stepped");

  engine.commit(stepped);
  engine.finish(stepped);
  expect(readState(engine.db)).toEqual(stateOf(engine.world));
  expect(verifyWorld(engine.db)).toMatchObject({ deaths: 1, problems: [] });
});

test("a repeated id gets its first result, even a refusal, whatever the order of its fields", () => {
  const engine = new TestEngine();
  const early = grant("ann", 5, { id: "early" });
  expect(engine.send(early, ...joinWith("ann", {}), early).map(({ code }) => code)).toEqual([
    "not_found",
    undefined,
    "not_found",
  ]);
  engine.send(grant("ann", 5, { id: "a" }));
  const after = engine.crash();
  const reordered = { quantity: 5, itemId: "coins", id: "a", playerId: "ann", type: "item.grant" };
  expect(after.send(reordered, grant("ann", 6, { id: "a" }), early).map(({ code }) => code)).toEqual([
    undefined,
    "id_conflict",
    "not_found",
  ]);
  expect(held(after, "ann")).toEqual({ coins: 5 });
});

test("an item that leaves the manifests stays where it is held, with a warning", () => {
  const engine = new TestEngine();
  engine.send(...joinWith("ann", { shark: 2 }));
  const after = engine.restart({ catalog: tinyCatalog({ items: { shark: null } }) });
  expect(after.warnings).toEqual([expect.stringContaining("shark")]);
  const shark = { playerId: "ann", itemId: "shark", quantity: 1 };
  expect(after.send({ type: "item.grant", ...shark }, { type: "item.drop", ...shark }).map(({ ok }) => ok)).toEqual([
    false,
    true,
  ]);
  expect(after.restart().warnings).toEqual([]);
});

test("demo players are refused in a real world, and a world keeps its id", () => {
  const engine = new TestEngine({ worldId: "w301" });
  expect(() => engine.restart({ demo: true })).toThrow("holds a real world");
  expect(() => new TestEngine({ dataDir: engine.dataDir, worldId: "w302" })).toThrow('holds the world "w301"');
  expect(readMeta(new TestEngine({ dataDir: engine.dataDir }).db).worldId).toBe("w301");
});
