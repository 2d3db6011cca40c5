import { countUnits } from "@sexton/sim";
import { expect, expectAccessible, expectNothingCut, saveScreenshots, sharedWorld, test } from "./fixtures/index.ts";

const world = sharedWorld();

const trade = (reason, ...moves) => ({
  type: "item.exchange",
  reason,
  moves: moves.map(([from, to, itemId, quantity]) => ({ from, to, itemId, quantity })),
});

async function look(page, name) {
  await expectAccessible(page);
  await saveScreenshots(page, name);
  await expectNothingCut(page);
}

async function owned(playerId, itemId) {
  const { inventory, delivery, containers = {} } = await world.client.player(playerId);
  return countUnits([inventory, delivery, ...Object.values(containers)].flat(), itemId);
}

test("stolen items are traced to their present holders, and returned with nothing minted", async ({ page }) => {
  const banking = { from: "fen", to: "fen", toContainer: "bank", itemId: "dragon_scimitar", quantity: 1 };
  await world.sendAll([
    ...["Vic", "Mo", "Fen", "Bea"].map((name) => ({ type: "player.join", playerId: name.toLowerCase(), name })),
    { type: "item.grant", playerId: "vic", itemId: "coins", quantity: 50_000 },
    { type: "item.grant", playerId: "vic", itemId: "shark", quantity: 3 },
    { type: "item.grant", playerId: "vic", itemId: "dragon_scimitar", quantity: 1, data: { charges: 40 } },
    { type: "item.grant", playerId: "bea", itemId: "coins", quantity: 900 },
    trade("gift", ["vic", "mo", "coins", 50_000], ["vic", "mo", "shark", 3], ["vic", "mo", "dragon_scimitar", 1]),
    trade("trade", ["mo", "fen", "coins", 30_000], ["mo", "fen", "dragon_scimitar", 1]),
    trade("trade", ["fen", "mo", "coins", 5000]),
    trade("trade", ["mo", "bea", "shark", 2], ["bea", "mo", "coins", 900]),
    trade("shop sale", ["mo", undefined, "shark", 1], [undefined, "mo", "coins", 300]),
    { type: "item.exchange", reason: "bank deposit", moves: [banking] },
    { type: "player.leave", playerId: "fen" },
  ]);

  await world.open(page, "support", "/ledger?player=Vic");
  const transactions = page.getByRole("table", { name: "Transactions" }).locator("tbody tr");
  await expect(transactions).toHaveCount(4);
  await look(page, "ledger");
  const csv = await page.getByRole("link", { name: "Export CSV" }).getAttribute("href");
  expect(await (await page.request.get(world.url(csv))).text()).toContain('"gift","coins"');
  await transactions.filter({ hasText: "gift" }).getByRole("link", { name: /^#/ }).click();
  await expect(page.getByRole("table", { name: "Moves" })).toBeVisible();
  await look(page, "transaction");

  await page.getByRole("table", { name: "Moves" }).getByRole("link", { name: /-\w+$/ }).click();
  await expect(page.getByRole("region", { name: "Details" })).toContainText("Fen (bank)");
  await look(page, "unit");
  await page.goBack();

  await page.getByRole("link", { name: "Trace what left Vic" }).click();
  const holder = (name) => page.getByRole("table", { name: "Present holders" }).getByRole("row", { name });
  await expect(holder(/Fen/)).toContainText(/Gave nothing.*charges: 40.*Coins × 25,000/);
  await expect(holder(/Bea/)).toContainText("Gave Coins × 900");
  await expect(page.getByRole("table", { name: "Other ends" })).toContainText("Gave Coins × 300");
  await expect(page.getByRole("figure", { name: "Flow diagram" }).getByRole("link")).toHaveCount(4);
  for (const name of ["Mo", "Fen"]) await page.getByLabel(`Take back from ${name}`).check();
  await look(page, "trace");
  const tracePage = page.url();

  await page.getByRole("button", { name: "Take back…" }).click();
  await page.getByRole("dialog").getByLabel("Reason").fill("Account was hacked");
  await page.getByRole("button", { name: "Ask for approval" }).click();
  await expect(page).toHaveURL(/approvals\/1$/);
  expect(await owned("vic", "coins")).toBe(0);

  await world.open(page, "admin", "/approvals/1");
  await page.getByRole("button", { name: /^Approve/ }).click();
  await page.getByRole("dialog").getByLabel("Reason").fill("The trace bears it out");
  await page
    .getByRole("dialog")
    .getByRole("button", { name: /^Approve/ })
    .click();
  await expect.poll(() => owned("vic", "coins")).toBe(50_000);
  expect([await owned("vic", "dragon_scimitar"), await owned("fen", "dragon_scimitar")]).toEqual([1, 0]);
  expect([await owned("mo", "coins"), await owned("fen", "coins"), await owned("bea", "shark")]).toEqual([1200, 0, 2]);

  await page.goto(tracePage);
  await expect(holder(/Vic/)).toContainText(/Has them back.*Coins × 50,000/);
  const created = await (await page.request.get(world.url("/api/ledger.csv"))).text();
  expect(new Set(created.match(/(?<="source",)"\w+"/g))).toEqual(new Set(['"grant"', '"exchange"']));
});
