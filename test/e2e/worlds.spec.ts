import type { Page } from "@playwright/test";
import { sharedFleet } from "./fixtures/fleet.ts";
import { button, confirm, expect, expectNothingCut, look, test } from "./fixtures/index.ts";

const fleet = sharedFleet(["alder", "birch"]);
const NAMES = { alder: "Ann of Alder", birch: "Bob of Birch" } as const;
const ODD_ID = "a/b %2F?é";
const heading = (page: Page) => page.getByRole("heading", { level: 1 });

// Both worlds get a player `p1` and a death `death_1`.
test.beforeAll(async () => {
  for (const id of ["alder", "birch"] as const) {
    await fleet.machine(id).worker.ok(
      { type: "player.join", playerId: "p1", name: NAMES[id] },
      { type: "player.join", playerId: ODD_ID, name: "Odd" },
      { type: "item.grant", playerId: "p1", itemId: "shark", quantity: 5 },
      { type: "player.kill", playerId: "p1" },
      // A player's page rightly links to the other worlds that know the id.
      { type: "player.join", playerId: `only-${id}` },
      { type: "player.kill", playerId: `only-${id}` },
    );
  }
});

test("every link on a world's pages stays in that world", async ({ page }) => {
  await fleet.open(page, "admin", "/w/birch");
  const paths = [
    "",
    "/players",
    "/players/only-birch",
    "/deaths/death_1",
    "/locks/death_1",
    "/ledger",
    "/economy",
    "/items/shark",
  ];
  for (const path of [...paths, "/resources", "/ops", "/incidents"]) {
    await page.goto(fleet.url(`/w/birch${path}`));
    await expect(heading(page)).toBeVisible();
    await expect(page.locator("[aria-busy=true]")).toHaveCount(0);
    await expect.soft(page.getByRole("main").getByRole("alert"), path).toHaveCount(0);
    const strays = page.locator('main a[href^="/"]:not([href^="/w/birch"], [href="/approvals"])');
    expect.soft(await strays.allTextContents(), path).toEqual([]);
  }
  await page.getByRole("link", { name: "Players", exact: true }).click();
  await page.getByRole("link", { name: "Odd" }).click();
  await expect(heading(page)).toHaveText("Odd");
  await page.reload();
  await expect(page.getByRole("main")).toContainText(ODD_ID);
});

test("the switcher keeps the kind of page, and Back returns to the first world", async ({ page }) => {
  await fleet.open(page, "admin", "/w/alder/players/p1");
  await expect(page).toHaveTitle(`${NAMES.alder} · alder · Sexton`);
  await page.getByRole("button", { name: "Switch world" }).click();
  await expect(page.getByRole("menuitem", { name: "birch" })).toContainText("tick");
  await look(page, "world-switcher");
  await page.getByRole("menuitem", { name: "birch" }).click();
  await expect(page).toHaveURL(fleet.url("/w/birch/players"));
  await expect(page.getByRole("main")).toContainText(NAMES.birch);

  await page.getByRole("link", { name: "Staff", exact: true }).click();
  await expect(heading(page)).toHaveText("Staff");
  await expect(page.getByRole("link", { name: "Deaths" })).toHaveAttribute("href", "/w/birch/deaths");
  await page.goBack();
  await page.goBack();
  await expect(heading(page)).toHaveText(NAMES.alder);
});

