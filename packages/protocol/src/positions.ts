export interface Position {
  x: number;
  y: number;
  z: number;
  /** A floor or an instance. Piles on different layers never meet. */
  layer?: string;
}

/** What decides a position's tile. */
export type Spot = Pick<Position, "x" | "z" | "layer">;

/** `12_-3`, or on a layer `12_-3@attic`. */
export function tileKeyOf({ x, z, layer }: Spot): string {
  const tile = `${Math.floor(x)}_${Math.floor(z)}`;
  return layer === undefined ? tile : `${tile}@${layer}`;
}

/** The tile's corner. Undefined for text that is no tile's key. */
export function parseTileKey(tileKey: string): Spot | undefined {
  const [, x, z, layer] = /^(-?\d+)_(-?\d+)(?:@(.+))?$/s.exec(tileKey) ?? [];
  return x === undefined ? undefined : { x: Number(x), z: Number(z), ...(layer !== undefined && { layer }) };
}

export const ZONE_TYPES = ["SAFE_AREA", "WILDERNESS", "DUEL_ARENA"] as const;

export type ZoneType = (typeof ZONE_TYPES)[number];
