import type { Position, Spot } from "@sexton/protocol";
import { tileKeyOf } from "@sexton/protocol";
import type { Rules } from "../catalog/rules.ts";
import { DEFAULT_WORLD_BOUNDS } from "../catalog/rules.ts";

const MIN_HEIGHT = -50;
const MAX_HEIGHT = 500;
/** How far north and south tiles have numbers. At this distance each is still one of V8's small integers. */
const NUMBERED_TILES = 10_000;

// Adding 0 turns -0, which JSON can't store, into 0.
const clamp = (value: number, least: number, most: number) => Math.min(most, Math.max(least, value)) + 0;

export const positionAt = (x: number, y: number, z: number, layer?: string | null): Position =>
  layer == null ? { x, y, z } : { x, y, z, layer };

export function clampPosition({ x, y, z, layer }: Position, worldBounds = DEFAULT_WORLD_BOUNDS): Position {
  return positionAt(
    clamp(x, -worldBounds, worldBounds),
    clamp(y, MIN_HEIGHT, MAX_HEIGHT),
    clamp(z, -worldBounds, worldBounds),
    layer,
  );
}

/** The nearest position that this world has. */
export function within({ catalog }: { catalog: { rules: Rules } }, position: Position): Position {
  return clampPosition(position, catalog.rules.worldBounds);
}

export function isInBounds({ x, y, z }: Position, worldBounds = DEFAULT_WORLD_BOUNDS): boolean {
  return Math.abs(x) <= worldBounds && Math.abs(z) <= worldBounds && y >= MIN_HEIGHT && y <= MAX_HEIGHT;
}

/** One small integer for each tile near the origin. One that is too far north or south gets NaN, not another's. */
export function tileNumberOf({ x, z }: Spot): number {
  if (Math.abs(Math.floor(z)) > NUMBERED_TILES) return Number.NaN;
  return Math.floor(x) * (2 * NUMBERED_TILES + 1) + Math.floor(z);
}

/** What a pile is filed under: a number where there is one, since those are quicker to look up. */
export function pileKeyOf(spot: Spot): number | string {
  const number = spot.layer === undefined ? tileNumberOf(spot) : Number.NaN;
  return Number.isNaN(number) ? tileKeyOf(spot) : number;
}

export function tileCentre({ x, y, z, layer }: Position): Position {
  return positionAt(Math.floor(x) + 0.5, y, Math.floor(z) + 0.5, layer);
}
