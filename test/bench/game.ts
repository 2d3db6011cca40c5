// The two games that the benchmarks play. The real one's ids, items and positions compress as badly as a live game's.
import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadManifests } from "@sexton/manifests/folder";
import { EQUIPMENT_SLOTS } from "@sexton/protocol";
import type { Rules } from "@sexton/sim";
import { v4 as uuid } from "uuid";
import { scratchDir } from "../harness/index.ts";

export interface Game {
  name: "bench" | "real";
  playerId(index: number): string;
  /** How many variants each kind of item has. */
  variants: number;
  /** Whether players walk over hills. Otherwise they appear anywhere, on level ground. */
  walks: boolean;
}

export const GEAR = EQUIPMENT_SLOTS.map((slot) => `rune_${slot}`);
export const SUPPLIES = ["shark", "prayer_potion", "super_restore", "teleport_tablet", "karambwan"];
const KINDS = [...GEAR, ...SUPPLIES, "bones", "iron_ore"];

export const BENCH: Game = { name: "bench", playerId: (index) => `player-${index}`, variants: 1, walks: false };
export const REAL: Game = {
  name: "real",
  playerId: (index) => uuid({ random: createHash("sha256").update(String(index)).digest() }),
  variants: Math.ceil(3000 / KINDS.length),
  walks: true,
};
export const GAMES = [BENCH, REAL];

export const variantOf = (id: string, rank: number) => (rank === 0 ? id : `${id}_of_tier_${rank}`);

/** Turns a number from 0 to 1 into a rank, by Zipf's law: the nth is a nth as common as the first. */
export function zipf(ranks: number): (share: number) => number {
  const sums: number[] = [];
  for (let rank = 0; rank < ranks; rank++) sums.push((sums.at(-1) ?? 0) + 1 / (rank + 1));
  const total = sums.at(-1) ?? 0;
  return (share) => sums.findIndex((sum) => sum >= share * total);
}

/** Everything west of x = 0 is town, and the rest wilderness. */
const TOWN = { id: "town", safeZone: true, bounds: { minX: -10_000, maxX: 0, minZ: -10_000, maxZ: 10_000 } };

export function writeManifests(rules: Partial<Rules> = {}, { variants }: Game = BENCH) {
  const dir = scratchDir();
  const item = (id: string, value: number, rest = {}) => ({ id, name: id.replaceAll("_", " "), value, ...rest });
  const each = <T>(make: (named: (id: string) => string, rank: number) => T[]) =>
    Array.from({ length: variants }, (_, rank) => make((id) => variantOf(id, rank), rank)).flat();
  const files = {
    "items.json": [
      item("coins", 1, { stackable: true }),
      ...each((named, rank) => [
        item(named("bones"), 2 + rank),
        item(named("iron_ore"), 20 + rank),
        ...SUPPLIES.map((id) => item(named(id), 800 + rank)),
        ...EQUIPMENT_SLOTS.map((equipSlot, i) => item(named(`rune_${equipSlot}`), 20_000 + i + rank, { equipSlot })),
      ]),
    ],
    "npcs.json": each((named) => [{ id: named("goblin"), drops: { always: [{ itemId: named("bones") }] } }]),
    "resources.json": [
      ...each((named) => [
        { id: named("iron_rock"), respawnTicks: 4, drops: [{ itemId: named("iron_ore"), quantity: 1, chance: 1 }] },
      ]),
      { id: "slow_rock", respawnTicks: 10_000_000, drops: [{ itemId: "coins", quantity: 1, chance: 1 }] },
    ],
    "world-areas.json": { starterTowns: { town: TOWN } },
    "rules.json": rules,
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(dir, name), JSON.stringify(content));
  return { dir, catalog: loadManifests(dir).catalog };
}
