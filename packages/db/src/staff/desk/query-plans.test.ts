import { afterEach, expect, test, vi } from "vitest";
import { connect } from "../../connection/connect.ts";
import { migrate } from "../../connection/migrate.ts";
import { countDeathsInWindow, findOutcome, listDeathsInWindow } from "../../incidents/index.ts";
import * as desk from "./index.ts";

afterEach(() => vi.restoreAllMocks());

/** How SQLite would find the rows of each query that `use` prepares. */
function plansOf(which, use) {
  const db = connect(":memory:");
  migrate(db, which);
  const prepare = vi.spyOn(db.$client, "prepare");
  use(db);
  const steps = prepare.mock.calls
    .map(([query]) => query)
    .flatMap((query) => db.$client.prepare(`explain query plan ${query}`).all(query.match(/\?/g) ?? []));
  db.$client.close();
  return steps.map(({ detail }) => detail).filter((step) => /^(SCAN|SEARCH) (?!found)/.test(step));
}

const notUsing = (steps, index) => steps.filter((step) => !index.test(step));

test.each([
  ["open requests", (db) => desk.findOpenRequest(db, "d1"), /requests_open_by_(death|player) \(/],
  ["the queue", (db) => [desk.pageWaitingRequests(db), desk.countWaitingRequests(db)], /requests_by_state \(/],
  ["decisions", (db) => desk.pageDecidedRequests(db), /requests_needing_approval \(/],
  ["notes", (db) => desk.pageNotes(db, "p1"), /notes_by_player \(/],
  [
    "an incident's requests",
    (db) => [
      desk.tallyIncident(db, 1),
      desk.pageIncidentPlayers(db, 1, { state: "delivered" }),
      desk.changeIncidentRequests(db, 1, ["waiting"], { state: "queued" }),
    ],
    /requests_by_incident \(/,
  ],
])("%s are found by their own index", (_name, use, index) => {
  const steps = plansOf("staff", use);
  expect(steps).not.toEqual([]);
  expect(notUsing(steps, index)).toEqual([]);
});

test("a player's past restores are found by player, and a window's deaths by time", () => {
  const steps = plansOf("world", (db) => {
    findOutcome(db, "p1", "c1");
    for (const zones of [[], ["WILDERNESS"], ["WILDERNESS", "SAFE_AREA"]]) {
      countDeathsInWindow(db, { fromMs: 0, toMs: 1, zones }, 10);
      listDeathsInWindow(db, { fromMs: 0, toMs: 1, zones });
    }
  });
  expect(steps).not.toEqual([]);
  expect(notUsing(steps, /audit_by_player \(|time_ms>\? AND time_ms<\?|_unique \(/)).toEqual([]);
});
