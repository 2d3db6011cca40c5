// Keeps what is drawn on a map from hiding anything else.

import type { Area } from "@sexton/sim";
import type { Projection, Spot } from "./map-view";

/** The width of a cluster's disc, and so the least distance between any two things drawn. */
export const CLUSTER_PX = 20;

export interface Cluster<Member> {
  left: number;
  top: number;
  /** It is drawn where the first is. */
  members: [Member, ...Member[]];
}

/** Each marker joins the first cluster that it would touch, or else starts one. */
export function clusterMarkers<Member extends { position: Spot }>(markers: readonly Member[], projection: Projection) {
  const byCell = new Map<string, Cluster<Member>[]>();
  for (const marker of markers) {
    const [left, top] = [projection.left(marker.position.x), projection.top(marker.position.z)];
    const cell = (across: number, down: number) =>
      `${Math.floor(left / CLUSTER_PX) + across} ${Math.floor(top / CLUSTER_PX) + down}`;
    const touched = [0, -1, 1]
      .flatMap((across) => [0, -1, 1].flatMap((down) => byCell.get(cell(across, down)) ?? []))
      .find((cluster) => Math.hypot(cluster.left - left, cluster.top - top) < CLUSTER_PX);
    if (touched) touched.members.push(marker);
    else byCell.set(cell(0, 0), [...(byCell.get(cell(0, 0)) ?? []), { left, top, members: [marker] }]);
  }
  return [...byCell.values()].flat();
}

const LETTER_PX = 6.4;
/** Where the middle of a letter is. */
const ABOVE_BASELINE_PX = 4;
const LINE_PX = 14;
/** The grid's own numbers run down the left edge and along the bottom. */
const AXIS_PX = { left: 34, bottom: 18 };

/**
 * Each name goes on the first line inside its area that no other has taken, passing over those with a marker while it
 * can. It is left out if every line is taken.
 */
export function placeLabels<Named extends Pick<Area, "name" | "bounds">>(
  areas: readonly Named[],
  projection: Projection,
  clusters: readonly Pick<Cluster<unknown>, "left" | "top">[],
) {
  const { left, top, bounds: shown } = projection;
  const labels: { area: Named; x: number; y: number; endX: number }[] = [];
  for (const area of areas) {
    const { minX, maxX, minZ, maxZ } = area.bounds;
    const x = Math.max(left(minX), AXIS_PX.left) + 6;
    const endX = x + area.name.length * LETTER_PX;
    if (endX > left(Math.min(maxX, shown.maxX))) continue;
    const lowest = Math.min(top(maxZ) - 4, top(shown.maxZ) - AXIS_PX.bottom);
    const isTaken = (y: number) =>
      labels.some((other) => Math.abs(other.y - y) < LINE_PX && other.x < endX && x < other.endX);
    const free: number[] = [];
    for (let y = Math.max(top(minZ), 0) + 15; y <= lowest; y += LINE_PX) if (!isTaken(y)) free.push(y);
    const inLine = clusters.filter(
      (cluster) => x - CLUSTER_PX / 2 < cluster.left && cluster.left < endX + CLUSTER_PX / 2,
    );
    const isClear = (y: number) => inLine.every((cluster) => Math.abs(y - ABOVE_BASELINE_PX - cluster.top) >= LINE_PX);
    const y = free.find(isClear) ?? free[0];
    if (y !== undefined) labels.push({ area, x, y, endX });
  }
  return labels;
}
