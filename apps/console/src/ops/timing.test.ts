import { expect, test } from "vitest";
import { DAY_MS, stretchProblem, withAftermath } from "./timing";

test("an outage of any length can be selected, with the deaths that follow it", () => {
  expect(withAftermath({ fromMs: 1000, toMs: 67_000 })).toEqual({ fromMs: 1000, toMs: 77_000 });
  const long = withAftermath({ fromMs: 0, toMs: 5 * DAY_MS });
  expect([stretchProblem(long), long.toMs]).toEqual([undefined, 5 * DAY_MS + 10_000]);
});
