import type { Page } from "@playwright/test";
import { closingAfter, connect, dataFiles } from "@sexton/db";
import { expect, expectAccessible, saveScreenshots, sharedWorld, test } from "./fixtures/index.ts";

const RED_WITHIN_MS = 5000;

const banner = (page: Page) => page.getByRole("region", { name: "World health" });
const vitals = (page: Page) => page.getByRole("list", { name: "Vital signs" }).getByRole("listitem");
const table = (page: Page, name: string) => page.getByRole("table", { name });

async function expectGreen(page: Page): Promise<void> {
  await expect(vitals(page).first()).toContainText(/Ticking|Lagging/);
  await expect(banner(page)).toBeHidden();
}

async function expectRed(page: Page, why: string, timeout?: number): Promise<void> {
  // Unlike `expect`, this watches each frame, so its deadline is not spent between polls.
  await page.waitForFunction((text) => document.querySelector("main")?.textContent.includes(text), why, { timeout });
  await expect(banner(page)).toContainText(why);
  await expect(banner(page)).toContainText(/What you see is \d+ s old/);
  await expect(page.locator("[data-tone=good]")).toHaveCount(0);
}

test.describe("with a real clock", () => {
  const world = sharedWorld({ clock: "realtime" });

  async function readyToKill(playerId: string, name: string) {
    await world.sendAll([
      { type: "player.join", playerId, name },
      { type: "item.grant", playerId, itemId: "bronze_sword", quantity: 5 },
    ]);
    return () => world.send({ type: "player.kill", playerId, zoneType: "WILDERNESS" });
  }

  test("a 2 s tick shows among the slowest, outlives a restart, and leads to its victim's restore", async ({
    page,
  }) => {
    const kill = await readyToKill("lagged", "Lagged Out");
    await world.client.fault({ fault: "slow_tick", ms: 2000 });
    const { deathId } = await kill();
    await world.open(page, "admin", "/ops");

    const slowest = table(page, "Slowest ticks")
      .getByRole("row")
      .filter({ hasText: /Input 2(\.\d+)? s/ });
    await expect(slowest).toBeVisible();
    const metrics = await (await fetch(`${world.workerUrl}/metrics`)).text();
    const ticksUpTo = (bound: string) =>
      Number(metrics.match(new RegExp(`^sexton_tick_duration_seconds_bucket\\{.*le="${bound}".* (\\d+)$`, "m"))?.[1]);
    expect(ticksUpTo("\\+Inf")).toBeGreaterThan(ticksUpTo("1.2"));

    await slowest.getByRole("button", { name: /Select tick/ }).press("Enter");
    const victim = table(page, "Deaths in the selection").getByRole("link", { name: "Lagged Out" });
    await expect(victim).toHaveAttribute("href", `/deaths/${deathId}`);
    await expect(page).toHaveURL(/from=\d+&to=\d+/);
    const { from, to } = Object.fromEntries(new URL(page.url()).searchParams);
    const restore = page.getByRole("link", { name: "Incident restore" });
    await expect(restore).toHaveAttribute("href", `/incidents?from=${from}&to=${to}`);
    await expectAccessible(page);
    await saveScreenshots(page, "ops-spike");

    await world.worker?.stop("SIGKILL");
    await expectRed(page, "The worker is down or unreachable");
    await world.startWorker();
    await page.goto(world.url(`/ops?from=${from}&to=${to}`));
    await expect(table(page, "Interruptions")).toContainText("The worker restarted");
    await expect(slowest).toBeVisible();
    await expect(victim).toBeVisible();

    await restore.click();
    await page.getByRole("button", { name: "Restore 1 death" }).click();
    const dialog = page.getByRole("dialog");
    await dialog.getByLabel("Reason").fill("A 2 s tick");
    await dialog.getByRole("button", { name: "Restore 1 death" }).click();
    await expect(page.getByText("1 of 1 death restored")).toBeVisible();
    await page.goto(world.url(`/ops?from=${from}&to=${to}`));
    await expect(table(page, "Deaths in the selection").getByRole("cell").last()).toHaveText("0");
  });

  test("dragging across a chart selects that stretch, and Back lets it go", async ({ page }) => {
    await world.open(page, "viewer", "/ops");
    const plot = page.getByRole("img", { name: /^Tick duration/ }).locator(".u-over");
    const { width = 0 } = (await plot.boundingBox()) ?? {};
    await plot.hover({ position: { x: width - 4, y: 40 } });
    await expect(
      page
        .getByRole("figure")
        .first()
        .getByText(/· \d+ ticks?$/),
    ).toBeVisible();
    await plot.dragTo(plot, { sourcePosition: { x: width / 3, y: 40 }, targetPosition: { x: width / 1.5, y: 40 } });

    await expect(page).toHaveURL(/from=\d+&to=\d+/);
    const { from, to, range } = Object.fromEntries(new URL(page.url()).searchParams);
    expect([range, Math.round((Number(to) - Number(from)) / 60_000)]).toEqual(["15m", 5]);
    await page.goBack();
    await expect(page.getByText("Who got hurt?", { exact: true })).toBeVisible();
  });

  test("a frozen worker turns every page red within 5 s, and green again when it thaws", async ({ page }) => {
    await world.open(page, "viewer", "/ops");
    await expectGreen(page);
    world.worker?.signal("SIGSTOP");
    try {
      await expectRed(page, "isn't answering", RED_WITHIN_MS);
      await expectAccessible(page);
      await saveScreenshots(page, "ops-frozen");
      await page.goto(world.url("/"));
      await banner(page).getByRole("link", { name: "Open Ops" }).click();
    } finally {
      world.worker?.signal("SIGCONT");
    }
    await expectGreen(page);
    await expect(table(page, "Interruptions")).toContainText("paused");
  });

  test("a page whose requests go unanswered turns red within 5 s", async ({ page }) => {
    await world.open(page, "viewer", "/ops");
    await expectGreen(page);
    // Left hanging, as by a frozen console or a dead link. That is harder to notice than a refusal.
    await page.route("**/api/trpc/**", () => {});
    await expectRed(page, "The console isn't answering", RED_WITHIN_MS);
    await page.unrouteAll();
    await expectGreen(page);
  });

  test("a worker that can't commit is red, and says why", async ({ page }) => {
    await world.open(page, "viewer", "/ops");
    await world.client.fault({ fault: "tick_commit", count: 1000 });
    try {
      await expectRed(page, "can't be committed: an injected fault");
    } finally {
      await world.client.fault({ fault: "tick_commit", count: 0 });
    }
    await expectGreen(page);
  });

  test("a retry that fails is listed with its player", async ({ page }) => {
    const kill = await readyToKill("unsaved", "Una Saved");
    await world.client.fault({ fault: "death_save", count: 2 });
    await kill();
    await world.open(page, "viewer", "/ops");
    await expect(table(page, "Retry failures")).toContainText("Una Saved");
  });

  test("a duplicate planted in the database shows as an imbalance", async ({ page }) => {
    const position = { x: 5, y: 0, z: 5 };
    await world.sendAll([
      { type: "player.join", playerId: "dropper", position },
      { type: "item.grant", playerId: "dropper", itemId: "rune_longsword", quantity: 1 },
      { type: "player.kill", playerId: "dropper", zoneType: "WILDERNESS" },
    ]);
    await world.open(page, "viewer", "/ops");
    await expect(vitals(page).last()).toContainText("Balanced");

    const duplicate = "update ground_stacks set quantity = quantity + 3 where item_id = 'rune_longsword'";
    await expect
      .poll(() => closingAfter(connect(dataFiles(world.dataDir).world), (db) => db.$client.prepare(duplicate).run()))
      .toMatchObject({ changes: 1 });
    await expect(banner(page)).toContainText("The ledger doesn't balance");
    await expect(vitals(page).last()).toContainText("Off by 3");
    await expect(page.getByText("Rune longsword: 3 too many")).toBeVisible();
    await expectAccessible(page);
    await saveScreenshots(page, "ops-imbalance");
  });
});

test.describe("with a manual clock that has never ticked", () => {
  const world = sharedWorld();

  test("the idle world is no fault, and a link to no stretch says what is wrong with it", async ({ page }) => {
    await world.open(page, "viewer", "/ops");
    await expect(vitals(page).first()).toContainText("manual clock");
    await expect(page.getByText("No ticks in this time")).toBeVisible();
    await expectAccessible(page);
    await saveScreenshots(page, "ops-empty");

    await page.goto(world.url("/ops?from=2000&to=1000"));
    await expect(page.getByText("A stretch must end after it starts.")).toBeVisible();
    await expect(vitals(page).first()).toContainText("Ready");
    await expect(banner(page)).toBeHidden();
  });
});
