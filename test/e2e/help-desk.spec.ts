// The help-desk API through a real console and worker.
import { countUnits } from "@sexton/sim";
import { closingAfter } from "@sexton/sqlite";
import { openStaffDb } from "@sexton/staff";
import { addKey } from "@sexton/staff/keys";
import { button, confirm, expect, look, STAFF, sharedWorld, test } from "./fixtures/index.ts";

const world = sharedWorld({ env: { SEXTON_APPROVAL_THRESHOLD: "1000" } });
// As a help desk's own page or proxy would send it.
const CROSS_SITE = { origin: "https://desk.example.com", "sec-fetch-site": "cross-site" };

let secret = "";
test.beforeAll(() => {
  const wanted = { name: "zendesk", scopes: ["players:read", "restores:request"] };
  ({ secret } = closingAfter(openStaffDb(world.dataDir), (db) => addKey(db, wanted, { actor: STAFF.admin.name })));
});

async function call(path, body?) {
  const headers = { authorization: `Bearer ${secret}`, "content-type": "application/json", "idempotency-key": "4711" };
  const init = { method: body ? "POST" : "GET", headers: { ...headers, ...CROSS_SITE }, body, duplex: "half" };
  const response = await fetch(world.url(`/api/v1${path}`), init);
  return { status: response.status, ...(await response.json()) };
}

test("a ticket goes from a name to a restore that a second admin approves, once, across a crash", async ({ page }) => {
  const playerId = "eu/maud 1";
  await world.sendAll([
    { type: "player.join", playerId, name: "Maud" },
    { type: "item.grant", playerId, itemId: "shark", quantity: 5 },
    { type: "player.kill", playerId, position: { x: 150, y: 0, z: 0 } },
    { type: "player.respawn", playerId },
  ]);
  const [player] = (await call("/players?query=maud")).players;
  const [{ worldId, deathId, url }] = (await call(`/players/${encodeURIComponent(player.playerId)}/deaths`)).deaths;
  const file = () => call(`/worlds/${worldId}/restores`, JSON.stringify({ deathId, reason: "Lag", ticket: 4711 }));
  const filed = await file();
  expect(filed).toMatchObject({ status: 201, state: "waiting", approvalReasons: ["threshold"] });
  await world.console.stop("SIGKILL");
  await world.startConsole();
  expect(await file()).toEqual(filed);

  await world.open(page, "admin", "/approvals");
  await expect(page.getByRole("cell", { name: "zendesk (key)" })).toBeVisible();
  await look(page, "help-desk-queue");
  for (const link of [player.url, url, filed.url]) {
    await page.goto(link);
    await expect(page.getByRole("heading", { level: 1 })).toContainText("Maud");
  }
  await expect(page.getByText("Whoever made a key can't approve what it files.")).toBeVisible();
  await expect(button(page, "Reject")).toBeVisible();
  await expect(button(page, "Approve")).toHaveCount(0);
  await look(page, "help-desk-request");

  await world.open(page, "secondAdmin", new URL(filed.url).pathname);
  await button(page, "Approve").click();
  await confirm(page, "Approve", "Checked");
  await expect(page.getByText("Approved and delivered.").first()).toBeVisible();
  expect(await file()).toMatchObject({ requestId: filed.requestId, state: "delivered", approvedBy: "Alan Admin" });
  const { inventory, delivery } = await world.client.player(playerId);
  expect(countUnits([...inventory, ...delivery], "shark")).toBe(5);
});

test("the API refuses in its own shape, takes no cookie, and opens no other path to other sites", async ({ page }) => {
  const large = " ".repeat(2 * 1024 * 1024);
  expect(await call("/worlds/any/restores", large)).toMatchObject({ status: 413, code: "too_large" });
  const chunked = (text) => new Blob([text]).stream();
  expect(await call("/worlds/any/restores", chunked(large))).toMatchObject({ status: 413, code: "too_large" });
  expect((await call("/worlds/any/restores", chunked("{}"))).message).toContain("deathId");
  expect(await call("/nothing")).toMatchObject({ status: 404, code: "not_found" });

  await world.open(page, "admin");
  const byCookie = await page.request.get(world.url("/api/v1/players?query=maud"));
  expect([byCookie.status(), (await byCookie.json()).code]).toEqual([401, "unauthorized"]);
  expect((await call("/openapi.json")).components.schemas).toHaveProperty("ItemRequest");
  const headers = { ...CROSS_SITE, authorization: `Bearer ${secret}` };
  expect((await page.request.post(world.url("/api/trpc/session.signOut"), { headers, data: {} })).status()).toBe(403);
});
