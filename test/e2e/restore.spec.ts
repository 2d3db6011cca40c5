import { countUnits } from "@sexton/sim";
import { closingAfter, connect, dataFiles } from "@sexton/sqlite";
import { button, confirm, expect, look, sharedWorld, test } from "./fixtures/index.ts";

const world = sharedWorld({ env: { SEXTON_APPROVAL_THRESHOLD: "300000" } });

const LOADOUT = { dragon_scimitar: 1, rune_platebody: 1, rune_kiteshield: 1, shark: 10, coins: 50_000 };
let deaths = 0;

/** A made-up player dies in the wilderness with these items, and respawns in town. */
async function die(name, items, killerId?) {
  const playerId = name.toLowerCase();
  const results = await world.sendAll([
    { type: "player.join", playerId, name },
    ...Object.entries(items).map(([itemId, quantity]) => ({ type: "item.grant", playerId, itemId, quantity })),
    { type: "player.kill", playerId, killerId, position: { x: 150, y: 0, z: ++deaths } },
    { type: "player.respawn", playerId },
  ]);
  return { playerId, deathId: results.at(-2).deathId, tile: `150_${deaths}` };
}

async function held(playerId, itemId) {
  const { inventory, delivery } = await world.client.player(playerId);
  return countUnits([...inventory, ...delivery], itemId);
}

async function openRestore(page, who, deathId) {
  await world.open(page, who, `/deaths/${deathId}`);
  await button(page, "Restore…").click();
  return page.getByRole("dialog");
}

test("the queue of a new world is empty", async ({ page }) => {
  await world.open(page, "viewer", "/approvals");
  await expect(page.getByText("Nothing waits for approval")).toBeVisible();
  await look(page, "approvals-empty");
});

test("a despawned loadout is restored within six clicks of the player's name", async ({ page }) => {
  const { playerId, deathId } = await die("Maud", LOADOUT);
  await world.client.ticks(300);
  await world.open(page, "support", "/approvals");

  await page.getByRole("button", { name: "Search" }).click();
  await page.getByRole("combobox").fill("mau");
  await page.getByRole("option", { name: "Maud" }).first().click();
  await page.getByRole("link", { name: deathId }).first().click();
  await button(page, "Restore…").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("list", { name: "Recreated" }).getByRole("listitem")).toHaveCount(5);
  await expect(dialog.getByRole("region", { name: "Preview" })).toContainText("Total value190,000");
  await page.keyboard.type("Lag spike");
  await page.keyboard.press("Tab");
  await page.keyboard.type("T-1042");
  await look(page, "restore-dialog");
  await button(dialog, "Restore").click();

  await expect(dialog.getByLabel("Summary for the ticket")).toHaveValue(/ticket T-1042.*- Shark x 10$/s);
  for (const [itemId, quantity] of Object.entries(LOADOUT)) expect(await held(playerId, itemId)).toBe(quantity);
  expect(await world.client.audit({ playerId })).toMatchObject([{ actor: "Sam Support", reason: "Lag spike" }]);
  await button(dialog, "Done").click();
  await expect(button(page, "Restore…")).toBeDisabled();
});

test("wrong input gets a message beside its field, and a double click delivers once", async ({ page }) => {
  const { playerId, deathId } = await die("Osric", { shark: 10 });
  const dialog = await openRestore(page, "support", deathId);
  const quantity = dialog.getByLabel("Quantity of Shark");
  await quantity.fill("11");
  await expect(quantity).toHaveAccessibleDescription("Give a whole number from 1 to 10.");
  await expect(button(dialog, "Restore")).toBeDisabled();
  await quantity.fill("3");
  await button(dialog, "Restore").click();
  await expect(dialog.getByLabel("Reason")).toHaveAccessibleDescription("Give a reason.");

  await dialog.getByLabel("Reason").fill("Lag");
  await button(dialog, "Restore").dblclick();
  await expect(dialog.getByRole("list", { name: "Arrived" })).toContainText("Shark × 3");
  expect(await held(playerId, "shark")).toBe(3);
});

