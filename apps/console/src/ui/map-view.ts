import type { Spot } from "@sexton/protocol";
import type { Area } from "@sexton/sim";

export type { Spot };
export type Bounds = Area["bounds"];

/** The spot at the middle of a map, and how many tiles must fit across and down. */
export interface MapView extends Pick<Spot, "x" | "z"> {
  spanX: number;
  spanZ: number;
}

const MARGIN = 1.12;
const LEAST_SPAN = 12;
/** As a multiple of `worldBounds`, which is half the world's width. */
const MOST_SPAN = 2.5;

export function viewAround({ x, z }: Spot, span: number): MapView {
  return { x, z, spanX: span, spanZ: span };
}

/** The nearest coordinate that the world has. */
export const clampTo = (worldBounds: number, value: number) => Math.max(-worldBounds, Math.min(worldBounds, value));

/** The view that shows every area, as far as the world reaches. */
export function viewOfAll(areas: readonly Pick<Area, "bounds">[], worldBounds: number): MapView {
  const xs = areas.flatMap(({ bounds }) => [bounds.minX, bounds.maxX]).map((x) => clampTo(worldBounds, x));
  const zs = areas.flatMap(({ bounds }) => [bounds.minZ, bounds.maxZ]).map((z) => clampTo(worldBounds, z));
  if (xs.length === 0) return viewAround({ x: 0, z: 0 }, 400);
  const middle = (values: number[]) => (Math.min(...values) + Math.max(...values)) / 2;
  const span = (values: number[]) => Math.max(40, (Math.max(...values) - Math.min(...values)) * MARGIN);
  return { x: middle(xs), z: middle(zs), spanX: span(xs), spanZ: span(zs) };
}

export function zoomed(view: MapView, factor: number, worldBounds: number): MapView {
  const span = Math.max(view.spanX, view.spanZ);
  const allowed = Math.max(LEAST_SPAN, Math.min(MOST_SPAN * worldBounds, span / factor)) / span;
  return { ...view, spanX: view.spanX * allowed, spanZ: view.spanZ * allowed };
}

/** Zooms so that `spot` stays where it is on the screen. */
export function zoomedAt(view: MapView, spot: Spot, factor: number, worldBounds: number): MapView {
  const next = zoomed(view, factor, worldBounds);
  const towards = (from: number, to: number) => clampTo(worldBounds, to + ((from - to) * next.spanX) / view.spanX);
  return { ...next, x: towards(view.x, spot.x), z: towards(view.z, spot.z) };
}

/** Converts between tiles and the pixels of a map of some size. x grows to the right and z downwards. */
export function project(view: MapView, width: number, height: number) {
  const pixelsPerTile = Math.min(width / view.spanX, height / view.spanZ);
  const minX = view.x - width / 2 / pixelsPerTile;
  const minZ = view.z - height / 2 / pixelsPerTile;
  const spotAt = (left: number, top: number): Spot => ({
    x: minX + left / pixelsPerTile,
    z: minZ + top / pixelsPerTile,
  });
  const corner = spotAt(width, height);
  return {
    pixelsPerTile,
    bounds: { minX, minZ, maxX: corner.x, maxZ: corner.z } satisfies Bounds,
    left: (x: number) => (x - minX) * pixelsPerTile,
    top: (z: number) => (z - minZ) * pixelsPerTile,
    spotAt,
  };
}
export type Projection = ReturnType<typeof project>;

/** Round coordinates between two others, at least `leastStep` apart. */
export function gridLines(from: number, to: number, leastStep: number): number[] {
  const power = 10 ** Math.floor(Math.log10(leastStep));
  const step = Math.max(1, [1, 2, 5].map((digit) => digit * power).find((size) => size >= leastStep) ?? 10 * power);
  const first = Math.ceil(from / step);
  return Array.from({ length: Math.floor(to / step) - first + 1 }, (_, index) => (first + index) * step);
}
