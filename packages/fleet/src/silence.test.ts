import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Silence } from "./silence.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Asks something that is never answered, and gives the fake time that passes before the wait is given up. */
async function waited(silence: Silence, meanwhile = () => {}) {
  const startMs = performance.now();
  silence.asked();
  const givenUp = silence.wait(new Promise(() => {}), 3000, () => new Error()).catch(() => performance.now() - startMs);
  meanwhile();
  await vi.runAllTimersAsync();
  return givenUp;
}

test("only the first to ask a frozen process waits in full, until it answers again", async () => {
  const silence = new Silence();
  expect([await waited(silence), await waited(silence), await waited(silence)]).toEqual([3000, 500, 500]);
  silence.ended();
  expect(await waited(silence)).toBe(3000);
});

test("a question gets its full time once the process answers any other", async () => {
  const silence = new Silence();
  await waited(silence);
  expect(await waited(silence, () => silence.ended())).toBe(3000);
});
