import type { Db } from "@sexton/sqlite";
import { beforeEach, expect, test } from "vitest";
import { SignInAttempts } from "./attempts.ts";
import { scratchStaff } from "./scratch.fixture.ts";

let db: Db;
beforeEach(() => {
  db = scratchStaff().db;
});

const admittedOf = (count, attempt) =>
  Array.from({ length: count }, (_, index) => attempt(index)).filter(({ admitted }) => admitted).length;

test("a lock-out lasts five minutes, and spares the same account at another address", () => {
  const attempts = new SignInAttempts(db);
  expect(admittedOf(9, () => attempts.admit("ada", "here", 0))).toBe(5);
  expect(attempts.admit("ada", "there", 0).admitted).toBe(true);
  expect(attempts.admit("ada", "here", 299_000)).toMatchObject({ admitted: false, waitMs: 1000 });
  expect(attempts.admit("ada", "here", 300_000).admitted).toBe(true);
});

test("guesses spread over addresses, or over accounts, are limited too", () => {
  const attempts = new SignInAttempts(db);
  expect(admittedOf(99, (index) => attempts.admit("ada", `address-${index}`, 0))).toBe(25);
  expect(admittedOf(99, (index) => attempts.admit(`account-${index}`, "here", 0))).toBe(30);
});

test("sign-ins that succeed use up nothing", () => {
  const attempts = new SignInAttempts(db);
  for (let count = 0; count < 99; count++) attempts.admit("ada", "here", 0).succeeded();
  expect(admittedOf(9, () => attempts.admit("ada", "here", 0))).toBe(5);
});

test("the counts survive a restart", () => {
  expect(admittedOf(9, () => new SignInAttempts(db).admit("ada", "here", 0))).toBe(5);
});

test("a flood keeps to a bounded number of counts, and lifts no lock-out", () => {
  const attempts = new SignInAttempts(db, 50);
  admittedOf(5, () => attempts.admit("ada", "here", 0));
  admittedOf(200, (index) => attempts.admit(`account-${index}`, `address-${index}`, 1));
  expect(db.$client.prepare("select count(*) from sign_in_attempts").pluck().get()).toBe(50);
  expect(attempts.admit("ada", "here", 2).admitted).toBe(false);
  expect(admittedOf(9, () => attempts.admit("sam", "there", 2))).toBe(5);
});

test("a clock that is put back doesn't lengthen a lock-out", () => {
  const attempts = new SignInAttempts(db);
  admittedOf(5, () => attempts.admit("ada", "here", 86_400_000));
  expect(attempts.admit("ada", "here", 0).admitted).toBe(true);
});
