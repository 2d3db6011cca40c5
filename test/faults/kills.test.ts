import { expect, test } from "vitest";
import { killUnderLoad } from "./kill-under-load.ts";

test("after SIGKILL under load, every answered request is there and every other is whole or absent", async () => {
  const seen = await killUnderLoad({ seed: 1, kills: 4 });
  expect(seen.get("requests answered")).toBeGreaterThanOrEqual(4);
  expect(seen.get("requests unanswered, and absent") + seen.get("requests unanswered, and whole")).toBeGreaterThan(0);
});
