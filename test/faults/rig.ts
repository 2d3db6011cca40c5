// What the fault tests share: the tiny catalog as manifests, and ways to look at a world.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Rules } from "@sexton/sim";
import { type Tally, tally, tinyCatalog } from "@sexton/sim/testing";
import { dataFiles } from "@sexton/sqlite";
import Database from "better-sqlite3";
import { scratchDir, type TestWorker } from "../harness/index.ts";

export function tinyManifests(rules: Partial<Rules> = {}, items = tinyCatalog().items): string {
  const { areas } = tinyCatalog();
  const ore = { itemId: "copper_ore", quantity: 1, chance: 1 };
  const files = {
    "items.json": items,
    "npcs.json": [{ id: "goblin", drops: [{ itemId: "coins", quantity: 5, chance: 0.5 }, ore] }],
    "resources.json": [{ id: "copper_rock", respawnTicks: 2, drops: [ore] }],
    "world-areas.json": {
      areas: Object.fromEntries(areas.map((area) => [area.id, { ...area, safeZone: area.zoneType !== "WILDERNESS" }])),
    },
    "rules.json": rules,
  };
  const dir = scratchDir();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(dir, name), JSON.stringify(content));
  return dir;
}

/** Everything that a player holds, wears or is owed, as the worker's API gives it. */
export async function owned(worker: TestWorker, playerId: string): Promise<Tally> {
  const player = await worker.client.player(playerId);
  if (!player) throw new Error(`There is no player ${playerId}`);
  return tally(player.inventory, Object.values(player.equipment), player.delivery);
}

/** Opens a world's file as any other program could. */
export function withWorldFile<T>(dataDir: string, use: (file: Database.Database) => T): T {
  const file = new Database(dataFiles(dataDir).world);
  try {
    return use(file);
  } finally {
    file.close();
  }
}
