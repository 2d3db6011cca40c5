import { tileKeyOf as keyOfSpot, type Spot } from "@sexton/protocol/plain";

/** A tile's key, such as `12_-3` or `12_-3@attic`, or any position on it. */
export type Tile = string | Spot;

export function tileKeyOf(tile: Tile): string {
  return typeof tile === "string" ? tile : keyOfSpot(tile);
}
