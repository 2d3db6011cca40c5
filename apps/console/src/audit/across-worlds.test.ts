import { WorldError } from "@sexton/fleet";
import { tinyCatalog } from "@sexton/sim/testing";
import { appendStaffAudit } from "@sexton/staff";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { readActivity } from "../activity/report";
import { openStoredFleet } from "../frame/testing";
import { streamCsv } from "./csv";
import { readLog } from "./read-log";

// Not in the order of their ids, one of which could be taken for part of a cursor.
const WORLDS = ["eu.2", "birch", "cedar"];
const app = openStoredFleet(tinyCatalog(), WORLDS);
afterAll(() => app.close());

const scope = { ...app, member: { role: "admin" }, recordsOf: null };
const gift = {
  type: "staff.compensate",
  playerId: "p",
  items: [{ itemId: "shark", quantity: 1 }],
  actor: "Sam",
  reason: "Lag",
};
const keyOf = ({ source, worldId, id }) => `${source} ${worldId} ${id}`;

function withBirchDown() {
  const fail = () => Promise.reject(new WorldError("birch", "down", "The world birch is down."));
  const down = (world) => ({ ...world, reader: { world: { status: fail } } });
  return { ...scope, worlds: app.worlds.map((world) => (world.id === "birch" ? down(world) : world)) };
}

// Every file has rows in the very same milliseconds.
beforeAll(async () => {
  for (const worldId of WORLDS) app.tick(worldId, [{ type: "player.join", playerId: "p", name: `Wren of ${worldId}` }]);
  for (let round = 0; round < 2; round++) {
    for (const worldId of WORLDS) app.tick(worldId, [gift, gift, gift]);
    vi.useFakeTimers({ now: (await app.in("birch").reader.world.status()).timeMs });
    for (const worldId of WORLDS) appendStaffAudit(app.staffDb, { action: "player.export", worldId, playerId: "p" });
    vi.useRealTimers();
  }
});

test.each([1, 2, 5])("pages of %i give every row of every file once, newest first", async (size) => {
  const seen = [];
  let cursor: string | undefined;
  do {
    const page = await readLog(scope, { cursor }, size);
    seen.push(...page.rows);
    cursor = page.nextCursor;
  } while (cursor);
  expect(seen).toEqual((await readLog(scope, {}, 100)).rows);
  expect(new Set(seen.map(keyOf)).size).toBe(24);
  expect(seen.map(({ timeMs }) => timeMs)).toEqual(seen.map(({ timeMs }) => timeMs).sort((a, b) => b - a));
  expect(seen.map(({ playerName }) => playerName)).toEqual(seen.map(({ worldId }) => `Wren of ${worldId}`));
});

test("a world's own page has only its rows, from both files", async () => {
  const viewer = await app.signIn("viewer");
  const { rows } = await viewer.in("cedar").audit.entries({ player: "wren" });
  expect(rows.map(({ worldId }) => worldId)).toEqual(Array(8).fill("cedar"));
});

test("the log, its export and the activity report each say which world they lack", async () => {
  const missing = [{ worldId: "birch" }];
  expect(await readLog(withBirchDown(), { actor: "Sam" })).toMatchObject({ rows: { length: 12 }, missing });
  const [header, gap, ...lines] = (await new Response(streamCsv(withBirchDown(), { actor: "Sam" })).text())
    .trim()
    .split("\r\n");
  expect([header, gap, lines.length]).toEqual([
    expect.stringContaining('"value","world"'),
    expect.stringMatching(/"export.incomplete","failed","The world birch is down.",.*"birch"/),
    12,
  ]);

  const period = { from: 0, to: 86_400_000 };
  expect(await readActivity(withBirchDown(), period)).toMatchObject({ totals: { compensate: { count: 12 } }, missing });
  const { rows } = (await readActivity(scope, period)).recipients;
  expect(rows).toMatchObject([{ playerId: "p", figures: { compensate: { count: 18 } } }]);
});

test("a state of the log leaves out what any world has added since", async () => {
  const viewer = await app.signIn("viewer", "Later");
  const { asOf, rows } = await viewer.fleet.audit.entries({});
  for (const worldId of WORLDS) app.tick(worldId, [gift]);
  expect((await viewer.fleet.audit.entries({ asOf })).rows).toEqual(rows);
  expect((await viewer.fleet.audit.entries({})).rows).toHaveLength(rows.length + 3);
});
