// A game's own test of its manifests, on Sexton's real rules, with no worker and no clock.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parseManifests, Sandbox } from "sexton/sim";

const folder = "world";
const files = readdirSync(folder, { recursive: true, encoding: "utf8" })
  .filter((path) => path.endsWith(".json"))
  .map((path) => ({ path: path.replaceAll("\\", "/"), bytes: readFileSync(join(folder, path)) }));
const manifests = parseManifests(files);
if (!manifests.ok) throw new Error(manifests.errors.join("\n"));
const { catalog } = manifests;

test("a scimitar survives a death in town, and the coins wait in a gravestone", () => {
  const world = new Sandbox(catalog);
  world.tick([
    { type: "player.join", playerId: "alice" },
    { type: "item.grant", playerId: "alice", itemId: "dragon_scimitar", quantity: 1 },
    { type: "item.grant", playerId: "alice", itemId: "coins", quantity: 502 },
  ]);
  const death = world.send({ type: "player.kill", playerId: "alice" });
  assert(death.ok);
  world.advance(catalog.rules.deathAnimationTicks);

  assert.deepEqual(world.player("alice")?.inventory, [
    { itemId: "dragon_scimitar", quantity: 1, slot: 0 },
    { itemId: "coins", quantity: 2, slot: 1 },
  ]);
  assert.deepEqual(world.death(death.deathId)?.gravestone?.items, [{ itemId: "coins", quantity: 500 }]);
});
