import { expect, expectAccessible, expectNothingCut, saveScreenshots, sharedWorld, test } from "./fixtures/index.ts";

const PAGES = ["overview", "locks", "gravestones", "piles", "resources", "map", "audit", "staff", "players", "deaths"];
const pathOf = (name: string) => (name === "overview" ? "/" : `/${name}`);

test.describe("a busy demo world", () => {
  const env = { SEXTON_SIBLINGS: "demo=https://demo.example.com,second=https://second.example.com" };
  const world = sharedWorld({ flags: ["--demo", "60"], env });

  test.beforeAll(() => world.client.ticks(300));

  for (const name of PAGES) {
    test(`${name} passes axe, and cuts no text`, async ({ page }) => {
      await world.open(page, "admin", pathOf(name));
      await expect(page.locator("tbody tr, figure [role=button]").first()).toBeVisible();
      await saveScreenshots(page, `${name}-busy`);
      await page.setViewportSize({ width: 900, height: 900 });
      await expectAccessible(page);
      expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(900);
      await expectNothingCut(page);
    });
  }

  test("the sidebar marks the world as a demo, and links to its siblings", async ({ page }) => {
    await world.open(page, "viewer");
    const switcher = page.getByRole("button", { name: "Switch world" });
    await expect(switcher).toContainText("Demo");
    await switcher.click();
    await expect(page.getByRole("menuitem")).toHaveAttribute("href", "https://second.example.com");
  });

  test("a list's page and filters survive a reload, and Back undoes Clear", async ({ page }) => {
    await world.sendAll(
      Array.from({ length: 60 }, (_, x) => ({
        type: "ground.spawn",
        itemId: "crypt_key",
        quantity: 1,
        position: { x, y: 0, z: -900 },
      })),
    );
    await world.open(page, "viewer", "/piles");
    await page.getByRole("searchbox", { name: "Item" }).fill("crypt");
    await page.waitForResponse(/live\.piles.*crypt/);
    await expect(page.locator("tbody tr").first()).toContainText("Crypt");
    await page.getByRole("button", { name: "Next" }).click();
    await expect(page).toHaveURL(/after=/);
    await page.reload();
    await expect(page.getByRole("link", { name: "0, -900", exact: true })).toBeVisible();
    await expect(page.getByRole("searchbox", { name: "Item" })).toHaveValue("crypt");
    await page.getByRole("button", { name: "Previous" }).click();
    await expect(page.getByRole("link", { name: "59, -900" })).toBeVisible();

    await page.goto(world.url("/piles?item=nonesuch"));
    await page.getByRole("button", { name: "Clear filters" }).click();
    await expect(page).toHaveURL(/piles$/);
    await page.goBack();
    await expect(page.getByRole("searchbox", { name: "Item" })).toHaveValue("nonesuch");
  });

  test("the map pans to what lies outside its view, and a marker opens its page", async ({ page }) => {
    await world.send({ type: "ground.spawn", itemId: "bones", quantity: 1, position: { x: 2030, y: 0, z: 2000 } });
    await world.open(page, "viewer", "/map?view=2000,2000,20,20");
    await expect(page.getByRole("checkbox", { name: "Piles 0" })).toBeChecked();
    await page.mouse.move(1300, 500);
    await page.mouse.down();
    await page.mouse.move(400, 500, { steps: 4 });
    await page.mouse.up();
    await page.getByRole("link", { name: "Pile at 2030, 2000" }).click();
    await expect(page.getByRole("heading", { name: "Pile at 2030, 2000" })).toBeVisible();
    await expect(page.getByRole("table", { name: "History" })).toContainText("Bones");

    await world.send({ type: "ground.spawn", itemId: "bones", quantity: 1, position: { x: 2031, y: 0, z: 2000 } });
    await page.goto(world.url("/map?view=2030,2000,100,100"));
    await page.getByRole("button", { name: /^2 markers/ }).click();
    await expect(page.getByRole("list", { name: "Markers here" }).getByRole("link")).toHaveCount(2);
    await page.mouse.wheel(0, -750);
    await expect(page.locator("svg").getByRole("link", { name: /^Pile at 203/ })).toHaveCount(2);
  });
});

test.describe("a console that starts before its worker", () => {
  const world = sharedWorld({ run: "console-only" });

  test("it waits for the world, and then shows it empty", async ({ page }) => {
    await world.open(page, "admin");
    await expect(page.getByText("Waiting for the world")).toBeVisible();
    await expectAccessible(page);
    await saveScreenshots(page, "no-world");

    await world.startWorker();
    await expect(page.getByText("No one has died yet")).toBeVisible();
    for (const name of ["overview", "locks", "gravestones", "piles"]) {
      await page.goto(world.url(pathOf(name)));
      await expectAccessible(page);
      await saveScreenshots(page, `${name}-empty`);
    }
  });

  test("an unknown record or page is named as such", async ({ page }) => {
    await world.open(page, "viewer", `/locks/${encodeURIComponent("no/such %20 death")}`);
    await expect(page.getByText("There is no death no/such %20 death.")).toBeVisible();
    await page.goto(world.url("/nowhere"));
    await expect(page.getByRole("heading", { name: "No such page" })).toBeVisible();
    await expect(page.getByRole("navigation", { name: "Main" })).toBeVisible();
  });
});
