import { expect, test } from "vitest";
import { RecentAnswers } from "./recent-answers.ts";

test.each([
  ["many", 2000, "{}"],
  ["large", 10, "x".repeat(1_000_000)],
])("of %s answers only the latest are kept", async (_kind, count, json) => {
  const answers = new RecentAnswers();
  for (let batch = 1; batch <= count; batch++) {
    answers.keep(`${batch}`, Promise.resolve(json));
    await answers.get(`${batch}`);
  }
  expect(answers.get("1")).toBeUndefined();
  expect((await answers.get(`${count - 5}`))?.length).toBe(json.length);
});

test("a request that failed has no answer to fetch", async () => {
  const answers = new RecentAnswers();
  answers.keep("a", Promise.reject(new Error("stopped")));
  await expect(answers.get("a")).rejects.toThrow("stopped");
  expect(answers.get("a")).toBeUndefined();
});
