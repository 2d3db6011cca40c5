import { WorldError } from "@sexton/fleet";
import { expect, test } from "vitest";
import { awaitEveryWorld } from "./background";

test.each([
  ["until the missing world is back", 3, 3],
  ["for no longer than between any two checks", 100, 10],
])("the next check waits %s", async (_, backAtTry, tries) => {
  let asked = 0;
  const status = async () => {
    if (++asked < backAtTry) throw new WorldError("alder", "down", "It is down.");
  };
  const worlds = [{ id: "alder", worker: { status }, reader: { world: { version: async () => "1" } } }];
  await awaitEveryWorld({ worlds }, { everyMs: 1, mostMs: 10 });
  expect(asked).toBe(tries);
});
