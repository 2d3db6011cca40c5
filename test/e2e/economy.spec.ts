import { expect, expectAccessible, saveScreenshots, sharedWorld, test } from "./fixtures/index.ts";

const world = sharedWorld();
const PLAYERS = ["Ansel", "Berit", "Corin", "Dagny"];
const REASON = "quest: the sunken bell";
/** The worker adds up the ledger every five seconds, and the page asks as often. */
const SUMMARISED = { timeout: 20_000 };

test("a marked hour on the Economy page leads to the transactions behind it", async ({ page }) => {
  const grant = (playerId, quantity, reason) => ({ type: "item.grant", playerId, itemId: "coins", quantity, reason });
  await world.sendAll(PLAYERS.map((name) => ({ type: "player.join", playerId: name, name })));
  await world.sendAll([...PLAYERS, "Corin"].map((playerId) => grant(playerId, 25_000, REASON)));
  await world.send(grant("Ansel", 300, "daily login"));

  await world.open(page, "viewer");
  await page.getByRole("link", { name: "Economy" }).click();
  const mark = page.getByRole("table", { name: "Marked hours" }).getByRole("row", { name: REASON });
  await expect(mark).toContainText("twice, first to Corin", SUMMARISED);
  await expectAccessible(page);
  await saveScreenshots(page, "economy");

  await mark.getByRole("link", { name: "Transactions" }).click();
  const transactions = page.getByRole("table", { name: "Transactions" });
  await expect(transactions.getByRole("row", { name: REASON })).toHaveCount(5);
  await expect(transactions.getByRole("row", { name: "Corin" })).toHaveCount(2);
  await expect(transactions).not.toContainText("daily login");

  await page.goBack();
  await mark.getByRole("link", { name: "Coins" }).click();
  const holders = page.getByRole("table", { name: "Largest holders" }).getByRole("row");
  await expect(holders.nth(1)).toHaveText(/Corin.*50,000/, SUMMARISED);
  await expectAccessible(page);
  await saveScreenshots(page, "item");
});
