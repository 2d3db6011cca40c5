import { expect, onTestFinished, test, vi } from "vitest";
import { repeatInEveryWorld } from "./background";

test("a world that hangs or fails holds up no other, and the chore follows the list of worlds", async () => {
  const stop = new AbortController();
  const log = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => {
    stop.abort();
    log.mockRestore();
  });
  const services = { worlds: [{ id: "hung" }, { id: "broken" }, { id: "well" }] };
  const steps = { hung: 0, broken: 0, well: 0, added: 0 };
  async function step({ worldId }) {
    steps[worldId]++;
    if (worldId === "hung") await new Promise(() => {});
    if (worldId === "broken") throw new Error("It is down");
    return true;
  }
  void repeatInEveryWorld(services, { step, idleMs: 1, trouble: "Held up" }, stop.signal);

  await vi.waitUntil(() => steps.well > 3 && steps.broken > 3, 30_000);
  expect(steps.hung).toBe(1);
  expect(log).toHaveBeenCalledExactlyOnceWith("Held up in broken:", new Error("It is down"));

  services.worlds = [{ id: "added" }];
  const before = steps.well;
  await vi.waitUntil(() => steps.added > 3, 30_000);
  expect(steps.well).toBe(before);
});