test("a released address asks which world it means, and an unknown world says so", async ({ page }) => {
  await fleet.open(page, "viewer", "/players/p1?x=1");
  await expect(heading(page)).toHaveText("Which world?");
  await look(page, "which-world");
  await page.getByRole("main").getByRole("link", { name: "birch" }).click();
  await expect(page).toHaveURL(fleet.url("/w/birch/players/p1?x=1"));
  await expect(heading(page)).toHaveText(NAMES.birch);

  await page.goto(fleet.url("/w/cedar/players/p1"));
  await expect(heading(page)).toHaveText("No such world");
  await page.goto(fleet.url("/nothing"));
  await expect(heading(page)).toHaveText("No such page");
  await page.goto(fleet.url("/"));
  await expect(page).toHaveURL(fleet.url("/worlds"));

  for (const path of ["/api/ledger.csv", `/api/trpc/support.player?input=${JSON.stringify({ playerId: "p1" })}`]) {
    expect((await page.request.get(fleet.url(path))).status(), path).toBe(400);
    const byHeader = await page.request.get(fleet.url(path), { headers: { "Sexton-World": "alder" } });
    expect(await byHeader.text()).toContain(NAMES.alder);
    expect(await (await page.request.get(fleet.url(`/w/birch${path}`))).text()).toContain(NAMES.birch);
  }
});

test("two tabs on two worlds each show and change their own", async ({ page, context }) => {
  await fleet.open(page, "support", "/w/alder/locks/death_1");
  const other = await context.newPage();
  await other.goto(fleet.url("/w/birch/locks/death_1"));
  await expect(other.getByRole("main")).toContainText(NAMES.birch);
  await button(page, "Force respawn").click();
  await confirm(page, "Force respawn", "Stuck");
  await expect(page.getByText(`${NAMES.alder} has respawned.`).first()).toBeVisible();
  await other.reload();
  await expect(button(other, "Force respawn")).toBeVisible();
});

test("an admin who is limited on the Staff page loses the other world's pages and downloads", async ({
  page,
  browser,
}) => {
  const alan = await browser.newPage();
  await fleet.open(alan, "secondAdmin", "/w/birch/players/p1");
  await expect(heading(alan)).toHaveText(NAMES.birch);

  await fleet.open(page, "admin", "/staff");
  await button(page.getByRole("row", { name: "Alan Admin" }), "Change worlds").click();
  await page.getByLabel("All worlds, also").uncheck();
  await confirm(page, "Change worlds", "Runs alder");
  await expect(page.getByRole("dialog")).toContainText("Choose at least one world.");
  await page.getByRole("checkbox", { name: "alder" }).check();
  await look(page, "staff-worlds");
  await confirm(page, "Change worlds", "Runs alder");
  await expect(page.getByRole("row", { name: "Alan Admin" })).toContainText("alder");
  await expectNothingCut(page);

  await expect(heading(alan)).toHaveText("Not one of your worlds");
  for (const path of ["/api/ledger.csv", "/api/audit.csv", "/api/player.json?id=p1"]) {
    expect((await alan.request.get(fleet.url(`/w/birch${path}`))).status(), path).toBe(403);
    expect((await alan.request.get(fleet.url(`/w/alder${path}`))).status(), path).toBe(200);
  }
  await alan.close();
});

test("a frozen world is marked, holds up no other page, and fills in when it is back", async ({ page, context }) => {
  await fleet.open(page, "admin", "/w/alder/players/p1");
  fleet.machine("birch").freeze();
  try {
    const frozen = await context.newPage();
    await frozen.goto(fleet.url("/w/birch/players/p1"));
    await expect(frozen.getByRole("region", { name: "World health" })).toContainText("can't be read");
    await page.getByRole("link", { name: "Deaths", exact: true }).click();
    await expect(page.getByRole("main")).toContainText(NAMES.alder);
    await page.getByRole("link", { name: "Staff", exact: true }).click();
    await expect(page.getByRole("row", { name: "Ada Admin" })).toBeVisible();
    await page.getByRole("button", { name: "Switch world" }).click();
    await expect(page.getByRole("menuitem", { name: "birch" })).toContainText("Not answering");
    await expect(frozen.getByText("This couldn't be loaded")).toBeVisible();
    await look(frozen, "frozen-world");
    fleet.machine("birch").thaw();
    await expect(heading(frozen)).toHaveText(NAMES.birch);
  } finally {
    fleet.machine("birch").thaw();
  }
});
