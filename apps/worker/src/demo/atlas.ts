import type { Position, ZoneType } from "@sexton/protocol";
import {
  type Area,
  type CatalogIndex,
  clampPosition,
  type LootTable,
  lootEntriesOf,
  type NpcDefinition,
  positionAt,
  tileCentre,
  zoneAt,
} from "@sexton/sim";
import type { Dice } from "./dice.ts";

const TRIES_FOR_A_SPOT = 8;
/** Players keep to the middle of a huge area, where they meet each other. */
const MAX_ROAM_TILES = 60;
/** How far east of the respawn point the demo acts out a zone that the map lacks. */
const STAND_IN_OFFSET_TILES: Record<ZoneType, number> = { SAFE_AREA: 0, WILDERNESS: 90, DUEL_ARENA: -50 };
const STAND_IN_RADIUS_TILES = 20;
const MAX_LAYERED_HAUNTS = 4;

export interface Haunt {
  npc: NpcDefinition;
  zoneType: ZoneType;
  position: Position;
}

/** In tiles. A diagonal step counts as one. */
export function distance(from: Position, to: Position): number {
  return Math.max(Math.abs(from.x - to.x), Math.abs(from.z - to.z));
}

/** Where things are, worked out from any game's manifests. */
export class Atlas {
  readonly bank: Position;
  /** Where each mob that drops something lives. Those with the best loot are in the wilderness. */
  readonly haunts: Haunt[];
  readonly #catalog: CatalogIndex;
  readonly #dice: Dice;

  constructor(catalog: CatalogIndex, dice: Dice) {
    this.#catalog = catalog;
    this.#dice = dice;
    this.bank = this.near(catalog.rules.respawnPosition, 8);
    const prizes = new Map<string, number>();
    const mobs = [...catalog.npcs.values()]
      .map((npc) => ({ npc, prize: bestDropValue(catalog, npc, prizes) }))
      .filter(({ prize }) => prize >= 0)
      .sort((one, other) => one.prize - other.prize);
    this.haunts = mobs.map(({ npc }, rank) => {
      const zoneType = rank < mobs.length * 0.6 ? "SAFE_AREA" : "WILDERNESS";
      return { npc, zoneType, position: this.spotIn(zoneType) };
    });
    // Chance alone would leave a map's few floors empty.
    for (const area of catalog.areas.filter(({ layer }) => layer !== undefined).slice(0, MAX_LAYERED_HAUNTS)) {
      const npc = dice.pick(mobs)?.npc;
      if (npc && area.zoneType !== "DUEL_ARENA")
        this.haunts.push({ npc, zoneType: area.zoneType, position: this.#spotWithin(area) });
    }
  }

  near({ x, z, layer }: Position, tiles: number): Position {
    const offset = () => this.#dice.between(-tiles, tiles);
    return this.#tileAt(x + offset(), z + offset(), layer);
  }

  spotIn(zoneType: ZoneType): Position {
    const areas = this.#catalog.areas.filter((area) => area.zoneType === zoneType);
    for (let attempt = 0; attempt < TRIES_FOR_A_SPOT; attempt++) {
      // Areas are listed smallest first, and most of life goes on in the large ones.
      const area = this.#dice.chance(0.5) ? areas.at(-1) : this.#dice.pick(areas);
      const spot = area && this.#spotWithin(area);
      if (spot && zoneAt(this.#catalog, spot) === zoneType) return spot;
    }
    const home = this.#catalog.rules.respawnPosition;
    return this.near({ ...home, x: home.x + STAND_IN_OFFSET_TILES[zoneType] }, STAND_IN_RADIUS_TILES);
  }

  #spotWithin({ bounds: { minX, maxX, minZ, maxZ }, layer }: Area): Position {
    const along = (min: number, max: number) =>
      (min + max) / 2 + (this.#dice.fraction() - 0.5) * Math.min(max - min, 2 * MAX_ROAM_TILES);
    return this.#tileAt(along(minX, maxX), along(minZ, maxZ), layer);
  }

  #tileAt(x: number, z: number, layer: string | undefined): Position {
    return clampPosition(tileCentre(positionAt(x, 0, z, layer)), this.#catalog.rules.worldBounds);
  }
}

/** Negative for an NPC that drops nothing. `known` remembers the named tables, which many entries can share. */
function bestDropValue(catalog: CatalogIndex, loot: LootTable, known: Map<string, number>): number {
  let best = -1;
  for (const entry of lootEntriesOf(loot)) {
    if ("table" in entry) {
      const table = catalog.lootTables.get(entry.table);
      if (table && !known.has(table.id)) known.set(table.id, bestDropValue(catalog, table, known));
      best = Math.max(best, known.get(entry.table) ?? -1);
    } else if (entry.maxQuantity > 0) best = Math.max(best, catalog.items.get(entry.itemId)?.value ?? 0);
  }
  return best;
}
