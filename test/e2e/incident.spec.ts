import { openWorldReader, readAudit, readPlayer } from "@sexton/db";
import { countUnits } from "@sexton/sim";
import { closingAfter } from "@sexton/sqlite";
import { expect, expectAccessible, saveScreenshots, sharedWorld, test } from "./fixtures/index.ts";

// On the real clock a batch takes a tick, which leaves time to kill the worker between two.
const world = sharedWorld({ clock: "realtime" });

const readWorld = (read) => closingAfter(openWorldReader(world.dataDir), read);
const restores = () => readWorld((db) => readAudit(db, { action: "staff.restore", limit: 1000 }));

/** Made-up players die in the wilderness with these items. Gives the address that previews their deaths. */
async function outage(playerIds, itemId, quantity) {
  const from = Date.now() - 1;
  await world.sendAll(
    playerIds.flatMap((playerId, index) => [
      { type: "player.join", playerId },
      { type: "item.grant", playerId, itemId, quantity },
      { type: "player.kill", playerId, position: { x: 101 + (index % 100), y: 0, z: index / 100 } },
    ]),
  );
  return `/incidents?from=${from}&to=${Date.now()}`;
}

async function act(page, name, reason) {
  await page.getByRole("button", { name }).click();
  await page.getByLabel("Reason").fill(reason);
  return () => page.getByRole("dialog").getByRole("button", { name }).click();
}

test("a world with no incident asks for a window", async ({ page }) => {
  await world.open(page, "viewer", "/incidents");
  await expect(page.getByText("None has been run")).toBeVisible();
  await expectAccessible(page);
  await saveScreenshots(page, "incidents-empty");
  await page.getByRole("button", { name: "Last 15 min" }).click();
  await expect(page.getByText("No one died in this window")).toBeVisible();
});

test("200 deaths are each paid once, though the worker and the console are killed halfway", async ({ page }) => {
  const playerIds = Array.from({ length: 200 }, (_, index) => `victim-${index}`);
  await world.open(page, "admin", await outage(playerIds, "shark", 3));
  await expect(page.getByText("480,000", { exact: true })).toBeVisible();
  await expectAccessible(page);
  await saveScreenshots(page, "incident-preview");
  const start = await act(page, "Restore 200 deaths", "The host froze");
  await expectAccessible(page);
  await saveScreenshots(page, "incident-start");

  const killed = expect
    .poll(() => restores().length, { intervals: [20] })
    .toBeGreaterThan(0)
    .then(() => world.worker?.stop("SIGKILL"));
  await Promise.all([start(), killed]);
  expect(restores().length).toBeLessThan(200);
  await expect(page.getByRole("alert").filter({ hasText: "carries on by itself" })).toBeVisible();
  await expectAccessible(page);
  await saveScreenshots(page, "incident-held-up");

  const address = page.url();
  await page.goto("about:blank");
  await world.console?.stop("SIGKILL");
  await Promise.all([world.startWorker(), world.startConsole()]);
  await expect.poll(() => restores().length).toBe(200);
  await page.goto(address);
  await expect(page.getByText("200 of 200 deaths restored")).toBeVisible();
  await expect(page.getByRole("row").filter({ hasText: "victim-0" })).toContainText("2,400");

  const sharks = readWorld((db) =>
    playerIds.map((playerId) => {
      const { inventory, delivery } = readPlayer(db, playerId).holdings;
      return countUnits([...inventory, ...delivery], "shark");
    }),
  );
  expect(sharks).toEqual(playerIds.map(() => 3));
  expect(restores().map(({ success }) => success)).toEqual(playerIds.map(() => true));
});

test("deaths over the limit wait until a second admin approves them together", async ({ page }) => {
  await world.open(page, "admin", await outage(["Baron", "Duchess"], "coins", 5_000_000));
  await (await act(page, "Restore 2 deaths", "The host froze again"))();
  await expect(page.getByText("An admin other than Ada Admin must approve them.")).toBeVisible();
  await expect(page.getByRole("button", { name: "Approve" })).toBeHidden();

  await world.open(page, "secondAdmin", new URL(page.url()).pathname);
  await expectAccessible(page);
  await saveScreenshots(page, "incident-waiting");
  await (await act(page, "Approve 2 deaths", "Checked"))();
  await expect(page.getByText("2 of 2 deaths restored")).toBeVisible();
  expect(restores().slice(0, 2)).toMatchObject([{ approvedBy: "Alan Admin" }, { approvedBy: "Alan Admin" }]);
});

test("the preview of a window that is still open takes in a death that comes later", async ({ page }) => {
  const address = await outage(["Early"], "shark", 3);
  await world.open(page, "admin", address.replace(/to=\d+/, `to=${Date.now() + 600_000}`));
  await expect(page.getByRole("button", { name: "Restore 1 death" })).toBeVisible();
  await outage(["Late"], "shark", 3);
  await expect(page.getByRole("button", { name: "Restore 2 deaths" })).toBeVisible();
});
