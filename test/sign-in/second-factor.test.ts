import { join } from "node:path";
import { addMember, adoptRestoredStaff, copyStaffFile, issueSignInToken, setDisabled } from "@sexton/staff";
import { importStaff } from "@sexton/staff/import";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { appRouter } from "../../apps/console/src/frame/root-router.ts";
import { PASSWORD } from "../../apps/console/src/frame/testing.ts";
import { fleetDownload } from "../../apps/console/src/server/download.ts";
import { scratchDir, sexton } from "../harness/index.ts";
import { appCode } from "../tools/authenticator.ts";
import { auditOf, browserOf, consoleWith, failuresOf } from "./browser.ts";

const by = { actor: "Tester" };
const SAM = { name: "Sam", email: "sam@example.com", role: "support", password: PASSWORD };
const current = { current: PASSWORD };

beforeEach(() => void vi.useFakeTimers({ toFake: ["Date"] }));
afterEach(() => void vi.useRealTimers());
const passMinutes = (minutes) => vi.setSystemTime(Date.now() + minutes * 60_000);

async function signIn(app, code, password = PASSWORD) {
  const browser = browserOf(app);
  await browser.api.session.signIn({ email: SAM.email, password, code });
  return browser;
}

async function enrol({ api }) {
  const key = new URL(await api.session.beginSecondFactor(current)).searchParams.get("secret");
  return { key, backupCodes: await api.session.confirmSecondFactor({ code: appCode(key) }) };
}

async function withSam() {
  const app = consoleWith();
  await addMember(app.staffDb, SAM, by);
  return { app, sam: await signIn(app) };
}

async function withEnrolledSam() {
  const { app, sam } = await withSam();
  return { app, sam, ...(await enrol(sam)) };
}

test("enrolling takes the password and a code, counts only then, and ends the other sign-ins", async () => {
  const { app, sam } = await withSam();
  await expect(sam.api.session.confirmSecondFactor({ code: "123456" })).rejects.toThrow("Start it again");
  await expect(sam.api.session.beginSecondFactor({ current: "a guess" })).rejects.toThrow("isn't your current");
  await sam.api.session.beginSecondFactor(current);
  await expect(sam.api.session.confirmSecondFactor({ code: "12345" })).rejects.toThrow("wrong");
  const elsewhere = await signIn(app);

  const { key, backupCodes } = await enrol(sam);
  expect(await elsewhere.member()).toBeUndefined();
  expect(await sam.api.session.account()).toMatchObject({ secondFactor: { isOn: true, backupCodesLeft: 10 } });
  await expect(sam.api.session.beginSecondFactor(current)).rejects.toThrow("already");
  await expect(signIn(app)).rejects.toThrow("Give the code");
  await expect(signIn(app, appCode(key, 1), "a guess")).rejects.toThrow("password is wrong");
  expect((await sam.api.session.account()).signIns).toHaveLength(1);
  await signIn(app, backupCodes[0]);
  for (const secret of [key, PASSWORD, ...backupCodes.map((code) => code.slice(6))]) {
    expect(JSON.stringify(auditOf(app))).not.toContain(secret);
  }
});

