import type { Page } from "@playwright/test";
import { sharedFleet } from "./fixtures/fleet.ts";
import { button, confirm, expect, expectNothingCut, look, test } from "./fixtures/index.ts";

const fleet = sharedFleet(["alder", "birch"]);

const statusIn = async (id: "alder" | "birch", key: string) =>
  (await fleet.machine(id).worker.request("GET", "/v1/snapshot", undefined, key)).status;

async function takeKey(page: Page): Promise<string> {
  const key = await page.getByLabel("New key").inputValue();
  await button(page, "Done").click();
  return key;
}

test("an admin adds keys, and a revoke reaches a world that was down, across a restart of the console", async ({
  page,
}) => {
  await fleet.open(page, "admin", "/keys");
  await button(page, "Add server key").click();
  await page.getByLabel("Name").fill("eu-1");
  await confirm(page, "Add key", "The new server");
  await expect(page.getByText("Choose at least one scope.")).toBeVisible();
  await page.getByRole("checkbox", { name: /^game.*no approval/ }).check();
  await look(page, "keys-add");
  await button(page, "Add key").click();
  const key = await takeKey(page);
  expect([await statusIn("alder", key), await statusIn("birch", key)]).toEqual([200, 200]);

  await button(page, "Add tool key").click();
  await page.getByLabel("Name").fill("zendesk");
  await page.getByRole("checkbox", { name: /^players:read/ }).check();
  await page.getByRole("checkbox", { name: /^compensation:request/ }).check();
  await page.getByRole("checkbox", { name: /^All worlds/ }).uncheck();
  await page.getByRole("checkbox", { name: "birch" }).check();
  await page.getByLabel("Expires").selectOption("In 90 days");
  await confirm(page, "Add key", "The help desk");
  expect(await statusIn("birch", await takeKey(page))).toBe(401);
  await expect(page.getByRole("row", { name: /zendesk/ })).toContainText("birch");

  const row = page.getByRole("row", { name: /eu-1/ });
  await fleet.machine("birch").worker.stop();
  await button(row, "Revoke").click();
  await confirm(page, "Revoke", "It was in a log");
  await expect(page.getByRole("main").getByRole("alert")).toContainText("eu-1 may still work in birch");
  await expect(row).toContainText("Being revoked");
  await look(page, "keys");
  await expectNothingCut(page);

  await fleet.stopConsole();
  await Promise.all([fleet.machine("birch").worker.launch(), fleet.startConsole()]);
  await expect.poll(() => statusIn("birch", key)).toBe(401);
  await page.reload();
  await expect(row.getByText("Revoked", { exact: true })).toBeVisible();
  await expect(page.getByRole("main")).not.toContainText(key);

  await row.getByRole("link", { name: "eu-1" }).click();
  await page.waitForURL(/\/audit\?/);
  await expect(page.getByRole("cell", { name: "eu-1 (key)" }).first()).toBeVisible();
});
