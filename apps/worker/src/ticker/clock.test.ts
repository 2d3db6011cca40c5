import { expect, test } from "vitest";
import { nextDue } from "./clock.ts";

test("ticks that each begin a little late don't drift", () => {
  let dueAt = 0;
  for (let tick = 0; tick < 1000; tick++) dueAt = nextDue(dueAt, dueAt + 7);
  expect(dueAt).toBe(600_000);
});

test("after a stall the next tick gets a whole 600 ms, and the missed ones are not made up", () => {
  expect(nextDue(600, 5000)).toBe(5600);
});
