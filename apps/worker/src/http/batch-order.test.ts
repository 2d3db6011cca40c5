import { expect, test } from "vitest";
import { BatchOrder } from "./batch-order.ts";

test("a request that overtook its predecessor waits until that one is queued", async () => {
  const order = new BatchOrder(60_000);
  const line = [];
  const second = order.mayQueue("first").then((may) => may && line.push("second"));
  await new Promise(setImmediate);
  line.push("first");
  order.markQueued("first");
  await second;
  expect(line).toEqual(["first", "second"]);
});

test("a request whose predecessor never comes is refused, and one with no predecessor is not", async () => {
  const order = new BatchOrder(1);
  expect(await order.mayQueue("lost")).toBe(false);
  expect(await order.mayQueue(undefined)).toBe(true);
});

test("only recent requests are remembered", async () => {
  const order = new BatchOrder(1);
  for (let batch = 0; batch <= 10_000; batch++) order.markQueued(`${batch}`);
  expect([await order.mayQueue("0"), await order.mayQueue("1")]).toEqual([false, true]);
});

test("a request whose predecessor is refused, earlier or later, is refused without waiting", async () => {
  const order = new BatchOrder(600_000);
  const early = order.mayQueue("first");
  order.markFailed("first");
  expect([await early, await order.mayQueue("first")]).toEqual([false, false]);
});

test("a refused request that is tried again under its name can be followed, and stays queued once it is", async () => {
  const order = new BatchOrder(600_000);
  order.markFailed("first");
  order.markArrived("first");
  const second = order.mayQueue("first");
  order.markQueued("first");
  order.markFailed("first");
  expect([await second, await order.mayQueue("first")]).toEqual([true, true]);
});
