import { fileURLToPath } from "node:url";
import { expect, test, vi } from "vitest";
import { manifestsCommand } from "./manifests.ts";

const WORLD = fileURLToPath(new URL("../../../../world", import.meta.url));

function check(...args) {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  manifestsCommand().parse(["check", WORLD, ...args], { from: "user" });
  const printed = log.mock.calls.join("\n");
  log.mockRestore();
  return printed;
}

test("the summary and the JSON give the same counts", () => {
  const { items, npcs, resources, areas, ...rest } = JSON.parse(check("--json"));
  expect(rest).toEqual({ warnings: [] });
  expect(check()).toContain(`Loaded ${items} items, ${npcs} NPCs, ${resources} resources, ${areas} areas`);
});
