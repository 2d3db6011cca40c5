/** A tile's key, such as `12_-3`, or any position on it. */
export type Tile = string | { x: number; z: number };

// The simulation has this too, but importing it would load the whole of the rules into every game server.
export function tileKeyOf(tile: Tile): string {
  return typeof tile === "string" ? tile : `${Math.floor(tile.x)}_${Math.floor(tile.z)}`;
}
