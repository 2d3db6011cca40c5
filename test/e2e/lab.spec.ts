import type { Page } from "@playwright/test";
import { expect, expectAccessible, STAFF, saveScreenshots, sharedWorld, test } from "./fixtures/index.ts";

const world = sharedWorld();

const listed = (page: Page, name: string) => page.getByRole("list", { name, exact: true }).getByRole("listitem");
const place = (page: Page, name: string) => page.getByRole("tabpanel").getByRole("region", { name });

async function addItem(page: Page, typed: string, name: string) {
  await page.getByRole("button", { name: "Add item" }).click();
  await page.getByRole("combobox", { name: "Item's name or id" }).fill(typed);
  await expect(page.getByRole("option", { selected: true })).toContainText(name);
  await page.keyboard.press("Enter");
  await expect(page.getByLabel(`Quantity of ${name}`)).toBeVisible();
}

async function confirm(page: Page, label: string, reason: string) {
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Reason").fill(reason);
  await dialog.getByRole("button", { name: label }).click();
}

test("a developer builds a loadout, sees what is kept, follows it to the despawn and triggers it", async ({ page }) => {
  await world.open(page, "developer", "/lab");
  await expect(page.getByText("Nothing carried yet")).toBeVisible();
  await expectAccessible(page);
  await saveScreenshots(page, "lab-empty");

  await addItem(page, "dragon scim", "Dragon scimitar");
  await addItem(page, "rune_plateb", "Rune platebody");
  await addItem(page, "shark", "Shark");
  await addItem(page, "coins", "Coins");
  await page.getByLabel("Wear Dragon scimitar").check();
  await page.getByLabel("Quantity of Shark").fill("10");
  await page.getByLabel("Quantity of Coins").fill("50,000");
  await expect(listed(page, "Kept")).toHaveText([/^Dragon scimitar60,000/, /^Rune platebody40,000/, /^Shark800/]);
  await expect(listed(page, "Dropped")).toHaveText([/^Shark × 9/, /^Coins × 50,000/]);

  await page.getByRole("button", { name: "Simulate" }).click();
  await expect(page.getByRole("tab")).toHaveText([
    /tick 0The player dies/,
    /tick 5The player respawnsA gravestone appears/,
    /tick 405The owner is warned/,
    /tick 505The gravestone expires/,
    /7:03 · tick 705Items despawn/,
  ]);
  await expect(place(page, "Lock")).toContainText("Coins × 50,000");
  await page.getByRole("tab", { name: "A gravestone appears" }).click();
  await expect(place(page, "Gravestone")).toContainText("Shark × 9");
  await page.getByText("GRAVESTONE_SPAWNED", { exact: true }).click();
  await expect(page.getByText('"lootItemCount": 10')).toBeVisible();
  await expectAccessible(page);
  await saveScreenshots(page, "lab");
  await page.getByRole("tab", { name: "The gravestone expires" }).click();
  await expect(place(page, "Pile")).toContainText("10 stacks, public");
  await page.keyboard.press("ArrowDown");
  await expect(place(page, "Pile")).toContainText(/None.*Destroyed.*Coins × 50,000/);
  await expect(listed(page, "Events").last()).toContainText("DEATH_LOCK_CLEARED");

  await expect(page).toHaveURL(/step=5/);
  await page.reload();
  await expect(page.getByRole("tab", { selected: true })).toContainText("Items despawn");
  await expect(page.getByLabel("Wear Dragon scimitar")).toBeChecked();

  await page.getByRole("button", { name: "Trigger" }).click();
  await confirm(page, "Trigger", "Checking the keep rule");
  await page.waitForURL(/\/deaths\//);
  const death = await world.client.death(page.url().split("/").at(-1) ?? "");
  expect(death).toMatchObject({
    test: true,
    lock: { keptItems: ["dragon_scimitar", "rune_platebody", "shark"].map((itemId) => ({ itemId, quantity: 1 })) },
  });
  await expect(page.getByRole("main")).toContainText("Dragon scimitar");
  expect(await world.client.audit({ action: "staff.testDeath" })).toMatchObject([
    { actor: STAFF.developer.name, reason: "Checking the keep rule" },
  ]);
});

test("a real player's gear can be copied, and the zone decides what is kept", async ({ page }) => {
  const playerId = "lab-subject";
  await world.sendAll([
    { type: "player.join", playerId, name: "Gwendolyn" },
    { type: "item.grant", playerId, itemId: "dragon_scimitar", quantity: 1 },
    { type: "item.equip", playerId, itemId: "dragon_scimitar" },
    { type: "item.grant", playerId, itemId: "shark", quantity: 4 },
  ]);
  await world.open(page, "developer", "/lab");
  await page.getByRole("button", { name: "Copy a player" }).click();
  await page.getByRole("combobox").fill("gwen");
  await expect(page.getByRole("option", { name: "Gwendolyn" })).toBeVisible();
  await expectAccessible(page);
  await saveScreenshots(page, "lab-picker");
  await page.getByRole("option", { name: "Gwendolyn" }).click();
  await expect(page.getByLabel("Wear Dragon scimitar")).toBeChecked();
  await expect(listed(page, "Dropped")).toHaveText([/^Shark × 2/]);

  await page.getByRole("button", { name: "Wilderness" }).click();
  await expect(listed(page, "Dropped")).toHaveText([/^Dragon scimitar/, /^Shark × 4/]);
  await page.getByLabel("In a duel").check();
  await expect(listed(page, "Kept")).toHaveText([/^Dragon scimitar/, /^Shark × 4/]);
  await page.getByRole("button", { name: "Safe area" }).click();
  await expect(listed(page, "Dropped")).toHaveText([/^Shark × 2/]);
  await page.getByLabel("The world's zones").click({ position: { x: 8, y: 8 } });
  await expect(page.getByRole("region", { name: "Preview" })).toContainText("Wilderness · unmapped land");
});

test("a set-up that the rules refuse says why, and can be mended", async ({ page }) => {
  await world.open(page, "developer", "/lab?item=%3Cb%3Enope&item=shark:29&x=oops&step=9");
  const preview = page.getByRole("region", { name: "Preview" });
  await expect(preview).toContainText('There is no item "<b>nope"');
  await expect(page.getByRole("button", { name: "Trigger" })).toHaveCount(0);
  await page.getByRole("button", { name: "Remove <b>nope" }).click();
  await expect(preview).toContainText("doesn't fit in 28 inventory slots");
  await page.getByLabel("Quantity of Shark").fill("0");
  await expect(page.getByText("Give a whole number from 1")).toBeVisible();
  await expectAccessible(page);
  await saveScreenshots(page, "lab-refused");
  await page.getByLabel("Quantity of Shark").fill("2");
  await expect(page.getByRole("tab", { selected: true })).toContainText("The lock clears");
});

test("a fault reaches the worker, and is audited under its sender's name", async ({ page }) => {
  await world.open(page, "developer", "/lab");
  await page.getByRole("button", { name: "Fail saves" }).click();
  await page.getByLabel("Saves to fail").fill("0");
  await confirm(page, "Fail saves", "Trying the retry queue");
  await expect(page.getByText("Give a whole number from 1")).toBeVisible();
  await page.getByLabel("Saves to fail").fill("1");
  await confirm(page, "Fail saves", "Trying the retry queue");
  await expect(page.getByText("The fault is armed.").first()).toBeVisible();

  await world.sendAll([
    { type: "player.join", playerId: "unlucky" },
    { type: "item.grant", playerId: "unlucky", itemId: "shark", quantity: 1 },
    { type: "player.kill", playerId: "unlucky" },
  ]);
  const metrics = async () => (await fetch(`${world.workerUrl}/metrics`)).text();
  await expect.poll(metrics).toMatch(/^sexton_persist_failures_total{.*phase="save".*} 1$/m);
  await page.goto(world.url("/audit"));
  await expect(page.getByRole("row").filter({ hasText: "Trying the retry queue" })).toContainText(STAFF.developer.name);
});

test("the lab is closed to support, and still simulates while the worker is down", async ({ page }) => {
  await world.open(page, "support", "/lab");
  await expect(page.getByText("Not open to your role")).toBeVisible();

  await world.worker?.stop();
  await world.open(page, "developer", "/lab?item=shark:5&step=2");
  await expect(place(page, "Gravestone")).toContainText("Shark × 2");
  await page.getByRole("button", { name: "Trigger" }).click();
  await confirm(page, "Trigger", "Is anyone there?");
  await expect(page.getByRole("dialog")).toContainText("the worker is down");
});
