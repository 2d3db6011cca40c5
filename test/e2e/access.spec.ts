import type { Page } from "@playwright/test";
import { expect, expectAccessible, PASSWORD, STAFF, saveScreenshots, sharedWorld, test } from "./fixtures/index.ts";

async function signIn(page: Page, email: string, password: string) {
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill(password);
  await page.getByRole("button", { name: "Sign in" }).click();
}

const overview = (page: Page) => page.getByRole("heading", { name: "Overview" });

// No worker runs in this file: none of this needs one.
const world = sharedWorld({ run: "console-only" });

test.describe("a first start", () => {
  const fresh = sharedWorld({ run: "console-only", staff: false });
  const setupLink = async () => {
    const find = () => fresh.console?.output().match(/http:\S+\/setup\?token=[\w-]+/)?.[0];
    await expect.poll(find).toBeDefined();
    return String(find());
  };

  test("only the latest printed link makes the first admin, and only once", async ({ page }) => {
    const earlier = await setupLink();
    await fresh.console?.stop();
    await fresh.startConsole();
    const link = await setupLink();
    await page.goto(earlier);
    await expect(page.getByRole("heading", { name: "This link doesn't work" })).toBeVisible();

    await page.goto(link);
    await page.getByLabel("Name").fill("First Admin");
    await page.getByLabel("Email").fill("first@example.com");
    await page.getByLabel("Password").fill("short");
    await page.getByRole("button", { name: "Create admin" }).click();
    await expect(page.getByLabel("Password")).toHaveAccessibleDescription(/needs at least 12/);
    await expectAccessible(page);
    await saveScreenshots(page, "setup");
    await page.getByLabel("Password").fill(PASSWORD);
    await page.getByRole("button", { name: "Create admin" }).click();
    await expect(page.getByRole("link", { name: "Staff", exact: true })).toBeVisible();

    const data = {
      token: new URL(link).searchParams.get("token"),
      name: "Late",
      email: "late@example.com",
      password: PASSWORD,
    };
    expect((await page.request.post(fresh.url("/api/trpc/session.setUp"), { data })).status()).toBe(400);
  });

  test("signing in to one world's console leaves another's on the same host signed in", async ({ page }) => {
    await page.goto(fresh.url());
    await signIn(page, "first@example.com", PASSWORD);
    await expect(overview(page)).toBeVisible();
    await world.open(page, "viewer");
    await page.goto(fresh.url());
    await expect(page.getByRole("button", { name: "First Admin" })).toBeVisible();
  });
});

test("sign-in works at localhost too, and returns to the link that was opened", async ({ page }) => {
  const link = world.url("/audit?outcome=failed").replace("127.0.0.1", "localhost");
  await page.goto(link);
  await signIn(page, STAFF.viewer.email, "not the password");
  await expect(page.locator("form").getByRole("alert")).toHaveText("The email or password is wrong.");
  await expectAccessible(page);
  await saveScreenshots(page, "sign-in");
  await signIn(page, STAFF.viewer.email, PASSWORD);
  await expect(page).toHaveURL(link);
  await expect(page.locator("tbody tr").first()).toContainText(/Sign in.*Vera Viewer.*Wrong password/);

  await page.getByRole("button", { name: "Vera Viewer" }).click();
  await saveScreenshots(page, "user-menu");
  await page.route("**/session.signOut*", (route) => route.abort(), { times: 1 });
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(page.getByText("You are still signed in.")).toBeVisible();
  await page.getByRole("button", { name: "Vera Viewer" }).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
  expect((await page.request.get(new URL("/api/audit.csv", link).href)).status()).toBe(401);
});

test("an admin's changes to an account reach its open page at once", async ({ page, browser }) => {
  const confirm = async (action: string) => {
    await page.getByLabel("Reason").fill("Team change");
    await page.getByRole("dialog").getByRole("button", { name: action }).click();
  };
  await world.open(page, "admin", "/staff");
  await page.getByRole("button", { name: "Add account" }).click();
  await page.getByLabel("Name").fill("Nia New");
  await page.getByLabel("Email").fill(STAFF.viewer.email);
  await confirm("Add account");
  await expect(page.getByLabel("Email")).toHaveAccessibleDescription(/already an account/);
  await saveScreenshots(page, "add-account");
  await page.getByLabel("Email").fill("nia@example.com");
  await confirm("Add account");

  await expect(page.getByRole("dialog").getByLabel("New password")).toBeInViewport({ ratio: 1 });
  const theirs = await browser.newPage();
  await theirs.goto(world.url("/staff"));
  await signIn(theirs, "nia@example.com", await page.getByLabel("New password").inputValue());
  await expect(theirs.getByText("This needs the admin role, and yours is viewer.")).toBeVisible();

  await page.getByRole("button", { name: "Done" }).click();
  const row = page.getByRole("row").filter({ hasText: "Nia New" });
  await row.getByRole("button", { name: "Change role" }).click();
  await page.getByLabel("Role", { exact: true }).selectOption("developer");
  await confirm("Change role");
  await expect(theirs.getByRole("link", { name: "Lab" })).toBeVisible();
  await row.getByRole("button", { name: "Disable" }).click();
  await confirm("Disable");
  await expect(theirs.getByRole("heading", { name: "Sign in" })).toBeVisible();
  await theirs.close();

  await page.goto(world.url("/audit"));
  await expect(page.locator("tbody tr").filter({ hasText: "Nia New" })).toHaveText([
    /Disable account/,
    /Change role/,
    /Access refused/,
    /Sign in/,
    /Create account/,
  ]);
});

test("every answer carries the security headers", async ({ request }) => {
  for (const path of ["/sign-in", "/nowhere", "/api/trpc/world.status", "/icon.svg"]) {
    const headers = (await request.get(world.url(path))).headers();
    expect(headers["content-security-policy"], path).toMatch(/script-src 'nonce-[^;]+;.*frame-ancestors 'none'/);
    expect(headers, path).toMatchObject({ "x-content-type-options": "nosniff", "referrer-policy": "same-origin" });
  }
});

test("a write from another site is refused, even with a valid session", async ({ page }) => {
  await world.open(page, "developer");
  const signOutFrom = async (origin: string) =>
    (await page.request.post(world.url("/api/trpc/session.signOut"), { headers: { origin }, data: {} })).status();
  expect(await signOutFrom("https://elsewhere.example.com")).toBe(403);
  expect(await signOutFrom(world.workerUrl)).toBe(403);
  expect(await signOutFrom(new URL(world.url()).origin)).toBe(200);
  await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
});

test("the limit on guesses holds whatever address a request claims", async ({ request }) => {
  const statuses = [];
  for (let attempt = 1; attempt <= 6; attempt++) {
    const claimed = `192.0.2.${attempt}`;
    const headers = { "x-forwarded-for": claimed, "x-real-ip": claimed, "x-sexton-address": claimed };
    const data = { email: STAFF.secondAdmin.email, password: attempt === 6 ? PASSWORD : "not the password" };
    statuses.push((await request.post(world.url("/api/trpc/session.signIn"), { headers, data })).status());
  }
  expect(statuses).toEqual([400, 400, 400, 400, 400, 429]);
});
