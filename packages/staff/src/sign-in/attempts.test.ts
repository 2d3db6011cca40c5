import { expect, test } from "vitest";
import { SignInAttempts } from "./attempts.ts";

const admittedOf = (count, attempt) =>
  Array.from({ length: count }, (_, index) => attempt(index)).filter(({ admitted }) => admitted).length;

test("a lock-out lasts five minutes, and spares the same account at another address", () => {
  const attempts = new SignInAttempts();
  expect(admittedOf(9, () => attempts.admit("ada", "here", 0))).toBe(5);
  expect(attempts.admit("ada", "there", 0).admitted).toBe(true);
  expect(attempts.admit("ada", "here", 299_000)).toMatchObject({ admitted: false, waitMs: 1000 });
  expect(attempts.admit("ada", "here", 300_000).admitted).toBe(true);
});

test("guesses spread over addresses, or over accounts, are limited too", () => {
  const attempts = new SignInAttempts();
  expect(admittedOf(99, (index) => attempts.admit("ada", `address-${index}`, 0))).toBe(25);
  expect(admittedOf(99, (index) => attempts.admit(`account-${index}`, "here", 0))).toBe(30);
});

test("sign-ins that succeed use up nothing", () => {
  const attempts = new SignInAttempts();
  for (let count = 0; count < 99; count++) attempts.admit("ada", "here", 0).succeeded();
  expect(admittedOf(9, () => attempts.admit("ada", "here", 0))).toBe(5);
});
