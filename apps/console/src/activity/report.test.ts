import { ARENA, TOWN, tinyCatalog } from "@sexton/sim/testing";
import { createLoader } from "nuqs/server";
import { afterAll, beforeAll, expect, test } from "vitest";
import { streamCsv } from "../audit/csv";
import { AUDIT_FILTERS } from "../audit/filters";
import { readLog } from "../audit/read-log";
import { openStoredWorld } from "../frame/testing";
import { asRecipient, auditHref } from "./audit-links";
import { KINDS } from "./kinds";
import { readActivity } from "./report";

const app = openStoredWorld(tinyCatalog());
afterAll(() => app.close());
const admin = { ...app, member: { role: "admin" }, recordsOf: null };
const DAY_MS = 86_400_000;
const WEEK = { from: 0, to: 7 * DAY_MS - 1 };

const by = (actor, approvedBy?) => ({ actor, ...(approvedBy && { approvedBy }), reason: "A ticket" });
const coins = (quantity) => [{ itemId: "coins", quantity }];
const sharks = (quantity) => [{ itemId: "shark", quantity }];
const csvOf = async (query) => (await new Response(streamCsv(admin, query)).text()).trimEnd().split("\r\n");

function play(commands, clockJumpMs = 0) {
  const output = app.tick(commands, clockJumpMs);
  expect(output.results.filter(({ ok }) => !ok)).toEqual([]);
}

beforeAll(() => {
  const others = Array.from({ length: 25 }, (_, index) => `p${index}`);
  play(
    ["wren", "thief", ...others].map((playerId) => ({
      type: "player.join",
      playerId,
      name: playerId.toUpperCase(),
      position: TOWN,
    })),
  );
  play([{ type: "item.grant", playerId: "wren", itemId: "shark", quantity: 8 }]);
  play([{ type: "player.kill", playerId: "wren", killedBy: "goblin" }]);
  play([{ type: "staff.restore", deathId: "death_1", ...by("Sam") }]);
  play([{ type: "staff.reclaim", deathId: "death_1", items: sharks(1), ...by("Ada") }]);
  play([{ type: "staff.compensate", playerId: "thief", items: sharks(3), ...by("Sam", "Ada") }], DAY_MS);
  play([
    { type: "staff.confiscate", playerId: "thief", toPlayerId: "wren", items: sharks(2), ...by("Sam", "Ada") },
    { type: "staff.confiscate", playerId: "thief", items: sharks(1), ...by("Ada", "Kim") },
  ]);
  app.tick([{ type: "staff.confiscate", playerId: "thief", items: sharks(99), ...by("Ada", "Kim") }]);
  // More than one chunk, all in one millisecond.
  play(
    Array.from({ length: 300 }, (_, index) => ({
      type: "staff.compensate",
      playerId: others[index % 25],
      items: coins(1),
      ...by("script"),
    })),
  );
});

test("each command that succeeded counts once, by member, approver and player", async () => {
  const { totals, members, approvals, recipients, takenFrom, bars } = await readActivity(admin, WEEK);
  expect(totals).toEqual({
    restore: { count: 1, value: 4000 },
    compensate: { count: 301, value: 2700 },
    confiscate: { count: 2, value: 2400 },
    reclaim: { count: 1, value: 800 },
  });
  expect(members.map(({ actor }) => actor)).toEqual(["Sam", "Ada", "script"]);
  expect(approvals).toMatchObject([
    { actor: "Sam", approvedBy: "Ada", figures: { compensate: { value: 2400 }, confiscate: { value: 1600 } } },
    { actor: "Ada", approvedBy: "Kim", figures: { confiscate: { count: 1, value: 800 } } },
  ]);
  expect(recipients.rows[0]).toMatchObject({
    name: "WREN",
    figures: { restore: { value: 4000 }, confiscate: { value: 1600 } },
  });
  expect(takenFrom.rows.map(({ name }) => name)).toEqual(["THIEF", "WREN"]);
  expect([bars[0].restore.value, bars[4].compensate.value]).toEqual([4000, 2700]);
});

