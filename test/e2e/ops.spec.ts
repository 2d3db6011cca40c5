import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { closingAfter, connect, dataFiles } from "@sexton/sqlite";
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

async function restoreOneDeath(page: Page, reason: string): Promise<void> {
  await page.getByRole("button", { name: "Restore 1 death" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Reason").fill(reason);
  await dialog.getByRole("button", { name: "Restore 1 death" }).click();
  await expect(page.getByText("1 of 1 death restored")).toBeVisible();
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
    await restoreOneDeath(page, "A 2 s tick");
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
      await page.goto(world.url("/no-such-page"));
      await expect(page.getByRole("heading", { name: "No such page" })).toBeVisible();
      await expect(banner(page)).toBeVisible();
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

  test("the disk's growth is told once there is an hour of it, which outlives a restart", async ({ page }) => {
    await world.open(page, "viewer", "/ops");
    await expect(page.getByText("Too little history to tell yet")).toBeVisible();

    const { tick } = await world.client.status();
    await world.worker?.stop("SIGKILL");
    const anHour = [0, 1].map((hour) => ({
      tick: tick + 6000 * (hour - 1),
      usedBytes: hour * 2 ** 24,
      logFills: true,
    }));
    writeFileSync(join(world.dataDir, "growth.json"), JSON.stringify(anHour));
    await world.startWorker();
    await expect(page.getByText("384 MiB a day over the last 1 h")).toBeVisible();
    await expect(page.getByText(/Most of the growth ends in .+, when the log is first pruned/)).toBeVisible();
    await expectGreen(page);
    await saveScreenshots(page, "ops-disk");
  });

  test("failing commits are red and say why, and then an interruption that leads to its victim's restore", async ({
    page,
  }) => {
    const kill = await readyToKill("held-up", "Held Up");
    await world.open(page, "admin", "/ops");
    await world.client.fault({ fault: "tick_commit", count: 1000 });
    let killed: ReturnType<typeof kill>;
    try {
      await expectRed(page, "can't be committed: an injected fault");
      killed = kill();
      // Longer than the aftermath that a selection adds, so that only the outage's whole span takes in the death.
      await expect(banner(page)).toContainText(/What you see is (1[2-9]|[2-5]\d) s old/, { timeout: 30_000 });
    } finally {
      await world.client.fault({ fault: "tick_commit", count: 0 });
    }
    const { deathId } = await killed;
    await expect(banner(page)).toBeHidden();
    await expect(vitals(page).first()).toContainText("Just stood still");

    const outage = table(page, "Interruptions").getByRole("row").filter({ hasText: "Commits were failing" });
    await outage.getByRole("button", { name: /^Select/ }).click();
    const victim = table(page, "Deaths in the selection").getByRole("link", { name: "Held Up" });
    await expect(victim).toHaveAttribute("href", `/deaths/${deathId}`);
    await saveScreenshots(page, "ops-outage");

    await page.getByRole("link", { name: "Incident restore" }).click();
    await restoreOneDeath(page, "Commits failed");
    await page.goto(world.url(`/deaths/${deathId}`));
    await expect(page.getByText("The server lagged.", { exact: true })).toBeVisible();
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

    const duplicate =
      "update ground_stacks set quantity = quantity + 3 where item = (select id from names where name = 'rune_longsword')";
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

test.describe("with the game's clock", () => {
  const world = sharedWorld({ clock: "game" });

  test("a silent game is named as such, and its silence is no interruption of the worker's", async ({ page }) => {
    await world.client.endTick();
    await world.open(page, "admin", "/ops");
    await expect(banner(page)).toContainText("The game is silent");
    await expect(vitals(page)).toContainText(["Waiting", "Silent"]);
    await expectAccessible(page);
    await saveScreenshots(page, "ops-game-silent");

    await expect(async () => {
      await world.client.endTick();
      await expect(banner(page)).toBeHidden({ timeout: 500 });
    }).toPass();
    await world.client.endTick();
    const answer = await page.request.get(world.url(`/api/trpc/ops.history?input=${JSON.stringify({ view: "15m" })}`));
    const { slowest, interruptions } = (await answer.json()).result.data;
    expect([slowest.length > 1, interruptions]).toEqual([true, []]);
  });
});
