// The game that the benchmarks play.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { EQUIPMENT_SLOTS, type Rules } from "@sexton/sim";
import { loadManifests } from "@sexton/worker";
import { scratchDir } from "../harness/index.ts";

export const GEAR = EQUIPMENT_SLOTS.map((slot) => `rune_${slot}`);
export const SUPPLIES = ["shark", "prayer_potion", "super_restore", "teleport_tablet", "karambwan"];
/** Everything west of x = 0 is town, and the rest wilderness. */
const TOWN = { id: "town", safeZone: true, bounds: { minX: -10_000, maxX: 0, minZ: -10_000, maxZ: 10_000 } };

export function writeManifests(rules: Partial<Rules> = {}) {
  const dir = scratchDir();
  const item = (id: string, value: number, rest = {}) => ({ id, name: id.replaceAll("_", " "), value, ...rest });
  const yields = [{ itemId: "iron_ore", quantity: 1, chance: 1 }];
  const files = {
    "items.json": [
      item("coins", 1, { stackable: true }),
      item("bones", 2),
      item("iron_ore", 20),
      ...SUPPLIES.map((id) => item(id, 800)),
      ...EQUIPMENT_SLOTS.map((equipSlot, i) => item(`rune_${equipSlot}`, 20_000 + i, { equipSlot })),
    ],
    "npcs.json": [{ id: "goblin", drops: { always: [{ itemId: "bones" }] } }],
    "resources.json": [
      { id: "iron_rock", respawnTicks: 4, drops: yields },
      { id: "slow_rock", respawnTicks: 10_000_000, drops: [{ itemId: "coins", quantity: 1, chance: 1 }] },
    ],
    "world-areas.json": { starterTowns: { town: TOWN } },
    "rules.json": rules,
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(dir, name), JSON.stringify(content));
  return { dir, catalog: loadManifests(dir).catalog };
}
