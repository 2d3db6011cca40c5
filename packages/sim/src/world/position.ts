export interface Position {
  x: number;
  y: number;
  z: number;
}

const MAX_DISTANCE = 10_000;
const MIN_HEIGHT = -50;
const MAX_HEIGHT = 500;

// Adding 0 turns -0, which JSON can't store, into 0.
const clamp = (value: number, least: number, most: number) => Math.min(most, Math.max(least, value)) + 0;

export function clampPosition({ x, y, z }: Position): Position {
  return {
    x: clamp(x, -MAX_DISTANCE, MAX_DISTANCE),
    y: clamp(y, MIN_HEIGHT, MAX_HEIGHT),
    z: clamp(z, -MAX_DISTANCE, MAX_DISTANCE),
  };
}

export function isInBounds({ x, y, z }: Position): boolean {
  return Math.abs(x) <= MAX_DISTANCE && Math.abs(z) <= MAX_DISTANCE && y >= MIN_HEIGHT && y <= MAX_HEIGHT;
}

export function tileKeyOf({ x, z }: Pick<Position, "x" | "z">): string {
  return `${Math.floor(x)}_${Math.floor(z)}`;
}

/** One small integer for each tile. One that is too far north or south to hold anything gets NaN, not another's. */
export function tileNumberOf({ x, z }: Pick<Position, "x" | "z">): number {
  if (Math.abs(Math.floor(z)) > MAX_DISTANCE) return Number.NaN;
  return Math.floor(x) * (2 * MAX_DISTANCE + 1) + Math.floor(z);
}

export function tileCentre({ x, y, z }: Position): Position {
  return { x: Math.floor(x) + 0.5, y, z: Math.floor(z) + 0.5 };
}