test("a restore whose answer never reached the browser is safe to send again", async ({ page }) => {
  const { playerId, deathId } = await die("Wren", { shark: 10 });
  const dialog = await openRestore(page, "support", deathId);
  await dialog.getByLabel("Quantity of Shark").fill("4");
  await page.route("**/approvals.restore", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await confirm(page, "Restore", "Lag");
  await expect(dialog.getByRole("alert")).toContainText("safe to try again");
  await button(dialog, "Restore").click();
  await expect(dialog.getByRole("list", { name: "Arrived" })).toContainText("Shark × 4");
  expect(await held(playerId, "shark")).toBe(4);
});

test("of ten items sent to two free slots, two arrive and eight wait; an admin can reclaim them", async ({ page }) => {
  const { playerId, deathId } = await die("Tilda", { shark: 10 });
  await world.send({ type: "item.grant", playerId, itemId: "bread", quantity: 26 });
  const dialog = await openRestore(page, "admin", deathId);
  await confirm(page, "Restore", "Lag");
  await expect(dialog).toContainText("2 items arrived, and 8 wait in the delivery");
  await expect(dialog.getByLabel("Summary for the ticket")).toHaveValue(/because the inventory is full.*\n- Shark x 8/);
  expect(countUnits((await world.client.player(playerId)).delivery, "shark")).toBe(8);
  await look(page, "restore-result");
  await button(dialog, "Done").click();

  await world.send({ type: "item.consume", playerId, itemId: "shark", quantity: 1 });
  await button(page, "Reclaim").click();
  await expect(dialog.getByRole("list", { name: "From the delivery" })).toContainText("Shark × 7");
  await expect(dialog.getByRole("list", { name: "No longer held" })).toContainText("Shark");
  await look(page, "reclaim");
  await confirm(page, "Ask for approval", "Wrong player");
  await expect(dialog).toBeHidden();
  await world.open(page, "secondAdmin", "/approvals");
  await page.getByRole("link", { name: /^Reclaim \d/ }).click();
  await button(page, "Approve").click();
  await confirm(page, "Approve", "Agreed");
  await expect(page.getByText("9 items were destroyed.")).toBeVisible();
  expect(await held(playerId, "shark")).toBe(0);
});

test("an admin can't approve their own request to mint, and another admin can", async ({ page }) => {
  await world.send({ type: "player.join", playerId: "rook", name: "Rook" });
  const { playerId, deathId, tile } = await die("Edda", LOADOUT, "rook");
  const { entityId } = (await world.client.pile(tile)).items.find(({ itemId }) => itemId === "dragon_scimitar");
  await world.send({ type: "item.pickup", playerId: "rook", entityId });

  const dialog = await openRestore(page, "admin", deathId);
  await expect(dialog.getByRole("list", { name: "Minted" })).toBeHidden();
  await dialog
    .getByRole("list", { name: "Taken by other players" })
    .getByRole("checkbox", { name: "Dragon scimitar" })
    .check();
  await expect(dialog.getByRole("list", { name: "Minted" })).toContainText("60,000");
  await look(page, "restore-minting");
  await confirm(page, "Ask for approval", "Killed through a wall");
  await dialog.getByRole("link", { name: "request" }).click();
  await expect(button(page, "Withdraw")).toBeVisible();
  await expect(button(page, "Approve")).toBeHidden();
  const data = { id: page.url().split("/").at(-1), reason: "Mine" };
  const own = await page.request.post(world.url("/api/trpc/approvals.approve"), { data });
  expect(await own.text()).toContain("another admin must approve");
  expect(await held(playerId, "dragon_scimitar")).toBe(0);

  await world.open(page, "secondAdmin", "/approvals");
  await expect(page.getByRole("link", { name: "Approvals 1 waiting" })).toBeVisible();
  await page.getByRole("link", { name: `Restore ${data.id}` }).click();
  await expect(page.getByRole("link", { name: "Rook" })).toBeVisible();
  await look(page, "request-waiting");
  await button(page, "Approve").click();
  await confirm(page, "Approve", "The video shows it");
  await expect(page.getByLabel("Summary for the ticket")).toHaveValue(/By Ada Admin, approved by Alan Admin/);
  expect(await held(playerId, "dragon_scimitar")).toBe(1);
  await look(page, "request-delivered");
});

test("a note stays text, and a compensation waits until an admin decides", async ({ page }) => {
  await world.send({ type: "player.join", playerId: "piers", name: "Piers" });
  await world.open(page, "support", "/players/piers");
  await page.getByLabel("New note").fill("<b>Second</b> claim this week");
  await button(page, "Add note").click();
  await expect(page.getByRole("listitem").filter({ hasText: "<b>Second</b>" })).toContainText("Sam Support");

  await button(page, "Ask to compensate").click();
  await button(page, "Add an item").click();
  await page.getByPlaceholder("Item's name or id").fill("rune arrow");
  await expect(page.getByRole("option")).toHaveCount(1);
  await look(page, "compensate-picker");
  await page.getByRole("option", { name: "Rune arrow" }).click();
  await page.getByLabel("Quantity of Rune arrow").fill("1,500");
  await look(page, "compensate");
  await confirm(page, "Ask to compensate", "Lost in a failed trade");
  await expect(page.getByRole("table", { name: "Requests" })).toContainText("240,000");
  await look(page, "player-requests");

  await world.open(page, "admin", "/approvals");
  await look(page, "approvals");
  await page.getByRole("link", { name: /^Compensation/ }).click();
  await button(page, "Reject").click();
  await confirm(page, "Reject", "The trade went through");
  await expect(page.getByText("Rejected by Ada Admin: The trade went through")).toBeVisible();
  expect(await held("piers", "rune_arrow")).toBe(0);
});

test("a request that was paid before a backup was restored says so, and approving it sends nothing", async ({
  page,
}) => {
  const { playerId, deathId } = await die("Ines", { shark: 10 });
  const dialog = await openRestore(page, "support", deathId);
  await dialog.getByLabel("Quantity of Shark").fill("4");
  await confirm(page, "Restore", "Lag");
  await expect(dialog.getByRole("list", { name: "Arrived" })).toBeVisible();
  const putBack = `update requests set state = 'waiting', grounds = '["threshold"]', sent = null, closed_at_ms = null
    where death_id = ? returning id`;
  const { id } = closingAfter(connect(dataFiles(world.dataDir).staff), (db) =>
    db.$client.prepare(putBack).get(deathId),
  );

  await world.open(page, "admin", `/approvals/${id}`);
  await expect(page.getByText("Deciding it only marks it as delivered")).toBeVisible();
  await look(page, "request-already-delivered");
  await button(page, "Approve").click();
  await confirm(page, "Approve", "Checked");
  await expect(page.getByText("Marked as delivered.")).toBeVisible();
  expect(await held(playerId, "shark")).toBe(4);
});

test("with the worker down, the preview still works and the restore says that it can't be sent", async ({ page }) => {
  const { deathId } = await die("Hale", { shark: 2 });
  await world.worker?.stop("SIGKILL");
  const dialog = await openRestore(page, "support", deathId);
  await expect(dialog.getByRole("list", { name: "Moved" })).toContainText("Shark × 2");
  await confirm(page, "Restore", "Lag");
  await expect(dialog.getByRole("alert")).toContainText("can't be sent, because the worker is down");
});
