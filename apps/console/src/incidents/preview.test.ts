import { tinyCatalog, WILDERNESS } from "@sexton/sim/testing";
import { afterAll, expect, test } from "vitest";
import { openStoredWorld } from "../frame/testing";
import { previewWindow } from "./preview";

const app = openStoredWorld(tinyCatalog());
afterAll(() => app.close());

const HOUR_MS = 3_600_000;
const dying = (playerId) => [
  { type: "player.join", playerId },
  { type: "item.grant", playerId, itemId: "shark", quantity: 1 },
  { type: "player.kill", playerId, position: WILDERNESS },
];
const victims = ({ deaths }) => deaths.map(({ playerId }) => playerId);

test("after the clock is set back, a window holds the deaths from before, and takes in no new ones", async () => {
  app.tick(dying("before"), 2 * HOUR_MS);
  app.tick(dying("after"), -HOUR_MS);
  const preview = await previewWindow(app, { fromMs: 0, toMs: Number.MAX_SAFE_INTEGER, zones: [] });
  expect(victims(preview)).toEqual(["after", "before"]);

  app.tick(dying("late"));
  expect(victims(await previewWindow(app, preview.window))).toEqual(["after", "before"]);
});
