import type { Page } from "@playwright/test";
import { sexton } from "../harness/index.ts";
import { appCode } from "../tools/authenticator.ts";
import { startProvider } from "../tools/oidc-provider.ts";
import {
  button,
  confirm,
  expect,
  expectNothingCut,
  look,
  PASSWORD,
  STAFF,
  sharedWorld,
  test,
} from "./fixtures/index.ts";

const KIM = { name: "Kim Lee", email: "kim@example.com", email_verified: true };

const env: Record<string, string> = {};
const world = sharedWorld({ run: "console-only", env });

const heading = (page: Page, name: string) => page.getByRole("heading", { name, exact: true });

async function restartWith(settings: Record<string, string>) {
  Object.assign(env, settings);
  await world.console?.stop();
  await world.startConsole();
}

async function signIn(page: Page, email: string, code?: string) {
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill(PASSWORD);
  await button(page, "Sign in").click();
  if (code === undefined) return;
  await page.getByLabel("Code").fill(code);
  await button(page, "Sign in").click();
}

async function enrol(page: Page, name: string) {
  await page.getByLabel("Current password").fill(PASSWORD);
  await button(page, "Continue").click();
  await expect(page.getByRole("img", { name: "QR code" })).toBeVisible();
  await look(page, `${name}-qr`);
  const key = await page.locator("code").innerText();
  const used = appCode(key);
  await page.getByLabel("Code", { exact: true }).fill(used);
  await button(page, "Turn on").click();
  const codes = page.getByRole("list", { name: "Backup codes" }).getByRole("listitem");
  await expect(codes).toHaveCount(10);
  await look(page, `${name}-codes`);
  const backupCodes = await codes.allInnerTexts();
  await button(page, "Done").click();
  return { key, used, backupCodes };
}

test("someone adds a second factor, signs in with it elsewhere, and ends that sign-in", async ({ page, browser }) => {
  await world.open(page, "developer");
  await page.getByRole("button", { name: STAFF.developer.name }).click();
  await page.getByRole("menuitem", { name: "Account and password" }).click();
  await button(page, "Add second factor").click();
  const { key, used } = await enrol(page, "account");
  await expect(page.getByText("10 left")).toBeVisible();

  const elsewhere = await browser.newPage();
  await elsewhere.goto(world.url("/audit"));
  await signIn(elsewhere, STAFF.developer.email, used);
  await expect(elsewhere.getByLabel("Code")).toHaveAccessibleDescription(/has been used/);
  await look(elsewhere, "sign-in-code");
  await elsewhere.getByLabel("Code").fill(appCode(key, 1));
  await button(elsewhere, "Sign in").click();
  await expect(heading(elsewhere, "Audit log")).toBeVisible();

  await page.reload();
  await expect(button(page, "End")).toBeVisible();
  await look(page, "account");
  await expectNothingCut(page);
  await button(page, "End").click();
  await expect(heading(elsewhere, "Sign in")).toBeVisible();
  await elsewhere.close();

  await button(page, "Change password").click();
  await page.getByLabel("Current password").fill(PASSWORD);
  await page.getByLabel("New password").fill("another long password");
  await button(page.getByRole("dialog"), "Change password").click();
  await expect(page.getByText("Your password has been changed.")).toBeVisible();
});

