import {
  addMember,
  findMember,
  issueSetupToken,
  issueSignInToken,
  listMembers,
  setDisabled,
  setPassword,
  unlinkSingleSignOn,
  verifyStaff,
} from "@sexton/staff";
import { afterAll, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { respondToCallback } from "../../apps/console/src/access/callback.ts";
import { PASSWORD } from "../../apps/console/src/frame/testing.ts";
import { readSettings } from "../../apps/console/src/server/settings.ts";
import { startProvider } from "../tools/oidc-provider.ts";
import { auditOf, browserOf, consoleWith, failuresOf } from "./browser.ts";

// Nothing is sent there: the callback is called in this process.
const PUBLIC_URL = "https://console.example.com";
const ROLES = "everyone=viewer, desk=support, ops=admin";
const by = { actor: "Tester" };
const KIM = { name: "Kim Lee", email: "Kim@Example.com", email_verified: true, groups: ["everyone", "desk"] };
const LOCAL_KIM = { name: "Kim", email: "kim@example.com", role: "admin", password: PASSWORD };

const provider = await startProvider(PUBLIC_URL);
const log = vi.spyOn(console, "error").mockImplementation(() => {});
const logged = () => log.mock.calls.join("\n");
beforeEach(() => {
  log.mockClear();
  provider.failing.clear();
});
afterAll(() => provider.stop());

const open = (env = {}) => consoleWith({ ...provider.env, SEXTON_OIDC_ROLES: ROLES, ...env });

async function returnTo(browser, url) {
  const { headers } = await respondToCallback(await browser.context(), new Request(url));
  browser.setCookies(headers.getSetCookie());
  const location = headers.get("location");
  return { ...browser, location, problem: new URL(location, PUBLIC_URL).searchParams.get("problem") };
}

async function leave(app, login = "kim", claims = KIM, { at = provider, destination = "/audit?outcome=failed" } = {}) {
  at.people[login] = claims;
  const browser = browserOf(app);
  return [browser, await at.visit(await browser.api.session.beginSingleSignOn({ destination }), login)];
}

const signOn = async (...args) => returnTo(...(await leave(...args)));

describe("groups", () => {
  test("a first sign-in makes the account, returns to the page, lasts 12 hours and keeps no token", async () => {
    const app = open();
    const kim = await signOn(app);
    expect(kim.location).toBe("/audit?outcome=failed");
    expect(await kim.member()).toMatchObject({ name: "Kim Lee", email: "kim@example.com", role: "support" });
    const [{ method, startedMs, endsMs }] = (await kim.api.session.account()).signIns;
    expect([method, Math.round((endsMs - startedMs) / 3_600_000)]).toEqual(["oidc", 12]);
    expect(auditOf(app).map((row) => row.action)).toEqual(["account.create", "account.link", "auth.signIn"]);
    const kept = "select count(*) from credentials where coalesce(access_token, id_token, password) is not null";
    expect(app.staffDb.$client.prepare(kept).pluck().get()).toBe(0);
    expect(verifyStaff(app.settings.dataDir).problems).toEqual([]);
  });

  test("are read at each sign-in, even the last admin's, and with none every session ends", async () => {
    const app = open();
    const first = await signOn(app, "kim", { ...KIM, groups: "ops" });
    expect(await first.member()).toMatchObject({ role: "admin" });
    await signOn(app, "kim", { ...KIM, groups: ["everyone"] });
    expect(await first.member()).toMatchObject({ role: "viewer" });

    await setPassword(app.staffDb, LOCAL_KIM, by);
    const second = await signOn(app);
    const refused = await signOn(app, "kim", { ...KIM, groups: "not ops" });
    expect(refused.location).toBe("/sign-in?problem=no_group&next=%2Faudit%3Foutcome%3Dfailed");
    expect([await second.member(), await refused.member()]).toEqual([undefined, undefined]);
    await expect(refused.api.session.signIn(LOCAL_KIM)).rejects.toThrow("wrong");
    expect(listMembers(app.staffDb)).toMatchObject([{ lapsed: true }]);
    expect(await (await signOn(app)).member()).toMatchObject({ role: "support", lapsed: false });
  });

  test("someone with no group, or no email, gets no account", async () => {
    const app = open();
    expect((await signOn(app, "kim", { ...KIM, groups: undefined })).problem).toBe("no_group");
    expect((await signOn(app, "kim", { ...KIM, email: undefined })).problem).toBe("no_email");
    expect([listMembers(app.staffDb), failuresOf(app)]).toEqual([[], ["no_group", "no_email"]]);
  });

  test("may be nested in the ID token, have LDAP's names, and give worlds", async () => {
    const at = await startProvider(PUBLIC_URL, { inIdToken: true });
    onTestFinished(() => at.stop());
    const app = open({
      ...at.env,
      SEXTON_OIDC_ISSUER: `${at.env.SEXTON_OIDC_ISSUER}/`,
      SEXTON_OIDC_GROUPS_CLAIM: "realm_access.roles",
      SEXTON_OIDC_ROLES: "all=viewer; CN=eu,OU=x=Support@birch+alder;\r\n us = support@cedar\n",
    });
    const memberWith = async (...roles) =>
      (await signOn(app, "kim", { ...KIM, realm_access: { roles } }, { at })).member();
    expect(await memberWith("all", "CN=eu,OU=x", "us")).toMatchObject({
      role: "support",
      worlds: ["alder", "birch", "cedar"],
    });
    expect(await memberWith("all")).toMatchObject({ role: "viewer", worlds: null });
  });

  test("that can't be read are not taken for none", async () => {
    const app = open();
    const kim = await signOn(app);
    provider.failing.add("/me");
    expect((await signOn(app)).problem).toBe("provider_down");
    expect(await kim.member()).toMatchObject({ lapsed: false });
  });
});

describe("accounts", () => {
  test("linking needs a verified email, keeps the name and the worlds, and retires the password", async () => {
    const app = open();
    await addMember(app.staffDb, { ...LOCAL_KIM, worlds: ["alder"] }, by);
    const before = browserOf(app);
    await before.api.session.signIn(LOCAL_KIM);
    for (const email_verified of [false, "false", undefined]) {
      expect((await signOn(app, "kim", { ...KIM, email_verified })).problem).toBe("email_not_verified");
    }
    expect(await before.member()).toMatchObject({ role: "admin", hasSingleSignOn: false });

    expect(await (await signOn(app)).member()).toMatchObject({ name: "Kim", role: "support", worlds: ["alder"] });
    expect(await before.member()).toBeUndefined();
    await expect(before.api.session.signIn(LOCAL_KIM)).rejects.toThrow("wrong");
    const admin = await app.callerFor("admin");
    await expect(admin.staff.resetPassword({ ...LOCAL_KIM, reason: "A test" })).rejects.toThrow("uses single sign-on");
  });

  test("follow the provider's subject, not the email, until they are unlinked", async () => {
    const app = open();
    const { id } = await (await signOn(app)).member();
    expect(await (await signOn(app, "kim", { ...KIM, email: "new@example.com" })).member()).toMatchObject({ id });
    expect((await signOn(app, "successor")).problem).toBe("email_taken");
    unlinkSingleSignOn(app.staffDb, KIM.email, by);
    expect(await (await signOn(app, "successor")).member()).toMatchObject({ id });
  });

  test("that are disabled stay out, linked or not", async () => {
    const app = open();
    await addMember(app.staffDb, { ...LOCAL_KIM, role: "viewer" }, by);
    for (const isLinked of [false, true]) {
      setDisabled(app.staffDb, KIM.email, true, by);
      expect((await signOn(app)).problem).toBe("account_disabled");
      expect(findMember(app.staffDb, KIM.email).hasSingleSignOn).toBe(isLinked);
      setDisabled(app.staffDb, KIM.email, false, by);
      expect((await signOn(app)).problem).toBeNull();
    }
  });

  test("get names that are unique, and that pass for no key or command line", async () => {
    const app = open();
    const names = [];
    for (const [index, name] of ["Kim", "k\u200bim", "(command line)", "***", "x".repeat(200)].entries()) {
      const person = await signOn(app, `p${index}`, { ...KIM, name, email: `p${index}@example.com` });
      names.push((await person.member()).name);
    }
    expect(names).toEqual(["Kim", "kim 2", "command line", "p3", "x".repeat(58)]);
  });
});

describe("the way back from the provider", () => {
  test("works once, in the browser that left, and leads to no other site", async () => {
    const app = open();
    const [browser, url] = await leave(app, "kim", KIM, { destination: "//example.com" });
    const copy = browserOf(app, new Map(browser.cookies));
    const [another] = await leave(app);
    expect((await returnTo(browserOf(app), url)).problem).toBe("expired");
    expect((await returnTo(another, url)).problem).toBe("expired");
    expect((await returnTo(browser, url)).location).toBe("/");
    expect((await returnTo(copy, url)).problem).toBe("answer_rejected");
    for (const secret of ["code", "state"].map((name) => new URL(url).searchParams.get(name))) {
      expect(logged() + JSON.stringify(auditOf(app))).not.toContain(secret);
    }
  });

  test("with nothing in it is audited only a few times", async () => {
    const app = open();
    for (let count = 0; count < 8; count++) await returnTo(browserOf(app), `${PUBLIC_URL}/api/auth/callback/oidc`);
    expect(failuresOf(app)).toEqual(Array(5).fill("expired"));
  });

  test("tells a refusal from a wrong secret, whose cause is logged without it", async () => {
    expect((await signOn(open(), "nobody", null)).problem).toBe("provider_refused");
    expect((await signOn(open({ SEXTON_OIDC_CLIENT_SECRET: "mistyped" }))).problem).toBe("answer_rejected");
    expect(logged()).toContain("invalid_client");
    expect(logged()).not.toContain("mistyped");
  });

  test("lets nobody in whose ID token can't be verified", async () => {
    provider.failing.add("/jwks");
    const app = open();
    expect((await signOn(app)).problem).toBe("answer_rejected");
    expect(listMembers(app.staffDb)).toEqual([]);
  });
});

test("a provider that is down stops only single sign-on, and only until it is back", async () => {
  const app = open();
  const [kim, halfway] = [await signOn(app), await leave(app)];
  await provider.stop();
  try {
    const restarted = open({ SEXTON_DATA: app.settings.dataDir });
    expect(await browserOf(restarted, kim.cookies).member()).toBeDefined();
    await restarted.callerFor("viewer");
    await expect(signOn(restarted)).rejects.toThrow("The sign-in provider didn't answer");
    expect((await returnTo(...halfway)).problem).toBe("provider_down");
    expect(logged()).toContain("ECONNREFUSED");
  } finally {
    await provider.start();
  }
  expect((await signOn(app)).problem).toBeNull();
});

test("with passwords off none works anywhere, and a link from the command line signs in once", async () => {
  const before = open();
  const token = issueSetupToken(before.staffDb);
  const sam = { ...LOCAL_KIM, name: "Sam", email: "sam@example.com", role: "viewer" };
  await addMember(before.staffDb, sam, by);
  const old = browserOf(before);
  await old.api.session.signIn(sam);

  const app = open({ SEXTON_DATA: before.settings.dataDir, SEXTON_PASSWORD_SIGN_IN: "off" });
  const browser = browserOf(app, old.cookies);
  expect([await browser.member(), await old.member()]).toEqual([undefined, undefined]);
  await expect(browser.api.session.signIn(sam)).rejects.toThrow("turned off");
  await expect(browser.api.session.setUp({ ...LOCAL_KIM, token })).rejects.toThrow("turned off");
  const { staff } = (await signOn(app, "kim", { ...KIM, groups: ["ops"] })).api;
  await expect(staff.resetPassword({ ...sam, reason: "A test" })).rejects.toThrow("turned off");
  await expect(staff.add({ ...sam, name: "New", email: "new@example.com", reason: "A test" })).rejects.toThrow(
    "turned off",
  );

  const link = { token: issueSignInToken(app.staffDb, sam.email, by) };
  await browser.api.session.signInByLink(link);
  expect(await browser.member()).toMatchObject({ name: "Sam" });
  await expect(browser.api.session.signInByLink(link)).rejects.toThrow("has been used");
  await expect(browser.api.session.changePassword({ current: PASSWORD, password: PASSWORD })).rejects.toThrow(
    "turned off",
  );
  expect(JSON.stringify(auditOf(app))).not.toContain(link.token);
});

test("a role's need of a second factor is not asked of single sign-on", async () => {
  const kim = await signOn(open(), "kim", { ...KIM, groups: ["ops"] });
  await kim.api.staff.requireSecondFactor({ roles: ["admin"], reason: "A test" });
  expect(await kim.member()).toBeDefined();
});

test.each([
  [{ SEXTON_OIDC_ROLES: "" }, "also needs SEXTON_OIDC_ROLES"],
  [{ SEXTON_PUBLIC_URL: "" }, "also needs SEXTON_PUBLIC_URL"],
  [{ SEXTON_OIDC_ROLES: "a=admn,b=viewer" }, 'SEXTON_OIDC_ROLES has "a=admn"'],
  [{ SEXTON_OIDC_ROLES: "a=admin@" }, 'SEXTON_OIDC_ROLES has "a=admin@"'],
  [{ SEXTON_OIDC_ROLES: "a=viewer,b=admin;c=viewer" }, "mixes"],
  [
    { SEXTON_OIDC_ROLES: "", SEXTON_OIDC_ISSUER: "", SEXTON_OIDC_CLIENT_ID: "", SEXTON_PASSWORD_SIGN_IN: "false" },
    "nobody could",
  ],
])("the settings %j are refused by name", (env, message) => {
  expect(() => readSettings({ SEXTON_DATA: "data", ...provider.env, SEXTON_OIDC_ROLES: ROLES, ...env })).toThrow(
    message,
  );
});
