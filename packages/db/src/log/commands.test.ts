import { commandSchema, OK, positionSchema, refuse } from "@sexton/protocol";
import { connect, writeTogether } from "@sexton/sqlite";
import fc from "fast-check";
import { v7 as uuid } from "uuid";
import { expect, test } from "vitest";
import { migrateWorld } from "../migrations/index.ts";
import { bytesToFindAnswered, findAnswered, logCommands, readLoggedTick } from "./commands.ts";
import { keyOfId } from "./ids.ts";
import { pruneCommands } from "./prune.ts";

const CONTEXT = { timeMs: 5, recalled: { players: [], deaths: [] }, notices: [], runId: "run" };

function emptyLog() {
  const db = connect(":memory:");
  migrateWorld(db);
  const log = (tick, commands, results = commands.map(() => OK)) =>
    writeTogether(db, () => logCommands(db, tick, { ...CONTEXT, commands }, results));
  const count = (table) => db.$client.prepare(`select count(*) from ${table}`).pluck().get();
  return { db, log, count };
}

const leave = (id) => ({ type: "player.leave", id, playerId: `player of ${id}` });

test("any mix of moves and other commands reads back exactly, in order", () => {
  const coordinate = fc.oneof(
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    fc.constantFrom(-0, 0, 2 ** 31, -(2 ** 31) + 0.5, 0.0001, -0.0001),
    ...[2, 10, 1000].map((scale) => fc.integer().map((value) => value / scale)),
  );
  const name = fc.string({ minLength: 1, unit: "binary" });
  const position = fc.record(
    { x: coordinate, y: coordinate, z: coordinate, layer: name },
    { requiredKeys: ["x", "y", "z"], noNullPrototype: true },
  );
  const plainMove = { type: "player.move", playerId: "a\nb", position: { x: 1, y: 2, z: 3 } };
  const line = fc.oneof(
    fc.tuple(name, position).map(([playerId, position]) => [{ type: "player.move", playerId, position }, OK]),
    fc.constant([plainMove, refuse("not_found", "No such player")]),
    fc.constant([{ type: "player.join", playerId: "p", name: "n".repeat(10_000) }, OK]),
  );
  const { db, log } = emptyLog();
  let tick = 0;
  fc.assert(
    fc.property(fc.array(line, { minLength: 1, maxLength: 30 }), (lines) => {
      const commands = [...lines.map(([command]) => command), { ...plainMove, id: `move ${++tick}` }];
      const results = [...lines.map(([, result]) => result), OK];
      log(tick, commands, results);
      expect(readLoggedTick(db, tick)).toEqual({ input: { ...CONTEXT, commands }, results });
    }),
    { seed: 14 },
  );
});

test("the columns of moves cover every field that a move can have", () => {
  const move = commandSchema.options.find(({ shape }) => shape.type.value === "player.move");
  expect(Object.keys(move.shape)).toEqual(["type", "id", "playerId", "position"]);
  expect(Object.keys(positionSchema.shape)).toEqual(["x", "y", "z", "layer"]);
});

test("ids that differ only in case or dashes are different ids, and time-ordered ones keep their order", () => {
  const id = "0199aabb-ccdd-7eef-8011-223344556677";
  const ids = [id, id.toUpperCase(), id.replaceAll("-", ""), `${id}\n`, '"\\', keyOfId("x"), "x"];
  const { db, log } = emptyLog();
  log(1, ids.map(leave));
  const answered = findAnswered(db, [...ids, "new"]);
  expect(new Map([...answered].map(([id, { command }]) => [id, command]))).toEqual(
    new Map(ids.map((id) => [id, leave(id)])),
  );
  const keys = Array.from({ length: 100 }, () => keyOfId(uuid()));
  expect(keys).toEqual(keys.toSorted());
});

test("a resend unpacks a small part of a large tick", () => {
  const { db, log } = emptyLog();
  const ids = Array.from({ length: 5000 }, () => uuid());
  log(1, ids.map(leave));
  expect(bytesToFindAnswered(db, [ids[2500]])).toBeLessThan(bytesToFindAnswered(db, ids) / 20);
  expect([...findAnswered(db, ids).keys()]).toEqual(ids);
});

test("a step of pruning takes several ticks however large they are, each with its ids, even a damaged one", () => {
  const { db, log, count } = emptyLog();
  for (let tick = 1; tick <= 6; tick++)
    log(
      tick,
      Array.from({ length: 2000 }, () => leave(crypto.randomUUID())),
    );
  db.$client.exec("update command_log set parts = x'00' where tick = 4");
  const step = () => [writeTogether(db, () => pruneCommands(db, 5)), count("command_log"), count("command_ids")];
  expect([step(), step(), step()]).toEqual([
    [true, 3, 6000],
    [true, 1, 2000],
    [false, 1, 2000],
  ]);
});