test("an admin requires a second factor of a role, and resets one", async ({ page, browser }) => {
  const sam = await browser.newPage();
  await world.open(sam, "support", "/audit");
  await world.open(page, "admin", "/staff");
  await button(page, "Require a second factor").click();
  await page.getByRole("checkbox", { name: "support" }).check();
  await look(page, "require-second-factor");
  await confirm(page, "Save", "They restore items");

  await expect(heading(sam, "Add a second factor")).toBeVisible();
  expect((await sam.request.get(world.url("/api/audit.csv"))).status()).toBe(401);
  const { backupCodes } = await enrol(sam, "required");
  await expect(heading(sam, "Audit log")).toBeVisible();
  await sam.context().clearCookies();
  await signIn(sam, STAFF.support.email, backupCodes[0]);
  await expect(heading(sam, "Audit log")).toBeVisible();

  await page.reload();
  const reset = button(page.getByRole("row").filter({ hasText: STAFF.support.name }), "Reset second factor");
  await expect(reset).toBeVisible();
  await look(page, "staff-second-factors");
  await expectNothingCut(page);
  await reset.click();
  await confirm(page, "Reset second factor", "Lost phone");
  await signIn(sam, STAFF.support.email);
  await expect(heading(sam, "Add a second factor")).toBeVisible();
  await button(sam, "Sign out").click();
  await expect(heading(sam, "Sign in")).toBeVisible();
  await sam.close();
});

test.describe("single sign-on", () => {
  let provider: Awaited<ReturnType<typeof startProvider>>;
  // By another name than the provider's, so that the browser takes them for two sites.
  const url = (path: string) => world.url(path).replace("127.0.0.1", "localhost");
  const leave = (page: Page) => button(page, "Continue with Studio ID").click();
  const alert = (page: Page) => page.getByRole("main").getByRole("alert");

  test.beforeAll(async () => {
    provider = await startProvider(url(""));
  });
  test.afterAll(() => provider.stop());

  async function signOn(page: Page, groups: string[]) {
    provider.people.kim = { ...KIM, groups };
    await page.goto(url("/staff"));
    await leave(page);
    await page.getByLabel("Login").fill("kim");
    await button(page, "Log in").click();
  }

  test("waits for a provider that is down, gives the groups' role, and takes it away", async ({ page, browser }) => {
    await provider.stop();
    await restartWith({ ...provider.env, SEXTON_OIDC_NAME: "Studio ID", SEXTON_OIDC_ROLES: "ops=admin,desk=support" });
    await expect.poll(() => world.console?.output()).toContain("Single sign-on won't work for now");
    await page.goto(url("/"));
    await leave(page);
    await expect(alert(page)).toContainText("didn't answer");
    await look(page, "sso-down");
    await provider.start();

    await signOn(page, ["ops"]);
    await expect(page.getByRole("row").filter({ hasText: KIM.name })).toContainText(/Single sign-on.*admin/);
    await look(page, "staff-sso");

    const [demoted, removed] = [await browser.newPage(), await browser.newPage()];
    await signOn(demoted, ["desk"]);
    await expect(demoted.getByText("This needs the admin role, and yours is support.")).toBeVisible();
    await expect(page.getByRole("button", { name: KIM.name })).toContainText("support");
    await signOn(removed, []);
    await expect(alert(removed)).toContainText("None of your groups has a role");
    await expect(heading(page, "Sign in")).toBeVisible();
    await Promise.all([demoted.close(), removed.close()]);

    for (const path of ["get-session", "sign-in/email", "sign-up/email", "two-factor/disable", "callback/other"]) {
      expect((await page.request.get(url(`/api/auth/${path}`))).status(), path).toBe(404);
    }
  });

  test("can be the only way in, but for a link from the command line", async ({ page }) => {
    await restartWith({ SEXTON_PASSWORD_SIGN_IN: "false" });
    await page.goto(url("/"));
    await expect(button(page, "Continue with Studio ID")).toBeVisible();
    await expect(page.getByLabel("Password")).toHaveCount(0);
    await look(page, "sso-only");

    const { stdout } = await sexton([
      "staff",
      "sign-in-link",
      STAFF.admin.email,
      "--url",
      url(""),
      "--data",
      world.dataDir,
    ]);
    await page.goto(String(stdout.match(/http\S+/)));
    await look(page, "sign-in-link");
    await button(page, "Sign in").click();
    await expect(page.getByRole("button", { name: STAFF.admin.name })).toBeVisible();
  });
});