test("a code works once, however it is typed, even in a race or after a restart", async () => {
  const { app, key, backupCodes } = await withEnrolledSam();
  await expect(signIn(app, appCode(key))).rejects.toThrow("has been used");
  for (const code of [appCode(key, 1), backupCodes[0]]) {
    passMinutes(code === backupCodes[0] ? 6 : 0);
    const spaced = ` ${code.slice(0, 3)} ${code.slice(3)}`.toUpperCase();
    const race = await Promise.allSettled([signIn(app, spaced), signIn(app, spaced)]);
    expect(race.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
    await expect(signIn(consoleWith({ SEXTON_DATA: app.settings.dataDir }), code)).rejects.toThrow("That code");
  }
  await expect(signIn(app, appCode(key, -3))).rejects.toThrow("out of date");
});

test("guesses at a code are limited, and a right password doesn't earn more", async () => {
  const { app, key } = await withEnrolledSam();
  for (let round = 0; round < 2; round++) {
    await expect(signIn(app)).rejects.toThrow("Give the code");
    await Promise.allSettled(Array.from({ length: 8 }, (_, index) => signIn(app, `0${index}`)));
    await expect(signIn(app, appCode(key, 1))).rejects.toThrow("Too many");
    passMinutes(5);
  }
  expect(failuresOf(app).filter((reason) => reason === "wrong_code")).toHaveLength(10);
  await expect(signIn(app, appCode(key))).rejects.toThrow("15 minutes");
  passMinutes(11);
  expect(await (await signIn(app, appCode(key))).member()).toBeDefined();
});

test("new backup codes replace the old, and removal takes the password", async () => {
  const { app, sam, backupCodes } = await withEnrolledSam();
  const [fresh] = await sam.api.session.replaceBackupCodes(current);
  await expect(signIn(app, backupCodes[0])).rejects.toThrow("wrong");
  await signIn(app, fresh);
  await expect(sam.api.session.removeSecondFactor({ current: "a guess" })).rejects.toThrow("isn't your current");
  await sam.api.session.removeSecondFactor(current);
  expect(await (await signIn(app)).member()).toMatchObject({ hasSecondFactor: false });
});

test("someone who must enrol can do no more than a stranger, but enrol and sign out", async () => {
  const app = consoleWith();
  await addMember(app.staffDb, { ...SAM, role: "admin" }, by);
  const [sam, viewer] = [await signIn(app), await app.callerFor("viewer")];
  await sam.api.staff.requireSecondFactor({ roles: ["admin"], reason: "A test" });
  await viewer.world.status();

  const isOpen = (caller, path) =>
    path
      .split(".")
      .reduce((router, name) => router[name], caller)()
      .then(
        () => true,
        ({ code }) => code !== "UNAUTHORIZED",
      );
  const open = [];
  for (const path of Object.keys(appRouter._def.procedures).filter((path) => path !== "session.signOut")) {
    if ((await isOpen(sam.api, path)) && !(await isOpen(app.anonymous, path))) open.push(path);
  }
  expect(open).toEqual(["session.beginSecondFactor", "session.confirmSecondFactor"]);
  const download = async () =>
    (await fleetDownload(await sam.context(), "read", "test", () => new Response("rows"))).text();
  expect(await download()).toContain("needs a second factor");
  await (await signIn(app)).api.session.signOut();

  await enrol(sam);
  expect(await download()).toBe("rows");
  await sam.api.session.removeSecondFactor(current);
  expect(await download()).toContain("needs a second factor");
});

test("an admin's reset signs the account out, and lifts its lock-out", async () => {
  const { app, sam } = await withEnrolledSam();
  await Promise.allSettled(Array.from({ length: 5 }, (_, index) => signIn(app, `0${index}`)));
  await (await app.callerFor("admin", "Ada")).staff.resetSecondFactor({ email: SAM.email, reason: "Lost phone" });
  expect(auditOf(app).at(-1)).toMatchObject({ action: "account.resetSecondFactor", actor: "Ada" });
  expect(await sam.member()).toBeUndefined();
  expect(await (await signIn(app)).member()).toBeDefined();
});

test("a second factor still works after a restore and after an import", async () => {
  const { app, key, backupCodes } = await withEnrolledSam();
  const [restored, imported] = [scratchDir(), scratchDir()];
  copyStaffFile(app.staffDb.$client.name, join(restored, "staff.sqlite"));
  adoptRestoredStaff(join(restored, "staff.sqlite"));
  importStaff(app.settings.dataDir, imported, { ...by, worldId: "alder" });
  for (const SEXTON_DATA of [restored, imported]) {
    const moved = consoleWith({ SEXTON_DATA });
    await expect(signIn(moved)).rejects.toThrow("Give the code");
    for (const code of [appCode(key, 1), backupCodes[0]])
      expect(await (await signIn(moved, code)).member()).toBeDefined();
  }
});

test("people see and end their own sign-ins, and nobody else's", async () => {
  const { app, sam } = await withSam();
  const [second, third, ada] = [await signIn(app), await signIn(app), await app.callerFor("admin")];
  const { sessionId: id } = (await second.context()).session;
  expect(await ada.session.endOthers({ id })).toBe(0);
  expect((await sam.api.session.account()).signIns.map(({ isCurrent }) => isCurrent).sort()).toEqual([
    false,
    false,
    true,
  ]);
  await sam.api.session.endOthers({ id });
  expect([await second.member(), (await third.member()).name]).toEqual([undefined, "Sam"]);
  await sam.api.session.endOthers({});
  expect([await third.member(), (await sam.member()).name]).toEqual([undefined, "Sam"]);
});

test("a sign-in link ends after 15 minutes, or when the account is disabled", async () => {
  const { app } = await withSam();
  const use = (token) => browserOf(app).api.session.signInByLink({ token });
  const old = issueSignInToken(app.staffDb, SAM.email, by);
  passMinutes(15);
  await expect(use(old)).rejects.toThrow("too old");
  const token = issueSignInToken(app.staffDb, SAM.email, by);
  for (const disabled of [true, false]) setDisabled(app.staffDb, SAM.email, disabled, by);
  await expect(use(token)).rejects.toThrow("has been used");
});

test("`sexton staff` requires and resets a second factor, and makes a link that needs none", async () => {
  vi.useRealTimers();
  const { app } = await withEnrolledSam();
  const staff = async (...args) =>
    JSON.parse((await sexton(["staff", ...args, "--json", "--data", app.settings.dataDir])).stdout);
  expect(await staff("require-second-factor", "admin,support")).toEqual({ roles: ["support", "admin"] });
  await staff("reset-second-factor", SAM.email);
  expect((await (await signIn(app)).context()).enrolling).not.toBeNull();

  const { link } = await staff("sign-in-link", SAM.email, "--url", "https://console.example.com/");
  const browser = browserOf(app);
  await browser.api.session.signInByLink({ token: link.replace("https://console.example.com/sign-in?token=", "") });
  expect(await browser.member()).toMatchObject({ name: "Sam" });
});
