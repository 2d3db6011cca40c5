import { expect, test } from "vitest";
import { RateLimit } from "./limits";

test("each name has its own turns, and being refused doesn't put off the next ones", () => {
  const limit = new RateLimit(2, 1000);
  expect([0, 100, 200, 999].map((nowMs) => limit.take("a", nowMs))).toEqual([0, 0, 800, 1]);
  expect(limit.take("b", 999)).toBe(0);
  expect([1000, 1001, 1002].map((nowMs) => limit.take("a", nowMs))).toEqual([0, 0, 998]);
});
