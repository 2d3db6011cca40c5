import { keepAsText } from "@sexton/protocol";
import { tinyCatalog } from "@sexton/sim/testing";
import { appendStaffAudit, writeTogether } from "@sexton/staff";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { openStoredWorld } from "../frame/testing";
import { streamCsv } from "./csv";
import { readLog } from "./read-log";

const app = openStoredWorld(tinyCatalog());
afterAll(() => app.close());
const as = (role) => ({ ...app, member: { role }, recordsOf: null });

// Both files get 300 rows in the very same millisecond, which is that of the world's second tick.
beforeAll(async () => {
  app.tick([{ type: "player.join", playerId: "p1", name: "Wren" }]);
  app.tick(
    Array.from({ length: 300 }, (_, index) => ({
      type: "staff.forceRespawn",
      playerId: `p${index % 3}`,
      actor: "Sam",
      reason: "Stuck",
    })),
  );
  const { timeMs } = await app.reader.world.status();
  vi.useFakeTimers({ now: timeMs });
  const signIn = { action: "auth.signIn", actor: "Ada", details: { address: "192.0.2.1" } };
  writeTogether(app.staffDb, () => Array.from({ length: 300 }, () => appendStaffAudit(app.staffDb, signIn)));
  vi.setSystemTime(timeMs + 5000);
  appendStaffAudit(app.staffDb, { action: "note.add", actor: "Sam", playerId: "p1" });
  vi.useRealTimers();
});

test("paging gives every row of both files once, newest first, even within one millisecond", async () => {
  const seen = [];
  for (
    let page = await readLog(as("admin"), {}, 70);
    ;
    page = await readLog(as("admin"), { cursor: page.nextCursor }, 70)
  ) {
    seen.push(...page.rows.map(({ source, id }) => `${source} ${id}`));
    if (page.nextCursor === null) break;
  }
  const falling = (source) => Array.from({ length: 300 }, (_, index) => `${source} ${300 - index}`);
  expect(seen).toEqual(["staff 301", ...falling("world"), ...falling("staff")]);
});

test.each([
  [{ player: "WREN" }, 101],
  [{ player: "p1", outcome: "succeeded" }, 1],
  [{ actor: "Sam", action: "staff.forceRespawn" }, 300],
  [{ outcome: "failed" }, 300],
  [{ from: 3000 }, 1],
  [{ to: 1000 }, 600],
])("%j matches %i rows", async (filter, count) => {
  expect((await readLog(as("viewer"), filter, 1000)).rows).toHaveLength(count);
});

test("only admins see where colleagues signed in from", async () => {
  const detailsFor = async (role) => (await readLog(as(role), { actor: "Ada" })).rows[0].details;
  expect([await detailsFor("admin"), await detailsFor("support")]).toEqual([{ address: "192.0.2.1" }, {}]);
});

test("the export holds every matching row, not just a page", async () => {
  const lines = (await new Response(streamCsv(as("viewer"), {})).text()).trimEnd().split("\r\n");
  expect(lines).toHaveLength(1 + 601);
});

test.each([
  ["=1+1", "'=1+1"],
  ["-2+3", "'-2+3"],
  [" \u00a0@SUM(A1)", "' \u00a0@SUM(A1)"],
  ["＝1+1", "'＝1+1"],
  ["lagged;+1\n=2", "lagged;'+1\n'=2"],
  ["a = b, well-known", "a = b, well-known"],
])("the export writes %j as %j", (text, cell) => {
  expect(keepAsText(text)).toBe(cell);
});
