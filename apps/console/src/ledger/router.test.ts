import { tinyCatalog } from "@sexton/sim/testing";
import { afterAll, expect, test } from "vitest";
import { openStoredWorld } from "../frame/testing";
import { worldDownload } from "../server/download";
import { exportLedger } from "./csv";
import { exportHref } from "./filters";
import { layOut } from "./trace/layout";

const app = openStoredWorld(tinyCatalog());
afterAll(() => app.close());
const viewer = await app.callerFor("viewer");

const trade = (reason, ...moves) => ({
  type: "item.exchange",
  reason,
  moves: moves.map(([from, to, itemId, quantity]) => ({ from, to, itemId, quantity })),
});
const { results } = app.tick([
  ...["Ann", "Mule One", "Mule Two"].map((name, index) => ({ type: "player.join", playerId: `p${index}`, name })),
  { type: "item.grant", playerId: "p0", itemId: "coins", quantity: 900 },
  { type: "item.grant", playerId: "p0", itemId: "bronze_sword", quantity: 1, data: { charges: 3 } },
  { type: "item.grant", playerId: "p2", itemId: "shark", quantity: 2, reason: "=1+1" },
  trade("theft", ["p0", "p1", "coins", 900], ["p0", "p1", "bronze_sword", 1]),
  trade("trade", ["p1", "p2", "coins", 500], ["p2", "p1", "shark", 2]),
  trade("trade", ["p2", "p1", "coins", 100]),
]);
expect(results.filter(({ ok }) => !ok)).toEqual([]);

const idsOf = async (filters) => (await viewer.ledger.transactions(filters)).rows.map(({ id }) => id);

test("a filter that meets one side of a trade shows both", async () => {
  const { rows } = await viewer.ledger.transactions({ item: "shark", reason: "trade" });
  expect(rows.map(({ moves }) => moves.map(({ from }) => from.name))).toEqual([["Mule One", "Mule Two"]]);
  expect(await idsOf({ player: " ann " })).toEqual([4, 2, 1]);
  expect(await idsOf({ source: "grant", item: "coins" })).toEqual([1]);
  expect(await idsOf({ minValue: 900, player: "p0" })).toEqual([4, 1]);
  await expect(idsOf({ player: "Mule" })).rejects.toThrow("Several players match");
});

test("an export has the entries of the rows shown, as text, and is audited", async () => {
  const download = (href, session = { member: { name: "Vera", role: "viewer", worlds: null } }) =>
    worldDownload({ ...app, session }, "read", "ledger.export", (context) =>
      exportLedger(context, new Request(`http://console${href}`)),
    );
  const { cursor } = await viewer.ledger.transactions({ item: "shark", player: "Mule Two" });
  app.tick([{ type: "item.grant", playerId: "p2", itemId: "shark", quantity: 1 }]);
  const lines = (await (await download(exportHref({ item: "shark", player: "Mule Two", cursor }))).text())
    .trim()
    .split("\r\n");
  expect(lines.slice(1).map((line) => line.split(",", 2).join())).toEqual(["6,6", "6,7", "3,3"]);
  expect(lines[3]).toContain(`"'=1+1"`);

  expect((await download("/api/ledger.csv?from=yesterday")).status).toBe(400);
  expect((await download("/api/ledger.csv?player=nobody")).status).toBe(404);
  expect((await download("/api/ledger.csv", null)).status).toBe(401);
  expect((await viewer.audit.entries({ action: "ledger.export" })).rows).toMatchObject([
    { actor: "Vera", details: { filters: { player: "p2" } } },
  ]);
});

test("a trace names its victim and what each holder gave, and its cycle can be drawn", async () => {
  const trace = await viewer.ledger.trace({ transaction: 5 });
  expect(trace.victim).toEqual({ playerId: "p0", name: "Ann" });
  expect(trace.ends).toMatchObject([
    { place: { name: "Mule One" }, gave: [] },
    { place: { name: "Mule Two" }, value: 400, gave: [{ itemId: "shark", quantity: 2 }] },
  ]);
  const { boxes, arrows } = layOut(trace);
  expect(boxes.toSorted((a, b) => a.y - b.y).map(({ place }) => place.id)).toEqual(["p0", "p1", "p2"]);
  expect(arrows.map(({ path }) => /^M[\d., QL]+$/.test(path))).toEqual([true, true, true]);
  expect((await viewer.ledger.trace({ transaction: 6 })).victim).toBeNull();
  await expect(viewer.ledger.trace({ player: "Ann" })).rejects.toThrow("the time to start from");
});

test("search finds a unit by its id, and its page has its life", async () => {
  const { instanceId } = (await viewer.ledger.transaction({ id: "2" })).moves[0].items[0];
  expect((await viewer.support.search({ text: instanceId })).records).toMatchObject([{ kind: "unit", instanceId }]);
  expect((await viewer.ledger.unit({ instanceId })).last.to.name).toBe("Mule One");
  expect((await viewer.ledger.unitLife({ instanceId })).rows.map(({ reason }) => reason)).toEqual(["theft", "grant"]);
});
