import {
  type Area,
  type CatalogIndex,
  clampPosition,
  type NpcDefinition,
  type Position,
  tileCentre,
  type ZoneType,
  zoneAt,
} from "@sexton/sim";
import type { Dice } from "./dice.ts";

const TRIES_FOR_A_SPOT = 8;
/** Players keep to the middle of a huge area, where they meet each other. */
const MAX_ROAM_TILES = 60;
/** How far east of the respawn point the demo acts out a zone that the map lacks. */
const STAND_IN_OFFSET_TILES: Record<ZoneType, number> = { SAFE_AREA: 0, WILDERNESS: 90, DUEL_ARENA: -50 };
const STAND_IN_RADIUS_TILES = 20;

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
    const mobs = [...catalog.npcs.values()]
      .map((npc) => ({ npc, prize: bestDropValue(catalog, npc) }))
      .filter(({ prize }) => prize >= 0)
      .sort((one, other) => one.prize - other.prize);
    this.haunts = mobs.map(({ npc }, rank) => {
      const zoneType = rank < mobs.length * 0.6 ? "SAFE_AREA" : "WILDERNESS";
      return { npc, zoneType, position: this.spotIn(zoneType) };
    });
  }

  near({ x, z }: Position, tiles: number): Position {
    const offset = () => this.#dice.between(-tiles, tiles);
    return clampPosition(tileCentre({ x: x + offset(), y: 0, z: z + offset() }));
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

  #spotWithin({ bounds: { minX, maxX, minZ, maxZ } }: Area): Position {
    const along = (min: number, max: number) =>
      (min + max) / 2 + (this.#dice.fraction() - 0.5) * Math.min(max - min, 2 * MAX_ROAM_TILES);
    return clampPosition(tileCentre({ x: along(minX, maxX), y: 0, z: along(minZ, maxZ) }));
  }
}

/** Negative for an NPC that drops nothing. */
function bestDropValue({ items }: CatalogIndex, { always, weighted, chanced }: NpcDefinition): number {
  return [...always, ...weighted, ...chanced].reduce(
    (best, { itemId }) => Math.max(best, items.get(itemId)?.value ?? 0),
    -1,
  );
}