test("paging gives every recipient once", async () => {
  const { recipients: first } = await readActivity(admin, WEEK);
  const { recipients: second } = await readActivity(admin, { ...WEEK, recipientsAfter: first.nextCursor });
  expect(new Set([...first.rows, ...second.rows].map(({ playerId }) => playerId)).size).toBe(27);
  expect([first.total, second.nextCursor]).toEqual([27, null]);
});

test.each([
  [{ from: DAY_MS, to: WEEK.to }, ["compensate", "confiscate"]],
  [{ from: 0, to: DAY_MS - 1 }, ["restore", "reclaim"]],
  [{ from: DAY_MS, to: 0 }, []],
])("the period %j holds only %j", async (period, kinds) => {
  const { totals } = await readActivity(admin, period);
  expect(KINDS.filter((kind) => totals[kind].count > 0)).toEqual(kinds);
});

test("every figure leads to audit rows that add up to it", async () => {
  const activity = await readActivity(admin, WEEK);
  for (const kind of KINDS) {
    const lines = [
      [activity.totals, {}],
      ...[...activity.members, ...activity.approvals].map(({ figures, ...whose }) => [figures, whose]),
      ...activity.recipients.rows.map(({ figures, playerId }) => [figures, asRecipient(playerId, kind)]),
      ...activity.takenFrom.rows.map(({ figures, playerId }) => [figures, { player: playerId }]),
    ];
    for (const [figures, whose] of lines.filter(([figures]) => figures[kind].count > 0)) {
      const filters = createLoader(AUDIT_FILTERS)(new URL(auditHref(activity, kind, whose), "http://localhost"));
      const query = Object.fromEntries(Object.entries(filters).filter(([, value]) => value !== null));
      const { rows } = await readLog(admin, query, 1000);
      expect({ count: rows.length, value: rows.reduce((sum, row) => sum + row.value, 0) }).toEqual(figures[kind]);
    }
  }
});

test("the export's last column is the value, which a refused or repeated row has none of", async () => {
  const lines = await csvOf({ action: "staff.confiscate" });
  expect(lines.map((line) => line.split(",").at(-1))).toEqual(['"value"', "", "800", "", "1600"]);
});

test("an export of a paused log leaves out what was added since", async () => {
  const { rows, asOf } = await readLog(admin, { actor: "Kim" });
  app.tick([{ type: "staff.forceRespawn", playerId: "thief", ...by("Kim") }]);
  expect([rows.length, (await csvOf({ actor: "Kim", asOf })).length, (await csvOf({ actor: "Kim" })).length]).toEqual([
    0, 1, 2,
  ]);
});

test("an ended duel names the opponent under both players, and is on the death of the one who lost", async () => {
  play(["p1", "p2"].map((playerId) => ({ type: "player.move", playerId, position: ARENA })));
  play([{ type: "duel.start", playerIds: ["p1", "p2"] }]);
  play([{ type: "player.kill", playerId: "p2", killedBy: "p1" }]);
  play([{ type: "staff.endDuel", playerId: "p1", ...by("Sam") }]);
  expect((await readLog(admin, { action: "staff.endDuel" })).rows).toMatchObject([
    { playerName: "P2", otherPlayer: { name: "P1" }, deathId: "death_2" },
    { playerName: "P1", otherPlayer: { name: "P2" }, deathId: null },
  ]);
});

test("a death's items keep the value of its day, and others follow the manifests", async () => {
  const catalog = tinyCatalog();
  app.useCatalog({ ...catalog, items: catalog.items.map((item) => ({ ...item, value: item.value * 10 })) });
  const { totals } = await readActivity(admin, WEEK);
  expect(KINDS.map((kind) => totals[kind].value)).toEqual([4000, 27_000, 24_000, 800]);
});
