import { countDeathsInWindow, listAttempts, listDeathsInWindow } from "@sexton/db/incidents";
import { connect, migrate } from "@sexton/sqlite";
import { afterEach, expect, test, vi } from "vitest";
import * as queries from "./index.ts";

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

const INCIDENT = {
  worldId: "w",
  intentId: "i",
  fromMs: 0,
  toMs: 1,
  zones: [],
  reason: "Lag",
  startedBy: "Ada",
  startedAtMs: 1,
};

const notUsing = (steps, index) => steps.filter((step) => !index.test(step));

test.each([
  ["open requests", (db) => queries.findOpenRequest(db, "w", "d1"), /requests_(open_by_death|by_player) \(/],
  [
    "the queue",
    (db) => [queries.pageWaitingRequests(db, ["w"]), queries.countWaitingRequests(db, ["w"])],
    /requests_by_state \(/,
  ],
  ["a world's line", (db) => queries.listRequests(db, "w", "queued", 5), /requests_by_world \(/],
  ["payments in other worlds", (db) => queries.listSentElsewhere(db, "w", "p1", 0), /requests_by_player \(/],
  ["old numbers", (db) => queries.findRenumbered(db, "request", "w", 1), /requests_by_former_id \(/],
  ["decisions", (db) => queries.pageDecidedRequests(db, ["w"]), /requests_needing_approval \(/],
  ["a death's requests", (db) => queries.listDeathRequests(db, "w", "d1"), /requests_by_death \(/],
  ["a ticket's requests", (db) => queries.listTicketRequests(db, ["w"], "T-1", 5), /requests_by_ticket \(/],
  ["notes", (db) => queries.pageNotes(db, ["w"], "p1"), /notes_by_player \(/],
  [
    "an incident's requests",
    (db) => [
      queries.addIncident(db, INCIDENT, []),
      queries.tallyIncident(db, 1),
      queries.listIncidentRequests(db, 1, ["waiting"]),
      queries.pageIncidentPlayers(db, 1, { state: "delivered" }),
      queries.changeIncidentRequests(db, 1, ["waiting"], { state: "queued" }),
    ],
    /requests_by_incident \(|^SEARCH incidents USING INTEGER PRIMARY KEY|^SCAN webhook_endpoints/,
  ],
])("%s are found by their own index", (_name, use, index) => {
  const steps = plansOf("staff", use);
  expect(steps).not.toEqual([]);
  expect(notUsing(steps, index)).toEqual([]);
});

test("a player's past restores are found by player, and a window's deaths by time", () => {
  const steps = plansOf("world", (db) => {
    listAttempts(db, "p1");
    for (const zones of [[], ["WILDERNESS"], ["WILDERNESS", "SAFE_AREA"]]) {
      countDeathsInWindow(db, { fromMs: 0, toMs: 1, zones, lastTick: 1 }, 10);
      listDeathsInWindow(db, { fromMs: 0, toMs: 1, zones, lastTick: 1 });
    }
  });
  expect(steps).not.toEqual([]);
  expect(
    notUsing(steps, /audit_by_player \(|time_ms>\? AND time_ms<\?|_unique \(|deaths_by_number \(|PRIMARY KEY \(/),
  ).toEqual([]);
});
