import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Db } from "@sexton/sqlite";
import { dataFiles } from "@sexton/sqlite";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import {
  addFirstAdmin,
  addMember,
  appendStaffAudit,
  createStaffDb,
  issueSetupToken,
  listMembers,
  newMemberSchema,
  setDisabled,
  setPassword,
  setRole,
  setWorlds,
  verifyStaffAudit,
} from "./index.ts";
import { StaffAuth, TooManyAttempts } from "./sign-in/index.ts";

const by = { actor: "Tester" };
const ada = { name: "Ada", email: "ada@example.com", role: "admin", password: "a long test password" };
const sam = { ...ada, name: "Sam", email: "sam@example.com", role: "support" };
const visitor = { headers: new Headers(), address: "192.0.2.1" };

let dataDir: string;
let db: Db;
beforeEach(() => {
  dataDir = mkdtempSync(join(tmpdir(), "sexton-staff-"));
  db = createStaffDb(dataDir);
});
afterEach(() => {
  db.$client.close();
  rmSync(dataDir, { recursive: true });
});

const auditRows = (action) => db.$client.prepare("select * from audit where action = ? order by id").all(action);

describe("accounts", () => {
  test("only the owner can read the staff file", () => {
    for (const suffix of ["", "-wal"]) expect(statSync(dataFiles(dataDir).staff + suffix).mode & 0o077).toBe(0);
  });

  test("no two members share a name, in any case, so an actor is one person", async () => {
    await addMember(db, { ...ada, name: "Åsa" }, by);
    await expect(addMember(db, { ...sam, name: "åSA" }, by)).rejects.toMatchObject({ field: "name" });
  });

  test.each(["(command line)", "*", "A\u200bda", " ", "\u3164", "\uffa0", "Ada\u115f", "Ada\u2800"])(
    "%j can't be a member's name",
    (name) => {
      expect(newMemberSchema.safeParse({ ...ada, name }).success).toBe(false);
    },
  );

  test("a role's worlds are audited as they change, and one admin always has them all", async () => {
    await Promise.all([addMember(db, ada, by), addMember(db, { ...sam, role: "admin", worlds: ["b"] }, by)]);
    expect(() => setWorlds(db, ada.email, ["a"], by)).toThrow("only admin of every world");
    for (const worlds of [["b", "a", "b"], ["a", "b"], null]) setWorlds(db, sam.email, worlds, by);
    setWorlds(db, ada.email, ["a"], by);
    expect(auditRows("account.setWorlds").map(({ details }) => JSON.parse(details).to)).toEqual([
      ["a", "b"],
      null,
      ["a"],
    ]);
  });

  test("the last admin can be neither demoted nor disabled", async () => {
    await Promise.all([addMember(db, ada, by), addMember(db, sam, by)]);
    expect(() => setRole(db, ada.email, "viewer", by)).toThrow("only admin");
    expect(() => setDisabled(db, ada.email, true, by)).toThrow("only admin");
    setRole(db, sam.email, "admin", by);
    setDisabled(db, ada.email, true, by);
    expect(listMembers(db)).toMatchObject([
      { name: "Sam", role: "admin" },
      { name: "Ada", disabled: true },
    ]);
  });

  test("of two racing uses of a set-up link, one wins, and no more links are issued", async () => {
    const token = issueSetupToken(db);
    await Promise.allSettled([addFirstAdmin(db, token, ada), addFirstAdmin(db, token, sam)]);
    expect(listMembers(db)).toHaveLength(1);
    expect(issueSetupToken(db)).toBeUndefined();
  });
});

