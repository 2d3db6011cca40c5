import { readFileSync } from "node:fs";
import type { Locator, Page } from "@playwright/test";
import {
  expect,
  expectAccessible,
  PASSWORD,
  STAFF,
  saveScreenshots,
  sharedWorld,
  type TestWorld,
  test,
} from "./fixtures/index.ts";

const LOADOUT = { barrow_blade: 1, wardens_cape: 1, rune_platebody: 1, lobster: 4, coins: 50_000 };

/** Kills a new player in town, where they keep three items and leave four lobsters and the coins. */
async function dieInTown(world: TestWorld, playerId: string, name: string, x: number) {
  await world.sendAll([
    { type: "player.join", playerId, name, position: { x, y: 0, z: 7 } },
    ...Object.entries(LOADOUT).map(([itemId, quantity]) => ({
      type: "item.grant" as const,
      playerId,
      itemId,
      quantity,
    })),
  ]);
  return (await world.send({ type: "player.kill", playerId, killedBy: "Goblin" })).deathId;
}

const rowWith = (scope: Page | Locator, text: string) => scope.getByRole("row").filter({ hasText: text });
const goTo = (page: Page, name: string) =>
  page.getByRole("navigation", { name: "Main" }).getByRole("link", { name }).click();

async function fillReason(page: Page, action: string, reason: string) {
  await page.getByRole("button", { name: action, exact: true }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Reason").fill(reason);
  return { dialog, confirm: dialog.getByRole("button", { name: action, exact: true }) };
}

test.describe("with `sexton start`", () => {
  const world = sharedWorld({ run: "together" });

  test("staff watch a death become a gravestone and a pile, force a respawn, and find it in the audit log", async ({
    page,
  }) => {
    await page.goto(world.url("/locks"));
    await page.getByLabel("Email").fill(STAFF.support.email);
    await page.getByLabel("Password").fill(PASSWORD);
    await page.getByRole("button", { name: "Sign in" }).click();
    await expect(page.getByText("No open death locks")).toBeVisible();

    await dieInTown(world, "wren", "Wren", 12);
    await expect(rowWith(page, "Wren")).toContainText("Dead");
    await world.client.ticks(5);
    await expect(rowWith(page, "Wren")).toContainText("In a gravestone");

    await goTo(page, "Gravestones");
    await expect(rowWith(page, "Wren")).toContainText(/(5:00|4:59) left · tick 507/);
    await rowWith(page, "Wren").getByRole("link", { name: "gravestone_" }).click();
    await expect(page.getByRole("heading", { name: "Wren's gravestone" })).toBeVisible();
    await expect(rowWith(page, "Coins")).toContainText("50,000");
    await expectAccessible(page);
    await saveScreenshots(page, "gravestone");
    await world.client.ticks(500);
    await expect(page.getByText("Its items fell to the ground")).toBeVisible();

    await page.getByRole("link", { name: "12_7" }).click();
    await expect(rowWith(page.getByRole("table", { name: "History" }), "Coins × 50,000")).toBeVisible();
    const stacks = page.getByRole("table", { name: "Stacks" });
    await expect(rowWith(stacks, "Coins × 50,000")).toContainText("Anyone");
    await expect(rowWith(stacks, "Lobster")).toHaveCount(4);
    await expectAccessible(page);
    await saveScreenshots(page, "pile");

    const deathId = await dieInTown(world, "moss", "Moss", 20);
    await goTo(page, "Death locks");
    await page.getByRole("link", { name: deathId }).click();
    await expect(page.getByRole("heading", { name: "Moss's death lock" })).toBeVisible();
    await expectAccessible(page);
    await saveScreenshots(page, "lock");
    const { dialog, confirm } = await fillReason(page, "Force respawn", " ");
    await confirm.click();
    await expect(dialog.getByLabel("Reason")).toHaveAccessibleDescription("Give a reason.");
    await expectAccessible(page);
    await saveScreenshots(page, "action");
    await dialog.getByLabel("Reason").fill("Stuck on the death screen");
    await confirm.dblclick();
    await expect(page.getByText("Moss has respawned.")).toBeVisible();
    expect(await world.client.player("moss")).toMatchObject({ dead: false });

    await goTo(page, "Audit log");
    await page.getByLabel("Player name or id").fill("moss");
    await expect(page).toHaveURL(/player=moss/);
    await expect(page.locator("tbody tr")).toHaveText([
      /Force respawn.*Sam Support.*Moss.*Succeeded.*Stuck on the death screen/,
    ]);
  });
});

test.describe("staff actions", () => {
  const world = sharedWorld();

  test("an action whose answer was lost happens once, however often it is sent", async ({ page }) => {
    const deathId = await dieInTown(world, "fern", "Fern", 1);
    await world.client.ticks(5);
    const before = (await world.client.death(deathId))?.gravestone;
    await world.open(page, "support", `/gravestones/${before?.gravestoneId}`);
    await page.route("**/live.extendGravestone", (route) => route.fetch().then(() => route.abort()), { times: 1 });

    const { dialog, confirm } = await fillReason(page, "Extend", "On their way back");
    await confirm.click();
    await expect(dialog.getByRole("alert")).toContainText("safe to try again");
    await confirm.click();
    await expect(dialog).toBeHidden();
    expect((await world.client.death(deathId))?.gravestone?.expiresAtTick).toBe(Number(before?.expiresAtTick) + 500);
  });

  test("a dialog outlasts the state that it was opened on, and shows the worker's refusal", async ({ page }) => {
    await world.open(page, "support", `/locks/${await dieInTown(world, "reed", "Reed", 2)}`);
    const { dialog, confirm } = await fillReason(page, "Force respawn", "Asked in chat");
    await world.client.ticks(5);
    await page.waitForResponse(
      async (response) => response.url().includes("live.lock") && (await response.text()).includes("gravestoneId"),
    );
    await confirm.click();
    await expect(dialog.getByRole("alert")).toContainText(/alive|not dead/);
    await dialog.getByRole("button", { name: "Cancel" }).click();

    await (await fillReason(page, "Clear lock", "Can't reach it")).confirm.click();
    await expect(page.getByText("Nothing is at stake")).toBeVisible();
    expect((await world.client.player("reed"))?.inventory).toContainEqual(
      expect.objectContaining({ itemId: "coins", quantity: 50_000 }),
    );
  });

  test("a developer can respawn a depleted node, and a viewer is not offered it", async ({ page }) => {
    const position = { x: 3, y: 0, z: 3 };
    await world.sendAll([
      { type: "player.join", playerId: "ash" },
      { type: "resource.place", nodeId: "old-tree", resourceId: "tree", position },
    ]);
    await expect
      .poll(async () => (await world.send({ type: "resource.gather", playerId: "ash", nodeId: "old-tree" })).depleted)
      .toBe(true);

    await world.open(page, "viewer", "/resources?state=depleted");
    await expect(rowWith(page, "old-tree")).toContainText("Depleted");
    await expect(page.getByRole("button", { name: "Respawn" })).toHaveCount(0);
    await world.open(page, "developer", "/resources?state=depleted");
    await (await fillReason(page, "Respawn", "Testing yields")).confirm.click();
    await expect(page.getByText("Nothing matches these filters")).toBeVisible();
  });

  test("markup and formulas stay text, on the page and in the export", async ({ page }) => {
    const playerId = "<img src=x onerror=alert(1)>";
    const reason = '=HYPERLINK("http://example.com","<b>refund</b>")';
    await world.open(page, "support", `/locks/${await dieInTown(world, playerId, "@<b>Bold</b>", 4)}`);
    // Names lose their angle brackets on the way in. Ids are kept as they are.
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("@bBold/b's death lock");
    await (await fillReason(page, "Force respawn", reason)).confirm.click();
    await expect(page.getByRole("dialog")).toBeHidden();

    await page.goto(world.url(`/audit?${new URLSearchParams({ player: playerId })}`));
    await rowWith(page, reason).getByRole("button", { name: "Force respawn" }).click();
    await expect(page.getByRole("dialog")).toContainText(playerId);
    await expect(page.locator("main img, main b, [role=dialog] img, [role=dialog] b")).toHaveCount(0);
    await expectAccessible(page);
    await saveScreenshots(page, "audit-row");
    await page.keyboard.press("Escape");

    const download = page.waitForEvent("download");
    await page.getByRole("link", { name: "Export CSV" }).click();
    const [, ...rows] = readFileSync(await (await download).path(), "utf8")
      .trim()
      .split("\r\n");
    expect(rows).toHaveLength(1);
    expect(rows[0]).toContain(`"${playerId}","'@bBold/b"`);
    expect(rows[0]).toContain(`,"'${reason.replaceAll('"', '""')}",`);
  });

  test("with the worker down, pages still read, and an action says that it can't be sent until it is back", async ({
    page,
  }) => {
    const deathId = await dieInTown(world, "sedge", "Sedge", 5);
    await world.worker?.stop("SIGKILL");
    await world.open(page, "admin", `/locks/${deathId}`);
    await expect(rowWith(page, "Coins")).toContainText("50,000");
    const { dialog, confirm } = await fillReason(page, "Force respawn", "During the outage");
    await confirm.click();
    await expect(dialog.getByRole("alert")).toContainText("can't be sent, because the worker is down");

    await world.startWorker();
    await confirm.click();
    await expect(page.getByText("Sedge has respawned.")).toBeVisible();
    await page.goto(world.url("/audit?actor=Ada+Admin"));
    await expect(page.locator("tbody tr")).toHaveText([/Force respawn/, /Sign in/]);
  });
});
