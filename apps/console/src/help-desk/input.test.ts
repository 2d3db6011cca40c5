// Bad input and limits, in a console with one world and no worker.
import { tinyCatalog } from "@sexton/sim/testing";
import { searchStaffAudit } from "@sexton/staff";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { openStoredWorld, openTestConsole } from "../frame/testing";
import { CALLS_A_MINUTE, FILINGS_A_MINUTE, MAX_BODY_KIB } from "./limits";
import { openTestHelpDesk } from "./testing";

const app = openStoredWorld(tinyCatalog());
afterAll(app.close);
const desk = openTestHelpDesk(app);
const tool = desk.addKey();
app.tick([{ type: "player.join", playerId: "ann", name: "Ann" }]);

const PATH = "/worlds/test/compensations";
const GOOD = { playerId: "ann", items: [{ itemId: "shark", quantity: 1 }], reason: "Lag", ticket: "7" };
const bytes = (text, encoding) => new Uint8Array(Buffer.from(text, encoding)).buffer;
const countRequests = () => app.staffDb.$client.prepare("select count(*) from requests").pluck().get();
const told = ({ status, body: { code, message, ...rest } }) => [status, code, message, rest];

test.each([
  ["no ticket", { ...GOOD, ticket: undefined }, 400, "bad_request", "ticket: Give the ticket"],
  ["a blank ticket", { ...GOOD, ticket: " " }, 400, "bad_request", "ticket: Give the ticket"],
  ["a misspelt field", { ...GOOD, itmes: [] }, 400, "bad_request", 'There is no field "itmes"'],
  ["no items", { ...GOOD, items: [] }, 400, "bad_request", "items: Choose at least one"],
  ["half a unit", { ...GOOD, items: [{ itemId: "shark", quantity: 0.5 }] }, 400, "bad_request", "items.0.quantity"],
  ["an unknown item", { ...GOOD, items: [{ itemId: "sharq", quantity: 1 }] }, 400, "bad_request", "no item sharq"],
  ["an unknown player", { ...GOOD, playerId: "bob" }, 404, "not_found", "no player bob"],
  ["half a character", { ...GOOD, reason: "\ud83d" }, 400, "bad_request", "reason: It must be well-formed"],
  ["broken JSON", '{"playerId":', 400, "bad_request", "Malformed JSON"],
  ["an empty body", "", 400, "bad_request", "Malformed JSON"],
  ["deep nesting", "[".repeat(100_000) + "]".repeat(100_000), 400, "bad_request", "body:"],
  ["Latin-1", bytes(JSON.stringify({ ...GOOD, reason: "Café" }), "latin1"), 400, "bad_request", "not UTF-8"],
  ["too much", " ".repeat(MAX_BODY_KIB * 1024 + 1), 413, "too_large", "256 KiB"],
])("a filing with %s is refused with the cause, and files nothing", async (_, body, status, code, cause) => {
  const before = countRequests();
  expect(told(await tool.post(PATH, body))).toEqual([status, code, expect.stringContaining(cause), {}]);
  expect(countRequests()).toBe(before);
});

test("a mistake in the headers or the address is named, in the same shape", async () => {
  const post = (headers) => desk.call("POST", `/api/v1${PATH}`, { ...tool.headers, ...headers }, GOOD);
  const mistakes = [
    [post({}), 400, "bad_request", "Idempotency-Key: Send this header"],
    [post({ "idempotency-key": "1", "content-type": "text/plain" }), 415, "not_json", "application/json"],
    [tool.post("/worlds/other/compensations", GOOD), 404, "not_found", 'no world named "other"'],
    [tool.post("/worlds/test/requests/1/approve", {}), 404, "not_found", "no route POST"],
    [tool.get("/worlds/test/requests/first"), 400, "bad_request", "requestId"],
    [tool.get("/worlds/test/deaths/d9"), 404, "not_found", "d9"],
    [tool.get("/players"), 400, "bad_request", "query"],
    [tool.get("/players/bob"), 404, "not_found", '"bob"'],
    [tool.get("/players/ann/deaths?cursor=junk"), 400, "bad_request", "cursor: Give the nextCursor"],
  ];
  for (const [answer, status, code, cause] of mistakes)
    expect.soft(told(await answer)).toEqual([status, code, expect.stringContaining(cause), {}]);
});