describe("sign-in", () => {
  async function signedIn(auth) {
    const cookies = await auth.signIn(sam.email, sam.password, visitor);
    return new Headers({ cookie: cookies.map((cookie) => cookie.split(";")[0]).join("; ") });
  }
  beforeEach(() => addMember(db, sam, by));

  test("the cookie is hidden from scripts, and is Secure just when the public address is https", async () => {
    const [plain] = await new StaffAuth(db).signIn(" SAM@example.com ", sam.password, visitor);
    expect(plain).toMatch(/HttpOnly; SameSite=Lax/);
    expect(plain).not.toContain("Secure");
    const behindTls = new StaffAuth(db, "https://console.example.com");
    expect((await behindTls.signIn(sam.email, sam.password, visitor))[0]).toMatch(/^__Secure-.*; Secure/);
    expect(await behindTls.session(await signedIn(behindTls))).toMatchObject({ member: { name: "Sam" } });
  });

  test("a session outlasts a restart, but not a password reset", async () => {
    const headers = await signedIn(new StaffAuth(db));
    const restarted = new StaffAuth(db);
    expect(await restarted.session(headers)).not.toBeNull();
    await setPassword(db, { email: sam.email, password: "another long password" }, by);
    expect(await restarted.session(headers)).toBeNull();
  });

  test("a disabled account can't sign in, and enabling it revives no session", async () => {
    const auth = new StaffAuth(db);
    const headers = await signedIn(auth);
    setDisabled(db, sam.email, true, by);
    await expect(signedIn(auth)).rejects.toThrow("disabled");
    setDisabled(db, sam.email, false, by);
    expect(await auth.session(headers)).toBeNull();
  });

  test("changing one's password needs the current one, and ends only the other sessions", async () => {
    const auth = new StaffAuth(db);
    const [here, elsewhere] = [await signedIn(auth), await signedIn(auth)];
    const change = async (current) =>
      auth.changePassword(await auth.session(here), { current, password: "another long password" }, visitor);
    await expect(change("a guess")).rejects.toMatchObject({ field: "current" });
    await change(sam.password);
    expect(await auth.session(here)).not.toBeNull();
    expect(await auth.session(elsewhere)).toBeNull();
  });

  test("guesses sent all at once are limited, and the lock-out is audited once", async () => {
    const auth = new StaffAuth(db);
    const guesses = await Promise.allSettled(
      Array.from({ length: 20 }, () => auth.signIn(sam.email, "a guess", visitor)),
    );
    expect(guesses.filter(({ reason }) => reason instanceof TooManyAttempts)).toHaveLength(15);
    const failures = auditRows("auth.signIn").map((row) => row.failure_reason);
    expect(failures.sort()).toEqual(["rate_limited", ...Array(5).fill("wrong_password")]);
  });

  test("a password reset lifts a lock-out, even when another process makes it", async () => {
    const kim = { ...sam, name: "Kim", email: "kim@example.com" };
    await addMember(db, kim, by);
    const auth = new StaffAuth(db);
    await Promise.allSettled(Array.from({ length: 5 }, () => auth.signIn(kim.email, "a guess", visitor)));
    await expect(auth.signIn(kim.email, kim.password, visitor)).rejects.toThrow(TooManyAttempts);

    const another = createStaffDb(dataDir);
    await setPassword(another, { email: kim.email, password: "a new long password" }, by);
    another.$client.close();
    expect(await auth.signIn(kim.email, "a new long password", visitor)).not.toEqual([]);
  });

  test("what was typed for an unknown account is not kept", async () => {
    await expect(new StaffAuth(db).signIn("my secret", "x", visitor)).rejects.toThrow("email or password is wrong");
    expect(auditRows("auth.signIn")).toMatchObject([{ failure_reason: "unknown_account" }]);
    expect(JSON.stringify(auditRows("auth.signIn"))).not.toContain("secret");
  });
});

describe("the audit chain", () => {
  beforeEach(() => {
    for (const reason of ["first", "half of \ud83d a pair\0", "third"])
      appendStaffAudit(db, { action: "note.add", reason, details: { reason } });
  });

  test("verifies, whatever text it was given", () => {
    expect(verifyStaffAudit(dataDir)).toEqual({ rows: 3, problems: [] });
  });

  test.each([
    ["update audit set actor = 'Someone' where id = 2", "row 2 was changed"],
    ["delete from audit where id = 2", "between 1 and 3 are missing"],
    ["delete from audit where id = 3", "not the row that the chain ended with"],
  ])("shows `%s`", (statement, problem) => {
    db.$client.exec(statement);
    expect(verifyStaffAudit(dataDir).problems).toEqual([expect.stringContaining(problem)]);
  });
});
