import { tinyCatalog } from "@sexton/sim/testing";
import { appendStaffAudit } from "@sexton/staff";
import { addEndpoint, pageDeliveries } from "@sexton/staff/webhooks";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { openStoredFleet } from "../frame/testing";
import { HEAD_INTERVAL_MS, sendHeads } from "./send-heads";

const WORLDS = ["alder", "birch"];
const gift = {
  type: "staff.compensate",
  playerId: "p",
  items: [{ itemId: "shark", quantity: 1 }],
  actor: "Sam",
  reason: "Lag",
};

let app: ReturnType<typeof openStoredFleet>;
beforeEach(() => {
  vi.useFakeTimers({ toFake: ["Date"] });
  app = openStoredFleet(tinyCatalog(), WORLDS);
  for (const id of WORLDS) app.tick(id, [{ type: "player.join", playerId: "p", name: "Wren" }, gift]);
});
afterEach(() => {
  app.close();
  vi.useRealTimers();
});

/** Gives a function that lists the endpoint's events, oldest first. */
function listen(worlds = null) {
  const settings = {
    name: `For ${worlds}`,
    format: "standard",
    url: "http://127.0.0.1:0/",
    events: ["audit.head"],
    worlds,
  };
  const { id } = addEndpoint(app.staffDb, settings, { actor: "Ada" });
  return () => pageDeliveries(app.staffDb, [id]).rows.toReversed();
}
const brief = (events) => events.map(({ worldId, data }) => `${worldId ?? data.chain} ${data.row}`);

async function after(ms) {
  vi.advanceTimersByTime(ms);
  for (const id of WORLDS) await sendHeads(app.in(id));
}

test("a head goes out when it has moved, and no more often than the interval", async () => {
  const sent = listen();
  await after(0);
  app.tick("alder", [gift]);
  appendStaffAudit(app.staffDb, { action: "audit.export" });
  await after(HEAD_INTERVAL_MS - 1);
  expect(brief(sent())).toEqual(["staff 1", "alder 1", "birch 1"]);
  await after(1);
  await after(HEAD_INTERVAL_MS);
  expect(brief(sent()).slice(3)).toEqual(["staff 2", "alder 2"]);
});

test("a new endpoint gets the heads that haven't moved, of its own worlds alone", async () => {
  listen();
  await after(0);
  const sent = listen(["birch"]);
  await after(HEAD_INTERVAL_MS);
  expect(brief(sent())).toEqual(["birch 1"]);
});

test("the staff file's head goes out while a world is down", async () => {
  const sent = listen();
  const reader = { audit: { head: () => Promise.reject(new Error("Down")) } };
  await expect(sendHeads({ ...app.in("alder"), reader })).rejects.toThrow("Down");
  expect(brief(sent())).toEqual(["staff 1"]);
});

test("the page shows the heads that are sent, and a limited member only their worlds'", async () => {
  const [all, limited] = [await app.signIn("viewer", "All"), await app.signIn("viewer", "One", ["birch"])];
  const sent = listen();
  await after(0);
  const textsOf = async (caller) => (await caller.audit.heads()).heads.map(({ text }) => text);
  const [staff, alder, birch] = sent().map(({ data }) => data.head);
  expect(await textsOf(all.fleet)).toEqual([alder, birch, staff]);
  expect(await textsOf(all.in("alder"))).toEqual([alder, staff]);
  expect(await textsOf(limited.fleet)).toEqual([birch]);
});