test("a BOM, other spacing and order, and a ticket as a number all make the same request", async () => {
  const items = [...GOOD.items, { itemId: "coins", quantity: 5 }];
  const first = await tool.post(PATH, { ...GOOD, items }, "same");
  const reworded = { ticket: 7, reason: " Lag\r\n", items: items.toReversed(), playerId: "ann" };
  const again = await tool.post(PATH, bytes(`\ufeff${JSON.stringify(reworded, null, 2)}`, "utf8"), "same");
  expect([first.status, again.status, again.body]).toEqual([201, 201, first.body]);
});

test.each(["a/b c?d#%41", "Zoë"])("the player %s can be read, and is linked to", async (playerId) => {
  app.tick([{ type: "player.join", playerId }]);
  const segment = encodeURIComponent(playerId);
  const { body } = await tool.get(`/players/${segment}`);
  expect(body).toMatchObject({ records: [{ playerId, url: `http://localhost/w/test/players/${segment}` }] });
});

test("a key that passes a rate is told when to come back, and other keys go on", async () => {
  const now = vi.spyOn(performance, "now").mockReturnValue(0);
  onTestFinished(() => now.mockRestore());
  const busy = desk.addKey();
  for (let n = 0; n < FILINGS_A_MINUTE; n++) expect((await busy.post(PATH, {})).status).toBe(400);
  const refused = await busy.post(PATH, GOOD);
  expect([refused.status, refused.body.code, refused.headers.get("retry-after")]).toEqual([429, "rate_limited", "60"]);
  for (let n = FILINGS_A_MINUTE + 1; n < CALLS_A_MINUTE; n++) expect((await busy.get("/key")).status).toBe(200);
  expect((await busy.get("/key")).status).toBe(429);
  expect((await desk.addKey().get("/key")).status).toBe(200);
  now.mockReturnValue(60_000);
  expect((await busy.post(PATH, GOOD)).status).toBe(201);
});

test("a key that keeps asking beyond its scopes is audited once", async () => {
  const reader = desk.addKey({ name: "reader", scopes: ["players:read"] });
  for (let n = 0; n < 3; n++) await reader.post(PATH, GOOD);
  expect(searchStaffAudit(app.staffDb, { actor: "reader (key)", limit: 9 }, null)).toMatchObject([
    { action: "key.refuse", failureReason: "missing_scope" },
  ]);
});

test("a console whose folder has no world yet says so, and doesn't say that nobody was found", async () => {
  const empty = openTestConsole();
  onTestFinished(empty.close);
  const { get } = openTestHelpDesk(empty).addKey();
  for (const path of ["/players?query=ann", "/players/ann", "/players/ann/deaths"])
    expect((await get(path)).body.code, path).toBe("world_unavailable");
});

test("an erased name is in no answer, not even the repeat of one from before", async () => {
  app.tick([], Date.now() + 600_000);
  const { results } = app.tick([
    { type: "player.join", playerId: "k", name: "Marrowgate" },
    { type: "item.grant", playerId: "ann", itemId: "shark", quantity: 1 },
    { type: "player.kill", playerId: "ann", killerId: "k", killedBy: "Marrowgate's wolf" },
    { type: "player.leave", playerId: "k" },
  ]);
  const file = () => tool.post(PATH, { ...GOOD, playerId: "k", ticket: "Marrowgate 1" }, "erased");
  const { requestId } = (await file()).body;
  const admin = await app.callerFor("admin");
  await admin.approvals.reject({ id: requestId, reason: "Marrowgate cheats" });
  const paths = [`/worlds/test/requests/${requestId}`, `/worlds/test/deaths/${results[2].deathId}`, "/players?query=k"];
  const naming = async () => {
    const answers = await Promise.all([file(), ...[...paths, "/players/k", "/players/ann/deaths"].map(tool.get)]);
    expect(answers.map(({ status }) => status)).toEqual([201, 200, 200, 200, 200, 200]);
    return answers.filter(({ body }) => /marrowgate/i.test(JSON.stringify(body))).length;
  };
  expect(await naming()).toBe(6);
  app.tick([{ type: "staff.erasePlayer", playerId: "k", actor: "Ada", reason: "Asked" }]);
  expect(await naming()).toBe(0);
  expect((await tool.get("/players?query=marrow")).body.players).toEqual([]);
});
